// What a tensor's elements are like, and how a bar shows it.

import { formatCount, formatInteger, formatValue } from "../format";

/** Counts of a tensor's elements by kind. The four statistics cover the finite ones. */
export interface Health {
  size: number;
  nan: number;
  negativeInfinity: number;
  positiveInfinity: number;
  negative?: number;
  zero?: number;
  positive?: number;
  min?: number;
  max?: number;
  mean?: number;
  variance?: number;
}

/** In the order of a bar. `finite` stands for the three signs where they were not counted. */
export const ELEMENT_KINDS = {
  nan: { label: "NaN", light: "#dd2f2d", dark: "#ff5a57" },
  negativeInfinity: { label: "-∞", light: "#f58300", dark: "#ffa033" },
  negative: { label: "negative", light: "#d0d5dd", dark: "#3f4754" },
  zero: { label: "zero", light: "#a5aebb", dark: "#646e7e" },
  positive: { label: "positive", light: "#727d8d", dark: "#9aa4b3" },
  finite: { label: "finite", light: "#a5aebb", dark: "#646e7e" },
  positiveInfinity: { label: "+∞", light: "#1f56e0", dark: "#5b93ff" },
};

export type ElementKind = keyof typeof ELEMENT_KINDS;

/** One stretch of a bar. `start` and `share` are fractions of its length. */
export interface PillPart {
  kind: ElementKind;
  count: number;
  start: number;
  share: number;
}

/** The least share of a bar, so that one NaN among a million is seen. */
const MIN_SHARE = { finite: 0.04, nonFinite: 0.12 };
const NON_FINITE: readonly ElementKind[] = ["nan", "negativeInfinity", "positiveInfinity"];

export function nonFiniteCount(counts: Health): number {
  return counts.nan + counts.negativeInfinity + counts.positiveInfinity;
}

/** The counts of two tensors as one. The statistics are left out. */
export function sumOfCounts(one: Health, other: Health | undefined): Health {
  const sum = (key: keyof Health) => (one[key] ?? 0) + (other?.[key] ?? 0);
  return {
    size: sum("size"),
    nan: sum("nan"),
    negativeInfinity: sum("negativeInfinity"),
    positiveInfinity: sum("positiveInfinity"),
    negative: sum("negative"),
    zero: sum("zero"),
    positive: sum("positive"),
  };
}

/** The kinds that occur, each in proportion to its count but never too thin to see. A short bar asks for more. */
export function pillParts(counts: Health, minNonFiniteShare = MIN_SHARE.nonFinite): PillPart[] {
  const { size, negative = 0, zero = 0, positive = 0 } = counts;
  const byKind = { ...counts, finite: size - nonFiniteCount(counts) - negative - zero - positive };
  const present = (Object.keys(ELEMENT_KINDS) as ElementKind[])
    .map((kind) => ({ kind, count: byKind[kind] ?? 0 }))
    .filter(({ count }) => count > 0);
  const total = present.reduce((sum, { count }) => sum + count, 0);
  const weightOf = (kind: ElementKind, count: number) =>
    Math.max(count / total, NON_FINITE.includes(kind) ? minNonFiniteShare : MIN_SHARE.finite);
  const weight = present.reduce((sum, { kind, count }) => sum + weightOf(kind, count), 0);
  let end = 0;
  return present.map(({ kind, count }) => {
    const [start, share] = [end, weightOf(kind, count) / weight];
    end += share;
    return { kind, count, start, share };
  });
}

/** The figures in words: `6 elements: 1 NaN, 5 positive`, and on a second line the statistics that are known. */
export function describeElements(counts: Health): string {
  const { size, min, max, mean, variance } = counts;
  const phrases = pillParts(counts).map(({ kind, count }) => `${formatInteger(count)} ${ELEMENT_KINDS[kind].label}`);
  if (phrases.length === 0) return "No elements";
  const known = size > nonFiniteCount(counts) ? { min, mean, max, std: variance && Math.sqrt(variance) } : {};
  const statistics = Object.entries(known).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name} ${formatValue(value)}`],
  );
  return `${formatCount(size, "element")}: ${phrases.join(", ")}\n${statistics.join(", ")}`.trim();
}
