// Which part of the drawing is on screen. A point is shown at `point * scale + (x, y)`.

import { type Box, centerOf, clamp, type Point, type Size } from "./geometry";

export interface Camera extends Point {
  scale: number;
}

const MIN_SCALE = 0.005;
const MAX_SCALE = 4;
const MAX_FITTED_SCALE = 1.25;
/** Below this, names cannot be read. */
const READABLE_SCALE = 0.6;
const MARGIN = 12;

export function centeredOn(point: Point, scale: number, view: Size): Camera {
  return { scale, x: view.width / 2 - point.x * scale, y: view.height / 2 - point.y * scale };
}

function scaleToFit(box: Size, view: Size): number {
  const scale = Math.min((view.width - 2 * MARGIN) / box.width, (view.height - 2 * MARGIN) / box.height);
  return clamp(scale, MIN_SCALE, MAX_FITTED_SCALE);
}

export function fitted(drawing: Size, view: Size): Camera {
  return centeredOn({ x: drawing.width / 2, y: drawing.height / 2 }, scaleToFit(drawing, view), view);
}

/** Keeps what is at `around`, on screen, where it is. */
export function zoomed(camera: Camera, factor: number, around: Point): Camera {
  const scale = clamp(camera.scale * factor, MIN_SCALE, MAX_SCALE);
  const ratio = scale / camera.scale;
  return { scale, x: around.x - (around.x - camera.x) * ratio, y: around.y - (around.y - camera.y) * ratio };
}

export const panned = (camera: Camera, x: number, y: number): Camera => ({
  ...camera,
  x: camera.x + x,
  y: camera.y + y,
});

/** Moves as little as it can to show a box, large enough to read if it fits so. */
export function showing(camera: Camera, box: Box, view: Size): Camera {
  const largest = scaleToFit(box, view);
  const scale = Math.min(camera.scale < READABLE_SCALE ? 1 : camera.scale, largest);
  if (scale !== camera.scale) return centeredOn(centerOf(box), scale, view);
  return {
    scale,
    x: clamp(camera.x, MARGIN - box.x * scale, view.width - MARGIN - (box.x + box.width) * scale),
    y: clamp(camera.y, MARGIN - box.y * scale, view.height - MARGIN - (box.y + box.height) * scale),
  };
}
