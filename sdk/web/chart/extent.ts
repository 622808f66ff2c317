// How far a chart's data reaches along each axis.

import { at, type Line, type Range } from "./line";
import { isPlottable } from "./scale";

/** With outliers ignored, about this share of each line's rows may leave the chart at either end. */
const OUTLIER_SHARE = 0.05;

function extentOf(values: Iterable<number>): Range | undefined {
  let min = Infinity;
  let max = -Infinity;
  for (const value of values) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return min <= max ? { min, max } : undefined;
}

function ends(values: readonly number[]): number[] {
  const range = extentOf(values);
  return range ? [range.min, range.max] : [];
}

function innerEnds(values: readonly number[]): number[] {
  if (values.length === 0) return [];
  const sorted = Float64Array.from(values).sort();
  const skipped = Math.floor(sorted.length * OUTLIER_SHARE);
  return [at(sorted, skipped), at(sorted, sorted.length - 1 - skipped)];
}

/** Rows whose value is NaN count too: where they are is the news. */
export function xExtent(lines: readonly Line[]): Range | undefined {
  return extentOf(lines.flatMap((line) => ends(valuesWithin(line.x, line.x, undefined, false))));
}

function valuesWithin(xs: ArrayLike<number>, values: ArrayLike<number>, within: Range | undefined, log: boolean) {
  const found: number[] = [];
  for (let row = 0; row < xs.length; row++) {
    const x = at(xs, row);
    const value = at(values, row);
    if (isPlottable(value, log) && (!within || (x >= within.min && x <= within.max))) found.push(value);
  }
  return found;
}

/** The extent of the values that can be drawn, among the rows whose x is `within` a range. */
export function yExtent(
  lines: readonly Line[],
  within: Range | undefined,
  { log, ignoreOutliers }: { log: boolean; ignoreOutliers: boolean },
): Range | undefined {
  return extentOf(
    lines.flatMap(({ x, y, faint }) => {
      const values = valuesWithin(x, y, within, log);
      if (ignoreOutliers) return innerEnds(values);
      return [...ends(values), ...(faint ? ends(valuesWithin(x, faint, within, log)) : [])];
    }),
  );
}
