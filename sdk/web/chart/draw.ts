// Drawing lines and markers on a canvas.

import { type Frame, LANE_Y } from "./frame";
import { at, type Line } from "./line";
import type { Marker } from "./markers";
import { clamp } from "./scale";

type Context = CanvasRenderingContext2D;

/** Deep in a zoom, rows lie further off than a canvas can count. */
const FAR = 1e7;
/** The cost of stroking a path that crosses itself grows much faster than its length. */
const ROWS_PER_PATH = 16;
const DOT_RADIUS = 3;
const FAINTNESS = 0.28;
const BAND_OPACITY = 0.15;
/** With more markers than this, a rule down from each would hide the curves. */
const MAX_RULES = 8;

/** Sizes a canvas to a frame, which clears it, and returns a context that counts in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement, frame: Frame, settings?: CanvasRenderingContext2DSettings): Context {
  canvas.width = Math.round(frame.width * devicePixelRatio);
  canvas.height = Math.round(frame.height * devicePixelRatio);
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("The browser has no memory left for another chart.");
  context.scale(canvas.width / frame.width, canvas.height / frame.height);
  context.lineJoin = "bevel";
  return context;
}

function drawDot(context: Context, left: number, top: number, radius: number): void {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.fill();
}

/** Strokes the rows from `first` on, as far as they can be drawn. Returns the row after them. */
function drawStretch(context: Context, frame: Frame, line: Line, values: ArrayLike<number>, first: number): number {
  const startLeft = frame.left(at(line.x, first));
  const startTop = frame.top(at(values, first));
  let reach = 0;
  let row = first;
  context.beginPath();
  for (; row < values.length; row++) {
    const left = frame.left(at(line.x, row));
    const top = frame.top(at(values, row));
    if (Number.isNaN(left) || Number.isNaN(top)) break;
    const [x, y] = [clamp(left, -FAR, FAR), clamp(top, -FAR, FAR)];
    context.lineTo(x, y);
    if ((row - first) % ROWS_PER_PATH === ROWS_PER_PATH - 1 && !line.dashed && !line.dash?.length) {
      context.stroke();
      context.beginPath();
      context.moveTo(x, y);
    }
    reach = Math.max(reach, Math.abs(left - startLeft), Math.abs(top - startTop));
  }
  if (row === first) return row;
  // A lone point, or several on one spot, would stroke nothing. Many among gaps must not become a smear.
  if (reach < 2) drawDot(context, startLeft, startTop, values.length > frame.plot.width / 4 ? 1 : DOT_RADIUS);
  else context.stroke();
  return row;
}

function clipToPlot(context: Context, { plot }: Frame): void {
  context.beginPath();
  context.rect(plot.left - DOT_RADIUS, plot.top, plot.width + 2 * DOT_RADIUS, plot.height);
  context.clip();
}

/** Draws one column of a line, broken wherever a value has no place on the axis. */
export function drawLine(context: Context, frame: Frame, line: Line, column: "y" | "faint", width: number): void {
  const values = line[column];
  if (!values) return;
  context.save();
  clipToPlot(context, frame);
  context.strokeStyle = context.fillStyle = line.color;
  context.lineWidth = line.dashed ? Math.min(width, 1) : width;
  context.setLineDash(line.dashed ? [3, 4] : column === "y" ? (line.dash ?? []) : []);
  for (let row = 0; row < values.length; row++) row = drawStretch(context, frame, line, values, row);
  context.restore();
}

/** Shades a line's bands. An edge of zero or less on a logarithmic axis lies below the plot. */
export function drawBands(context: Context, frame: Frame, line: Line): void {
  const topOf = (value: number) => clamp(frame.top(value), -FAR, FAR) || (value <= 0 ? FAR : 0);
  context.save();
  clipToPlot(context, frame);
  context.fillStyle = line.color;
  context.globalAlpha = BAND_OPACITY;
  for (const { x = line.x, low, high } of line.bands ?? []) {
    const leftOf = (row: number) => clamp(frame.left(at(x, row)), -FAR, FAR);
    const isWhole = (row: number) => Number.isFinite(at(low, row)) && Number.isFinite(at(high, row));
    context.beginPath();
    for (let first = 0, end = 0; first < x.length; first = ++end) {
      while (isWhole(end)) end++;
      if (end === first) continue;
      const top = topOf(at(high, first));
      // A lone row would have no area.
      if (end === first + 1) context.rect(leftOf(first) - DOT_RADIUS, top, 2 * DOT_RADIUS, topOf(at(low, first)) - top);
      context.moveTo(leftOf(first), top);
      for (let row = first + 1; row < end; row++) context.lineTo(leftOf(row), topOf(at(high, row)));
      for (let row = end - 1; row >= first; row--) context.lineTo(leftOf(row), topOf(at(low, row)));
    }
    context.fill();
  }
  context.restore();
}

/** Makes all that is drawn so far faint. Translucent strokes would not do: where they crowd, they add up to solid. */
export function fade(context: Context, { width, height }: Frame): void {
  context.save();
  context.globalCompositeOperation = "destination-in";
  context.globalAlpha = FAINTNESS;
  context.fillRect(0, 0, width, height);
  context.restore();
}

function strokeThrough(context: Context, dash: number[], ...points: [number, number][]): void {
  context.setLineDash(dash);
  context.beginPath();
  for (const [left, top] of points) context.lineTo(left, top);
  context.stroke();
}

function drawGlyph(context: Context, kind: Marker["kind"], left: number): void {
  const [above, below] = [LANE_Y - 3.5, LANE_Y + 3.5];
  context.lineWidth = 1.6;
  if (kind === "nonfinite") {
    strokeThrough(context, [], [left - 3.5, above], [left + 3.5, below]);
    strokeThrough(context, [], [left + 3.5, above], [left - 3.5, below]);
  } else if (kind === "above") {
    strokeThrough(context, [], [left - 3.5, below - 1], [left, above + 1], [left + 3.5, below - 1]);
  } else if (kind !== "mark") {
    strokeThrough(context, [], [left - 3.5, above + 1], [left, below - 1], [left + 3.5, above + 1]);
  } else {
    strokeThrough(context, [], [left, above], [left + 3.5, LANE_Y], [left, below], [left - 3.5, LANE_Y], [left, above]);
    context.fill();
  }
}

/** Draws each marker in the lane: a glyph at its first row, and a dotted trail to its last. */
export function drawMarkers(context: Context, frame: Frame, markers: readonly Marker[]): void {
  const { plot, x } = frame;
  const taken = new Set<string>();
  context.save();
  for (const { kind, line, from, to } of markers) {
    const start = frame.left(Math.max(from, x.min));
    const end = frame.left(Math.min(to, x.max));
    // Thousands may fall on one spot, where only one could be seen.
    const spot = `${kind} ${Math.round(start / 3)} ${Math.round(end / 3)}`;
    if (taken.has(spot)) continue;
    taken.add(spot);

    context.strokeStyle = context.fillStyle = line.color;
    context.lineWidth = 1.5;
    if (end > start) strokeThrough(context, [1.5, 3], [start, LANE_Y], [end, LANE_Y]);
    if (from < x.min) continue;
    drawGlyph(context, kind, start);
    if (markers.length > MAX_RULES || (kind !== "mark" && kind !== "nonfinite")) continue;
    context.lineWidth = 1;
    strokeThrough(context, [2, 4], [start, plot.top], [start, plot.top + plot.height]);
  }
  context.restore();
}
