// A series in a few numbers, for the legend and the table.

import type { Range } from "../chart/line";
import { xOf } from "./lines";
import type { Axis } from "./settings";
import type { Series } from "./wire";

export interface Summary {
  run: string;
  tag: string;
  label: string;
  color: string;
  /** Of the whole series, in view or not. */
  count: number;
  /** These are of the part in view, and undefined if it has no such point. */
  last?: number;
  step?: number | bigint;
  min?: number;
  max?: number;
}

/** The rows hold every bin's extremes and ends, so these are exact. */
export function summarize(
  who: Pick<Summary, "run" | "tag" | "label" | "color">,
  series: Series,
  along: Axis,
  within: Range | undefined,
): Summary {
  const { rows, origin, total } = series;
  const summary: Summary = { ...who, count: total };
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
