// What a drag over the plot selects. Places are CSS pixels from the plot's top left corner.

import type { Frame } from "./frame";
import type { Zoom } from "./line";
import { clamp, type Scale } from "./scale";

export interface Point {
  left: number;
  top: number;
}

export type Box = Frame["plot"];

/** A drag shorter than this along one axis leaves that axis alone, unless it is shorter still along the other. */
const DRAG_SLACK = 24;
/** A drag shorter than this along both axes is a click. */
const MIN_DRAG = 4;

/** The part of the plot that is selected, or nothing for a click. The drag may end outside the plot. */
export function dragBox(plot: Box, from: Point, to: Point): Box | undefined {
  const [left, top] = [clamp(to.left, 0, plot.width), clamp(to.top, 0, plot.height)];
  const [width, height] = [Math.abs(left - from.left), Math.abs(top - from.top)];
  if (Math.max(width, height) < MIN_DRAG) return undefined;
  const alongX = width >= DRAG_SLACK || width >= height;
  const alongY = height >= DRAG_SLACK || height > width;
  return {
    ...(alongX ? { left: Math.min(left, from.left), width } : { left: 0, width: plot.width }),
    ...(alongY ? { top: Math.min(top, from.top), height } : { top: 0, height: plot.height }),
  };
}

/** An axis that the box spans from end to end gets no range. */
export function zoomOf({ plot, x, y }: Frame, { left, top, width, height }: Box): Zoom {
  const part = (scale: Scale, start: number, length: number, whole: number) =>
    length > whole - 2
      ? undefined
      : { min: scale.fromUnit(start / whole), max: scale.fromUnit((start + length) / whole) };
  return { x: part(x, left, width, plot.width), y: part(y, plot.height - top - height, height, plot.height) };
}
