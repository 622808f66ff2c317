// Mapping values onto an axis. It holds for every finite double, since logs do contain 1e-45 and 1e308.

import type { Range } from "./line";

export interface Scale extends Range {
  log: boolean;
  /** 0 at `min` and 1 at `max`. NaN for a value that has no place on the axis. */
  toUnit(value: number): number;
  fromUnit(unit: number): number;
}

/** Whether a value has a place on a linear or a logarithmic axis. */
export function isPlottable(value: number, log: boolean): boolean {
  return Number.isFinite(value) && (!log || value > 0);
}

export function makeScale({ min, max }: Range, log: boolean): Scale {
  // Halved, so that the span of -1e308 to 1e308 does not overflow.
  const forward = log ? Math.log10 : (value: number) => value / 2;
  const back = log ? (value: number) => 10 ** value : (value: number) => value * 2;
  const start = forward(min);
  const span = forward(max) - start;
  return {
    min,
    max,
    log,
    toUnit: (value) => (isPlottable(value, log) ? (forward(value) - start) / span : Number.NaN),
    fromUnit: (unit) => clamp(back(start + unit * span), log ? Number.MIN_VALUE : -Number.MAX_VALUE, Number.MAX_VALUE),
  };
}

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Narrower than this, relative to its ends, a range has too few doubles in it to be divided. */
const MIN_RELATIVE_SPAN = 1e-14;

export function hasRoom({ min, max }: Range, log = false): boolean {
  if (log && !(min > 0 && hasRoom({ min: Math.log10(min), max: Math.log10(max) }))) return false;
  return max - min > Math.max(Math.abs(min) * MIN_RELATIVE_SPAN, 1e-320);
}

/** The range with `share` of its length added at each end. */
export function widen(range: Range, share: number, log = false): Range {
  const scale = makeScale(range, log);
  return { min: scale.fromUnit(-share), max: scale.fromUnit(1 + share) };
}

/** A range `reach` to either side of a lone value. */
export function around(value: number, reach: number): Range {
  return { min: Math.max(value - reach, -Number.MAX_VALUE), max: Math.min(value + reach, Number.MAX_VALUE) };
}

/** The range without the digits that nobody could see, to keep addresses short. */
export function tidy(range: Range): Range {
  const round = (value: number) => {
    const extra = Math.log10(Math.abs(value) / (range.max / 2 - range.min / 2));
    return Number(value.toPrecision(clamp(Math.ceil(extra) + 4, 4, 17)));
  };
  return { min: round(range.min), max: round(range.max) };
}
