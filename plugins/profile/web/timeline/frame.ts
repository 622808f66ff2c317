// All that one picture of the timeline is made from, and what lies under a point of it.

import { formatBytes, formatValue } from "runboard";
import { type LaneBand, ROW_HEIGHT, type Viewport } from "./arrange";
import type { Palette } from "./palette";
import type { Lane, Located } from "./scene";
import type { Area } from "./settings";
import { lengthOf, type Span, timeAt } from "./time";
import type { Slabs } from "./use-slabs";
import type { EventDetails, Piece, Sample } from "./wire";

export interface Frame {
  viewport: Viewport;
  span: Span;
  width: number;
  slabs: Slabs;
  palette: Palette;
  isSearching: boolean;
  showsFlows: boolean;
  selected?: Located<EventDetails>;
  area?: Area;
}

export interface Point {
  x: number;
  y: number;
}

export type Hit = { band: LaneBand; row: number; piece: Piece } | { band: LaneBand; sample: Sample };

/** How near to a thin event counts as on it, in pixels. */
const REACH = 4;

export const xOf = ({ span, width }: Frame, time: number) => ((time - span.from) * width) / lengthOf(span);
export const timeOf = ({ span, width }: Frame, x: number) => timeAt(span, x / width);

export function piecesOf({ slabs }: Frame, lane: Lane, row: number): readonly Piece[] {
  return slabs.get(lane.source)?.pieces.get(lane.id)?.get(row) ?? [];
}

export function samplesOf({ slabs }: Frame, lane: Lane): readonly Sample[] {
  return slabs.get(lane.source)?.samples.get(lane.id) ?? [];
}

export function formatLevel(lane: Lane, value: number): string {
  return lane.type === "memory" ? formatBytes(value) : formatValue(value);
}

export function hitAt(frame: Frame, { x, y }: Point): Hit | undefined {
  const band = frame.viewport.bandAt(y);
  if (band?.type !== "lane") return undefined;
  const sample = samplesOf(frame, band.lane).findLast(({ time }) => xOf(frame, time) <= x);
  if (sample) {
    // Beyond its own pixel, only the last value holds.
    const isPast = x - xOf(frame, sample.time) > REACH;
    return { band, sample: isPast ? { ...sample, low: sample.last, high: sample.last } : sample };
  }

  const row = Math.floor((y - frame.viewport.yOfRow(band, 0)) / ROW_HEIGHT);
  let nearest: Piece | undefined;
  let least = REACH;
  for (const piece of row < band.rows ? piecesOf(frame, band.lane, row) : []) {
    const distance = Math.max(xOf(frame, piece.start) - x, x - xOf(frame, piece.end), 0);
    if (distance < least) [nearest, least] = [piece, distance];
  }
  return nearest && { band, row, piece: nearest };
}
