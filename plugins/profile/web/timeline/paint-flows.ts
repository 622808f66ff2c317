// Draws arrows: faintly those in the window, and boldly those of the selected event.

import { ROW_HEIGHT } from "./arrange";
import { type Frame, type Point, xOf } from "./frame";
import type { Source } from "./scene";
import { clamp } from "./time";
import type { FlowEnd, Place } from "./wire";

const HEAD_LENGTH = 6;
const BEND = 30;
/** A canvas loses precision far outside itself. */
const FARTHEST = 1e5;

function pointOf(frame: Frame, source: Source, [time, id, row]: FlowEnd): Point | undefined {
  const lane = source.lanes.get(id);
  const band = lane && frame.viewport.arrangement.ofLane.get(lane);
  if (!band) return undefined;
  const { viewport } = frame;
  const y = viewport.yOfRow(band, row) + ROW_HEIGHT / 2;
  return {
    x: clamp(xOf(frame, time + source.offset), -FARTHEST, FARTHEST),
    // What has scrolled away must not seem to be in a pinned lane.
    y: viewport.isFixed(band) ? y : clamp(y, viewport.fixedEnd, FARTHEST),
  };
}

function paintArrow(context: CanvasRenderingContext2D, frame: Frame, source: Source, ends: [FlowEnd, FlowEnd]): void {
  const [from, to] = ends.map((end) => pointOf(frame, source, end));
  if (!from || !to || (from.y === to.y && from.y === frame.viewport.fixedEnd)) return;
  const bend = clamp(Math.abs(to.x - from.x) / 2, BEND / 2, BEND * 3);
  context.beginPath();
  context.moveTo(from.x, from.y);
  context.bezierCurveTo(from.x + bend, from.y, to.x - bend - HEAD_LENGTH, to.y, to.x - HEAD_LENGTH, to.y);
  context.stroke();
  context.beginPath();
  context.moveTo(to.x, to.y);
  context.lineTo(to.x - HEAD_LENGTH, to.y - HEAD_LENGTH / 2);
  context.lineTo(to.x - HEAD_LENGTH, to.y + HEAD_LENGTH / 2);
  context.fill();
}

export function paintFlows(context: CanvasRenderingContext2D, frame: Frame): void {
  const { palette, selected } = frame;
  context.strokeStyle = context.fillStyle = palette.muted;
  context.lineWidth = 1;
  for (const [source, { flows }] of frame.showsFlows ? frame.slabs : []) {
    context.globalAlpha = selected || frame.isSearching || flows.length > 60 ? 0.22 : 0.55;
    for (const ends of flows) paintArrow(context, frame, source, ends);
  }
  context.globalAlpha = 1;
  if (!selected) return;

  const { source, place } = selected;
  const endOf = ({ start, lane, row }: Place): FlowEnd => [start, lane, row];
  context.strokeStyle = context.fillStyle = palette.text;
  context.lineWidth = 1.5;
  for (const other of place.flows_in.ends) paintArrow(context, frame, source, [endOf(other), endOf(place)]);
  for (const other of place.flows_out.ends) paintArrow(context, frame, source, [endOf(place), endOf(other)]);
}
