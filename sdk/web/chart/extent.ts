// How far a chart's data reaches along each axis.

import { at, type Line, type Range } from "./line";
import { hasRoom, isPlottable, widen } from "./scale";

/** With outliers ignored, about this share of each line's rows may leave the chart at either end. */
const OUTLIER_SHARE = 0.05;
/** A line that may leave the chart stays if it is within so many heights of the others. */
const REACH = 1.5;

class Extent {
  #min = Infinity;
  #max = -Infinity;

  readonly include = (value: number): void => {
    if (value < this.#min) this.#min = value;
    if (value > this.#max) this.#max = value;
  };

  get range(): Range | undefined {
    return this.#min <= this.#max ? { min: this.#min, max: this.#max } : undefined;
  }
}

/** Visits the values that can be drawn, among the rows whose x is `within` a range. */
function visit(
  xs: ArrayLike<number>,
  values: ArrayLike<number>,
  { within, log = false }: { within?: Range; log?: boolean },
  visitor: (value: number) => void,
): void {
  for (let row = 0; row < values.length; row++) {
    const x = at(xs, row);
    const value = at(values, row);
    if (isPlottable(value, log) && (!within || (x >= within.min && x <= within.max))) visitor(value);
  }
}

/** Rows whose value is NaN count too: where they are is the news. */
export function xExtent(lines: readonly Line[], log = false): Range | undefined {
  const extent = new Extent();
  for (const { x } of lines) visit(x, x, { log }, extent.include);
  return extent.range;
}

interface Fit {
  log: boolean;
  ignoreOutliers: boolean;
}

/** The lines that may leave the chart. If every run has diverged, the one that moved least stays, to set the scale. */
export function leavingLines(lines: readonly Line[]): readonly Line[] {
  if (!lines.every((line) => line.mayLeave)) return lines.filter((line) => line.mayLeave);
  const heights = new Map<string | undefined, number>();
  for (const line of lines) {
    const own = extentOfAll([line], undefined, { log: false, ignoreOutliers: false });
    if (own) heights.set(line.run, Math.max(heights.get(line.run) ?? 0, own.max - own.min));
  }
  const [calmest] = [...heights].sort((a, b) => a[1] - b[1])[0] ?? [];
  return lines.filter((line) => line.run !== calmest);
}

/** The extent of the values that can be drawn, among the rows whose x is `within` a range. */
export function yExtent(lines: readonly Line[], within: Range | undefined, fit: Fit): Range | undefined {
  const leaving = new Set(leavingLines(lines));
  const staying = lines.filter((line) => !leaving.has(line));
  const sound = leaving.size > 0 && extentOfAll(staying, within, fit);
  if (!sound || !hasRoom(sound, fit.log)) return extentOfAll(lines, within, fit);
  const reach = widen(sound, REACH, fit.log);
  const extent = { ...sound };
  for (const own of [...leaving].flatMap((line) => extentOfAll([line], within, fit) ?? [])) {
    if (own.min >= reach.min) extent.min = Math.min(extent.min, own.min);
    if (own.max <= reach.max) extent.max = Math.max(extent.max, own.max);
  }
  return extent;
}

function extentOfAll(
  lines: readonly Line[],
  within: Range | undefined,
  { log, ignoreOutliers }: Fit,
): Range | undefined {
  const extent = new Extent();
  for (const { x, y, faint = [], bands = [] } of lines) {
    if (ignoreOutliers) {
      const values: number[] = [];
      visit(x, y, { within, log }, (value) => values.push(value));
      const sorted = Float64Array.from(values).sort();
      const skipped = Math.floor(sorted.length * OUTLIER_SHARE);
      extent.include(at(sorted, skipped));
      extent.include(at(sorted, sorted.length - 1 - skipped));
    } else {
      visit(x, y, { within, log }, extent.include);
      visit(x, faint, { within, log }, extent.include);
      for (const band of bands) {
        for (const edge of [band.low, band.high]) visit(band.x ?? x, edge, { within, log }, extent.include);
      }
    }
  }
  return extent.range;
}
