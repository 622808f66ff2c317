// Turns a run's series into the lines of a chart.

import { at, type Band, type Line, type Mark, type XAxisKind } from "../chart/line";
import type { ChartMark } from "../extensions";
import { formatDuration, formatInteger, formatTime, formatValue } from "../format";
import { faintColor } from "../state/palette";
import { theme } from "../state/theme";
import { type Axis, axisName } from "./settings";
import { drawSpread } from "./spread";
import type { Restart, Rows, Series } from "./wire";

const X_KINDS: Partial<Record<Axis, XAxisKind>> = {
  step: "integer",
  order: "integer",
  relative: "duration",
  wall: "time",
};

export const xKindOf = (along: Axis) => X_KINDS[along] ?? "number";

/** The tooltip's headings. */
export function columnsFor(along: Axis, { smoothed, hasSpread }: Pick<Look, "smoothed" | "hasSpread">): string[] {
  const last = along === "wall" ? "Time" : along === "step" || along === "relative" ? "Relative" : axisName(along);
  return [...(smoothed ? ["Smoothed"] : []), "Value", ...(hasSpread ? ["With repeats"] : []), "Step", last];
}

export function xOf(rows: Pick<Rows, "steps" | "wallTimes" | "xs">, along: Axis, origin: number): readonly number[] {
  const { steps, wallTimes, xs } = rows;
  if (xs) return xs;
  if (along === "step") return steps.every((step) => typeof step === "number") ? steps : steps.map(Number);
  return along === "wall" ? wallTimes : wallTimes.map((time) => time - origin);
}

function markOf(restart: Restart, along: Axis, origin: number): Mark {
  const { step, wallTime } = restart;
  const x = restart.x ?? at(xOf({ steps: [step], wallTimes: [wallTime] }, along, origin), 0);
  return { x, label: `restart at ${formatInteger(step)}` };
}

const drawnValues = ({ smoothed, values }: Rows) => (smoothed.length > 0 ? smoothed : values);

/** A series' values at other xs: between its rows by a straight line, and NaN beyond its ends. */
function resampled(series: Series, along: Axis, wanted: readonly number[]): number[] {
  const [xs, ys] = [xOf(series.rows, along, series.origin), drawnValues(series.rows)];
  let next = 0;
  return wanted.map((x) => {
    while (at(xs, next) < x) next++;
    if (at(xs, next) === x) return at(ys, next);
    const share = (x - at(xs, next - 1)) / (at(xs, next) - at(xs, next - 1));
    return at(ys, next - 1) + share * (at(ys, next) - at(ys, next - 1));
  });
}

/** The area between two series, which need not share their steps. */
export function bandBetween(lower: Series, upper: Series, along: Axis): Band {
  const xs = [lower, upper].flatMap(({ rows, origin }) => xOf(rows, along, origin));
  const x = [...new Set(xs)].sort((a, b) => a - b);
  return { x, low: resampled(lower, along, x), high: resampled(upper, along, x) };
}

export interface Look extends Pick<Line, "label" | "color" | "dash" | "bands"> {
  along: Axis;
  /** Whether the tooltip has a column for smoothed values. */
  smoothed: boolean;
  /** Whether it has one for the spread of a step's values. */
  hasSpread: boolean;
  /** Whether it has the columns of groups. */
  besideGroups: boolean;
}

/** Joins an abandoned line to the row of the main line that it branched off from. */
function branchOf(abandoned: Line, restart: Restart, main: Line, rows: Rows): Line[] {
  const [first = restart.step] = restart.rows.steps;
  const after = rows.steps.findIndex((step) => step > restart.step || step >= first);
  const fork = (after < 0 ? rows.steps.length : after) - 1;
  const [x, y] = [
    [at(main.x, fork), at(abandoned.x, 0)],
    [at(main.y, fork), at(abandoned.y, 0)],
  ];
  const { run, label, color } = abandoned;
  return [...x, ...y].every(Number.isFinite) ? [{ run, label, color, x, y, isAnnotation: true }] : [];
}

/** The run's main line, after a faint one for each abandoned stretch that was fetched. */
export function linesOf(run: string, series: Series, look: Look, added: readonly ChartMark[] = []): Line[] {
  const { color, dash, bands, along, smoothed, hasSpread, besideGroups } = look;
  const { origin, restarts, rows: mainRows, spread } = series;
  const placesOf = (rows: Rows) => xOf(rows, along, origin);
  const about = spread && drawSpread(mainRows, placesOf(mainRows), spread, placesOf(spread.rows));
  const lineOf = (rows: Rows, label: string): Line => {
    const step = (row: number) => formatInteger(rows.steps[row] ?? 0);
    const x = placesOf(rows);
    return {
      run,
      label,
      color,
      x,
      y: drawnValues(rows),
      faint: rows.smoothed.length > 0 ? rows.values : undefined,
      place: step,
      cells(row) {
        const value = (column: readonly number[]) => (column[row] === undefined ? "" : formatValue(column[row], 6));
        if (besideGroups) return [value(drawnValues(rows)), along === "step" ? step(row) : value(x), "", ""];
        const time = at(rows.wallTimes, row);
        const when = Number.isNaN(time) ? "" : along === "wall" ? formatTime(time) : formatDuration(time - origin);
        const where = rows.xs ? value(x) : when;
        const repeats = hasSpread ? [(rows === mainRows && about?.describe(row)) || ""] : [];
        return [...(smoothed ? [value(rows.smoothed)] : []), value(rows.values), ...repeats, step(row), where];
      },
    };
  };
  const main = lineOf(mainRows, look.label);
  const abandoned = restarts.flatMap((restart) => {
    if (restart.rows.steps.length === 0) return [];
    const line = { ...lineOf(restart.rows, `${look.label} (abandoned)`), color: faintColor(color, theme.value), dash };
    return [...branchOf(line, restart, main, mainRows), { ...line, isBranch: true }];
  });
  const marks = along === "order" ? [] : restarts.map((restart) => markOf(restart, along, origin));
  for (const { step, label } of added) {
    // On another axis than steps, it stands at the first row that has reached its step, if that is in view.
    const row = mainRows.steps.findIndex((each) => each >= step);
    const isInView = row > 0 || (row === 0 && mainRows.steps[0] === step);
    if (along === "step" || isInView) marks.push({ x: along === "step" ? step : at(main.x, row), label });
  }
  const allBands = about ? [...(bands ?? []), about.band] : bands;
  return [...abandoned, { ...main, dash, bands: allBands, marks: [...marks, ...(about?.marks ?? [])] }];
}

const GIANT_FACTOR = 100;

function medianSize(values: ArrayLike<number>): number {
  const sizes = Float64Array.from(values, Math.abs).filter(Number.isFinite).sort();
  return at(sizes, (sizes.length - 1) >> 1);
}

/** A loss that was huge from its first point has no divergence to find, and flattens the others all the same. */
export function lettingGiantsLeave(lines: Line[]): Line[] {
  if (lines.length < 3) return lines;
  const sizes = lines.map(({ y }) => medianSize(y));
  const limit = GIANT_FACTOR * medianSize(sizes) || Infinity;
  return lines.map((line, index) => (at(sizes, index) > limit ? { ...line, mayLeave: true } : line));
}
