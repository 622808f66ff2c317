// Draws what is in a lane: events, or a counter.

import { LANE_PADDING, type LaneBand, ROW_HEIGHT } from "./arrange";
import { type Frame, formatLevel, piecesOf, samplesOf, xOf } from "./frame";
import type { Piece } from "./wire";

type Context = CanvasRenderingContext2D;

const BAR_HEIGHT = ROW_HEIGHT - 1;
const INSTANT_RADIUS = 3;
const LEAST_LABEL_WIDTH = 22;
const LABEL_PADDING = 3;
/** A lone match must catch the eye. */
const LEAST_LIT_WIDTH = 2;

/** The left edge and the width of a bar, cut to the canvas, whose coordinates lose precision far outside it. */
export function barOf(frame: Frame, start: number, end: number): [number, number] {
  const left = Math.max(xOf(frame, start), -INSTANT_RADIUS * 2);
  return [left, Math.min(xOf(frame, end), frame.width + INSTANT_RADIUS * 2) - left];
}

export function traceInstant(context: Context, x: number, y: number): void {
  context.beginPath();
  context.moveTo(x, y + 2);
  context.lineTo(x + INSTANT_RADIUS, y + BAR_HEIGHT - 2);
  context.lineTo(x, y + BAR_HEIGHT - 5);
  context.lineTo(x - INSTANT_RADIUS, y + BAR_HEIGHT - 2);
  context.closePath();
}

function shortened(context: Context, text: string, room: number): string {
  const { width } = context.measureText(text);
  if (width <= room) return text;
  const kept = Math.floor((text.length * room) / width) - 2;
  return kept > 0 ? `${text.slice(0, kept)}…` : "";
}

function paintPiece(context: Context, frame: Frame, piece: Piece, y: number, isDimmed: boolean): void {
  const { palette } = frame;
  const [left, width] = barOf(frame, piece.start, piece.end);
  if (width < 0) return;
  context.fillStyle = isDimmed ? palette.unlit : piece.isLit ? palette.accent : palette.colorOf(piece.name);
  if (piece.start === piece.end) {
    traceInstant(context, left, y);
    context.fill();
    return;
  }
  // On the screen's own pixels, or thin events would fade and a dense row would show seams.
  const snapped = (x: number) => Math.round(x * devicePixelRatio) / devicePixelRatio;
  const gap = piece.count === 1 && width > 4 ? 1 : 0;
  const right = snapped(left + width) - gap;
  context.fillRect(snapped(left), y, Math.max(right - snapped(left), piece.isLit ? LEAST_LIT_WIDTH : 1), BAR_HEIGHT);
  if (piece.count > 1 || width < LEAST_LABEL_WIDTH) return;

  const [from, to] = [Math.max(left, 0), Math.min(left + width, frame.width)];
  const room = to - from - 2 * LABEL_PADDING;
  context.fillStyle = isDimmed ? palette.muted : piece.isLit ? palette.surface : palette.text;
  const label = piece.name.replace(/^void /, ""); // As every CUDA kernel's name begins.
  context.fillText(shortened(context, label, room), (from + to) / 2, y + BAR_HEIGHT / 2 + 0.5, room);
}

export function paintEvents(context: Context, frame: Frame, band: LaneBand): void {
  const { first, end } = frame.viewport.rows(band);
  const dims = frame.isSearching && band.lane.type === "track";
  context.textAlign = "center";
  for (let row = first; row < end; row++) {
    const y = frame.viewport.yOfRow(band, row);
    const pieces = piecesOf(frame, band.lane, row);
    for (const piece of pieces) if (!piece.isLit) paintPiece(context, frame, piece, y, dims);
    for (const piece of pieces) if (piece.isLit) paintPiece(context, frame, piece, y, false);
  }
}

export function paintCounter(context: Context, frame: Frame, band: LaneBand): void {
  const { lane } = band;
  const { palette } = frame;
  const [low, high] = [Math.min(Number(lane.low), 0), Math.max(Number(lane.high), 0)];
  const top = frame.viewport.yOf(band) + LANE_PADDING;
  const yOf = (value: number) => top + (band.height - 2 * LANE_PADDING) * ((high - value) / (high - low || 1));
  const clampedX = (time: number) => Math.min(Math.max(xOf(frame, time), -1), frame.width + 1);

  const samples = samplesOf(frame, lane);
  const [first] = samples;
  if (first) {
    const end = clampedX(lane.source.offset + lane.source.outline.duration);
    context.beginPath();
    samples.forEach((sample, index) => {
      const next = samples[index + 1];
      for (const value of [sample.low, sample.high, sample.last]) context.lineTo(clampedX(sample.time), yOf(value));
      context.lineTo(next ? clampedX(next.time) : end, yOf(sample.last));
    });
    context.strokeStyle = context.fillStyle = palette.accent;
    context.lineWidth = 1;
    context.lineJoin = "bevel";
    context.globalAlpha = 0.8;
    context.stroke();
    context.lineTo(end, yOf(0));
    context.lineTo(clampedX(first.time), yOf(0));
    context.globalAlpha = 0.16;
    context.fill();
  }

  const label = formatLevel(lane, Number(lane.high));
  context.globalAlpha = 0.85;
  context.fillStyle = palette.surface;
  context.fillRect(0, top - 1, context.measureText(label).width + 8, 14);
  context.globalAlpha = 1;
  context.fillStyle = palette.muted;
  context.textAlign = "left";
  context.fillText(label, 4, top + 6);
}
