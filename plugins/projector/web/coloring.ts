// Which colour each point has.

import { categoryColor, formatValue, rampColor, sortByName, theme } from "runboard";
import type { Field } from "./metadata";

export const MAX_CATEGORIES = 30;
const MAX_NUMBERED_CATEGORIES = 20;
const RAMP_KEYS = 5;
const NO_VALUE = [140, 146, 156];

export interface Coloring {
  /** Red, green and blue. */
  of(point: number): readonly number[];
  keys: { label: string; color: string; count?: number }[];
}

const channelsOf = (hex: string) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

function byNumber({ values }: Field): Coloring {
  const numbers = values.map((value) => Number.parseFloat(value));
  const sorted = Float64Array.from(numbers.filter(Number.isFinite)).sort();
  const [min = 0, max = 1] = [sorted[0], sorted.at(-1)];
  return {
    of: (point) =>
      Number.isFinite(numbers[point]) ? rampColor(((numbers[point] ?? 0) - min) / (max - min)) : NO_VALUE,
    keys: Array.from({ length: RAMP_KEYS }, (_, index) => 1 - index / (RAMP_KEYS - 1)).map((share) => ({
      label: formatValue(min + share * (max - min), 3),
      color: `rgb(${rampColor(share).join()})`,
    })),
  };
}

/** The most frequent values get colours, and the rest are grey. */
function byCategory({ values, counts }: Field): Coloring {
  const frequent = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MAX_CATEGORIES);
  const keys = sortByName(frequent, ([label]) => label).map(([label, count], index) => ({
    label,
    count,
    color: categoryColor(index, theme.value),
  }));
  const channels = new Map(keys.map(({ label, color }) => [label, channelsOf(color)]));
  return { of: (point) => channels.get(values[point] ?? "") ?? NO_VALUE, keys };
}

export function coloringBy(field: Field | undefined): Coloring {
  const plain = channelsOf(categoryColor(0, theme.value));
  if (!field) return { of: () => plain, keys: [] };
  const isNumeric = [...field.counts.keys()].every((value) => /^(nan)?$/i.test(value) || !Number.isNaN(Number(value)));
  return isNumeric && field.counts.size > MAX_NUMBERED_CATEGORIES ? byNumber(field) : byCategory(field);
}
