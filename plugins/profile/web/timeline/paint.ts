// Draws one picture of the timeline.

import { type Band, bandsBetween, isCounter, type LaneBand, ROW_HEIGHT, TIME_AXIS_HEIGHT } from "./arrange";
import { type Frame, xOf } from "./frame";
import { paintFlows } from "./paint-flows";
import { barOf, paintCounter, paintEvents, traceInstant } from "./paint-lanes";
import { spanOf } from "./scene";
import { clamp, formatLength, lengthOf, type Span, ticksOf } from "./time";

type Context = CanvasRenderingContext2D;
type Ticks = ReturnType<typeof ticksOf>;

const TICK_SPACING = 110;

/** Clears a canvas, and makes it this many CSS pixels large at the screen's resolution. */
export function contextOf(canvas: HTMLCanvasElement | null, width: number, height: number): Context | undefined {
  const context = canvas?.getContext("2d");
  if (!canvas || !context || width <= 0 || height <= 0) return undefined;
  const [wide, high] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== wide || canvas.height !== high) Object.assign(canvas, { width: wide, height: high });
  context.setTransform(wide / width, 0, 0, high / height, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

function fill(context: Context, color: string, x: number, y: number, width: number, height: number): void {
  context.fillStyle = color;
  context.fillRect(x, y, width, height);
}

function outlineEvent(context: Context, frame: Frame, band: LaneBand, row: number, span: Span): void {
  const y = frame.viewport.yOfRow(band, row);
  const [left, width] = barOf(frame, span.from, span.to);
  if (width < 0 || row >= band.rows) return;
  context.strokeStyle = frame.palette.text;
  context.lineWidth = 2;
  if (span.from === span.to) {
    traceInstant(context, left, y);
    context.stroke();
  } else {
    context.strokeRect(left, y, Math.max(width, 1), ROW_HEIGHT - 1);
  }
}

function paintBand(context: Context, frame: Frame, band: Band, ticks: Ticks, inArea: ReadonlySet<Band>): void {
  const { palette, viewport, width, selected, area } = frame;
  const y = viewport.yOf(band);
  fill(context, band.type === "lane" ? palette.surface : palette.page, 0, y, width, band.height);
  fill(context, palette.border, 0, y + band.height - 1, width, 1);
  if (band.type === "lane") {
    for (const { time } of ticks) fill(context, palette.grid, Math.round(xOf(frame, time)), y, 1, band.height - 1);
    if (isCounter(band.lane)) paintCounter(context, frame, band);
    else paintEvents(context, frame, band);
    if (selected?.source === band.lane.source && selected.place.lane === band.lane.id) {
      outlineEvent(context, frame, band, selected.place.row, spanOf(selected));
    }
  }
  if (area && inArea.has(band)) {
    const [left, length] = barOf(frame, area.span.from, area.span.to);
    if (length < 0) return;
    context.globalAlpha = 0.18;
    fill(context, palette.accent, left, y, length, band.height);
    context.globalAlpha = 1;
    for (const x of [left, left + length]) fill(context, palette.accent, Math.round(x), y, 1, band.height);
  }
}

/** Marks the selection on the time axis, with its length. Returns where that label lies. */
function paintMeasure(context: Context, frame: Frame, span: Span): Span | undefined {
  const { palette } = frame;
  const [left, width] = barOf(frame, span.from, span.to);
  if (width < 0) return undefined;
  fill(context, palette.accent, left, TIME_AXIS_HEIGHT - 3, Math.max(width, 2), 3);
  const label = formatLength(lengthOf(span));
  const half = context.measureText(label).width / 2 + 6;
  const middle = clamp(left + width / 2, half, frame.width - half);
  context.beginPath();
  context.roundRect(middle - half, 3, 2 * half, TIME_AXIS_HEIGHT - 8, 4);
  context.fill();
  context.fillStyle = palette.surface;
  context.textAlign = "center";
  context.fillText(label, middle, TIME_AXIS_HEIGHT / 2 - 0.5);
  return { from: middle - half, to: middle + half };
}

function paintTimeAxis(context: Context, frame: Frame, ticks: Ticks): void {
  const { palette, width } = frame;
  fill(context, palette.surface, 0, 0, width, TIME_AXIS_HEIGHT);
  fill(context, palette.border, 0, TIME_AXIS_HEIGHT - 1, width, 1);
  const measured = frame.area?.span ?? (frame.selected && spanOf(frame.selected));
  const taken = measured && paintMeasure(context, frame, measured);
  context.textAlign = "left";
  for (const { time, label } of ticks) {
    const x = Math.round(xOf(frame, time));
    if (taken && x < taken.to && x + context.measureText(label).width + 8 > taken.from) continue;
    fill(context, palette.border, x, 6, 1, TIME_AXIS_HEIGHT - 6);
    context.fillStyle = palette.muted;
    context.fillText(label, x + 5, TIME_AXIS_HEIGHT / 2 + 1);
  }
}

export function paint(context: Context, frame: Frame): void {
  const { viewport, area } = frame;
  context.font = frame.palette.font;
  context.textBaseline = "middle";
  const ticks = ticksOf(frame.span, frame.width / TICK_SPACING);
  const inArea = new Set(area && bandsBetween(viewport.arrangement, area.edges));
  // From the bottom, so that pinned lanes cover what has scrolled under them.
  for (const band of viewport.bands().reverse()) paintBand(context, frame, band, ticks, inArea);
  if (viewport.fixedEnd > TIME_AXIS_HEIGHT)
    fill(context, frame.palette.muted, 0, viewport.fixedEnd - 1, frame.width, 1);
  paintFlows(context, frame);
  paintTimeAxis(context, frame, ticks);
}
