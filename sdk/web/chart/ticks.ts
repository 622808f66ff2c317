// Round values along an axis, and labels that tell them apart.

import { formatDuration, formatExponent } from "../format";
import type { Range } from "./line";
import { clamp } from "./scale";

export interface Tick {
  value: number;
  label: string;
}

const SUFFIXES = ["", "k", "M", "B", "T"];
const DURATION_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const DECADE_DIVISIONS = [
  [1, 1.5, 2, 3, 4, 5, 7],
  [1, 2, 5],
  [1, 3],
];
const DAY = 86_400;

/** `10 ** exponent` can be a bit off; the parser is exact. */
const decimal = (mantissa: number, exponent: number) => Number(`${mantissa}e${exponent}`);

/** The smallest of 1, 2 and 5 times a power of ten that is at least `least`. */
function roundStep(least: number): number {
  const exponent = Math.floor(Math.log10(least));
  return [1, 2, 5].map((factor) => decimal(factor, exponent)).find((step) => step >= least) ?? decimal(1, exponent + 1);
}

function leastStep({ min, max }: Range, count: number): number {
  return max / count - min / count;
}

function multiples({ min, max }: Range, step: number): number[] {
  const first = Math.ceil(min / step);
  const length = clamp(Math.floor(max / step) - first + 1, 0, 100);
  return Array.from({ length }, (_, index) => (first + index) * step || 0);
}

/** `size` chooses the notation, so that an axis can keep to one. */
function label(value: number, digits: number, size: number): string {
  if (value === 0) return "0";
  if (size < 1e-3 || size >= 1e15) return formatExponent(value, digits);
  const power = size >= 1e4 && digits <= 4 ? Math.floor(Math.log10(size) / 3) : 0;
  if (power === 0 && size >= 1e4 && Number.isInteger(value)) return value.toLocaleString("en-US");
  return `${Number((value / 1000 ** power).toPrecision(digits))}${SUFFIXES[power]}`;
}

/** At most about `count` ticks, no closer than `minStep`. */
export function linearTicks(range: Range, count: number, minStep = 0): Tick[] {
  const step = Math.max(roundStep(leastStep(range, count)), minStep);
  const size = Math.max(Math.abs(range.min), Math.abs(range.max));
  const digits = clamp(Math.floor(Math.log10(size)) - Math.floor(Math.log10(step)) + 1, 1, 17);
  return multiples(range, step).map((value) => ({ value, label: label(value, digits, size) }));
}

/** Powers of ten, with more between them where there is room. Under a decade, round values serve better. */
export function logTicks(range: Range, count: number): Tick[] {
  const [low, high] = [Math.log10(range.min), Math.log10(range.max)];
  if (high - low < 1) return linearTicks(range, count);
  const stride = Math.ceil((high - low) / count);
  const factors = DECADE_DIVISIONS.find((each) => each.length * (high - low) <= count + 1) ?? [1];
  return multiples({ min: Math.floor(low), max: high }, stride)
    .flatMap((exponent) => factors.map((factor) => decimal(factor, exponent)))
    .filter((value, index, all) => value >= range.min && value <= range.max && value !== all[index - 1])
    .map((value) => ({ value, label: label(value, 2, value) }));
}

/** Ticks at round seconds, minutes, hours or days. */
export function durationTicks(range: Range, count: number): Tick[] {
  const least = leastStep(range, count);
  const step =
    least < 1
      ? roundStep(least)
      : (DURATION_STEPS.find((each) => each >= least) ?? roundStep(Math.max(least / DAY, 1)) * DAY);
  return multiples(range, step).map((value) => ({
    value,
    label: value === 0 ? "0" : formatDuration(value, 5),
  }));
}
