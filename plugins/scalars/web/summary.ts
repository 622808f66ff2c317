// A series in a few numbers, for the legend and the table.

import type { Range } from "runboard";
import { xOf } from "./lines";
import type { Axis } from "./settings";
import type { Series } from "./wire";

export interface Summary {
  run: string;
  color: string;
  /** Of the whole series, in view or not. */
  count: number;
  /** These are of the part in view, and undefined if it has no such point. */
  last?: number;
  step?: number | bigint;
  min?: number;
  max?: number;
}

/** The rows hold every bucket's extremes and ends, so these are exact. */
export function summarize(run: string, color: string, series: Series, along: Axis, within: Range | undefined): Summary {
  const { rows, origin, count } = series;
  const summary: Summary = { run, color, count };
  xOf(rows, along, origin).forEach((x, row) => {
    const value = rows.values[row] ?? Number.NaN;
    if (within && !(x >= within.min && x <= within.max)) return;
    summary.last = value;
    summary.step = rows.steps[row];
    if (!Number.isFinite(value)) return;
    summary.min = Math.min(summary.min ?? value, value);
    summary.max = Math.max(summary.max ?? value, value);
  });
  return summary;
}
