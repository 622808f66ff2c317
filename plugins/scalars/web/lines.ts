// Turns a run's series into the lines of a chart.

import { formatDuration, formatInteger, formatTime, formatValue, type Line, type Mark, type XAxisKind } from "runboard";
import type { Axis } from "./settings";
import type { Restart, Rows, Series } from "./wire";

export const X_KINDS: Record<Axis, XAxisKind> = { step: "integer", relative: "duration", wall: "time" };

/** The tooltip's headings. */
export function columnsFor(along: Axis, smoothed: boolean): string[] {
  return [...(smoothed ? ["Smoothed"] : []), "Value", "Step", along === "wall" ? "Time" : "Relative"];
}

export function xOf(rows: Pick<Rows, "steps" | "wallTimes">, along: Axis, origin: number): readonly number[] {
  const { steps, wallTimes } = rows;
  if (along === "step") return steps.every((step) => typeof step === "number") ? steps : steps.map(Number);
  return along === "wall" ? wallTimes : wallTimes.map((time) => time - origin);
}

function markOf({ step, wallTime, superseded, repeats }: Restart, along: Axis, origin: number): Mark {
  const [x = Number.NaN] = xOf({ steps: [step], wallTimes: [wallTime] }, along, origin);
  const place = formatInteger(step);
  if (repeats > 0) return { x, label: `step ${place} written ${formatInteger(repeats + 1)} times` };
  return { x, label: `${superseded > 0 ? "restart" : "continued"} at ${place}` };
}

/** The run's current line, after a dashed one for each superseded stretch that was fetched. */
export function linesOf(run: string, series: Series, look: { color: string; along: Axis; smoothed: boolean }): Line[] {
  const { color, along, smoothed } = look;
  const { origin, restarts } = series;
  const lineOf = (rows: Rows, label: string): Line => {
    const isSmoothed = rows.smoothed.length > 0;
    const step = (row: number) => formatInteger(rows.steps[row] ?? 0);
    return {
      run,
      label,
      color,
      x: xOf(rows, along, origin),
      y: isSmoothed ? rows.smoothed : rows.values,
      faint: isSmoothed ? rows.values : undefined,
      place: step,
      cells(row) {
        const value = (column: readonly number[]) => (column[row] === undefined ? "" : formatValue(column[row], 6));
        const time = rows.wallTimes[row] ?? Number.NaN;
        const when = along === "wall" ? formatTime(time) : formatDuration(time - origin);
        return [...(smoothed ? [value(rows.smoothed)] : []), value(rows.values), step(row), when];
      },
    };
  };
  const superseded = restarts.filter(({ rows }) => rows.steps.length > 0);
  return [
    ...superseded.map(({ rows }) => ({ ...lineOf(rows, `${run} (superseded)`), dashed: true })),
    { ...lineOf(series.rows, run), marks: restarts.map((restart) => markOf(restart, along, origin)) },
  ];
}
