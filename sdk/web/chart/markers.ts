// The markers above the plot: values that cannot be drawn, and the lines' own marks.

import { formatValue } from "../format";
import type { Frame } from "./frame";
import { at, type Line } from "./line";
import { isPlottable } from "./scale";

export interface Marker {
  /** `nonpositive` is a value that only a log axis cannot show. The last two are where a line has left the chart. */
  kind: "nonfinite" | "nonpositive" | "mark" | "above" | "below";
  line: Line;
  /** The x of its first and last row. */
  from: number;
  to: number;
  label: string;
}

const nameOf = (value: number) => (Number.isFinite(value) ? "≤ 0" : formatValue(value));

/** One marker for each mark, and for each stretch of rows that have the same reason not to be drawn. */
export function markersOf(line: Line, log: boolean): Marker[] {
  const markers = (line.marks ?? []).map(
    ({ x, label, nonfiniteUpTo }): Marker => ({
      kind: nonfiniteUpTo === undefined ? "mark" : "nonfinite",
      line,
      from: x,
      to: nonfiniteUpTo ?? x,
      label,
    }),
  );
  for (let row = 0; row < line.y.length; row++) {
    const value = at(line.y, row);
    if (isPlottable(value, log)) continue;
    const first = row;
    const name = nameOf(value);
    const continues = (next: number) => !isPlottable(next, log) && nameOf(next) === name;
    while (row + 1 < line.y.length && continues(at(line.y, row + 1))) row++;
    const from = at(line.x, first);
    markers.push({
      kind: Number.isFinite(value) ? "nonpositive" : "nonfinite",
      line,
      from,
      to: at(line.x, row),
      label: `${name} ${row > first ? "from" : "at"} ${line.place?.(first) ?? formatValue(from)}`,
    });
  }
  return markers;
}

function markerOfLeaving(line: Line, { x, y }: Frame): Marker[] {
  const isOff = (value: number) => isPlottable(value, y.log) && (value > y.max || value < y.min);
  const isInView = (row: number) => at(line.x, row) >= x.min && at(line.x, row) <= x.max;
  const rows = Array.from(line.y, (_, row) => row).filter((row) => isInView(row) && isOff(at(line.y, row)));
  const [first] = rows;
  if (first === undefined) return [];
  const isAbove = at(line.y, first) > y.max;
  const furthest = rows.map((row) => at(line.y, row)).reduce((a, b) => (isAbove ? Math.max(a, b) : Math.min(a, b)));
  const from = at(line.x, first);
  return [
    { kind: isAbove ? "above" : "below", line, from, to: from, label: `off the chart, to ${formatValue(furthest, 3)}` },
  ];
}

export function markersInView(lines: readonly Line[], frame: Frame): Marker[] {
  const { x, y } = frame;
  const markers = lines.flatMap((line) => [
    ...markersOf(line, y.log),
    ...(line.mayLeave ? markerOfLeaving(line, frame) : []),
  ]);
  const line = x.log && lines.find((each) => at(each.x, 0) <= 0);
  if (line) markers.push({ kind: "nonpositive", line, from: x.min, to: x.min, label: "x ≤ 0 left out" });
  return markers.filter((marker) => marker.to >= x.min && marker.from <= x.max);
}

export interface MarkerLabel {
  marker: Marker;
  text: string;
  left: number;
  width: number;
  align: "left" | "right";
}

const URGENCY = { nonfinite: 0, above: 1, below: 1, mark: 2, nonpositive: 3 };
const CHARACTER_WIDTH = 6.2;

/** Labels for as many markers as fit side by side. The earliest NaN always has one. */
export function placeLabels(markers: readonly Marker[], frame: Frame): MarkerLabel[] {
  const labels: MarkerLabel[] = [];
  for (const marker of [...markers].sort((a, b) => URGENCY[a.kind] - URGENCY[b.kind] || a.from - b.from)) {
    // A stretch that comes in from the left began before the first row we were given.
    const text = marker.from < frame.x.min ? marker.label.replace(/ from .*/, "") : marker.label;
    const anchor = frame.left(Math.max(marker.from, frame.x.min));
    const width = text.length * CHARACTER_WIDTH;
    const place = [
      { left: anchor - 4, align: "left" as const },
      { left: anchor + 4 - width, align: "right" as const },
    ].find(
      ({ left }) =>
        left >= 0 &&
        left + width <= frame.width &&
        labels.every((other) => left + width + 6 < other.left || other.left + other.width + 6 < left),
    );
    if (place) labels.push({ marker, text, width, ...place });
  }
  return labels;
}
