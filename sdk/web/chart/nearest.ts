// Finding the rows that a pointer means.

import { type Frame, LANE_Y } from "./frame";
import { at, type Line } from "./line";
import { clamp } from "./scale";

export interface Hit {
  line: Line;
  row: number;
  /** Where the row is drawn. One that has no value to draw is in the lane of markers. */
  left: number;
  top: number;
}

/** A pointer is aimed more by x than by y, yet must be able to catch a spike one pixel wide. */
const X_WEIGHT = 3;

function topOf(frame: Frame, value: number): number {
  const top = frame.top(value);
  return Number.isNaN(top) ? LANE_Y : top;
}

export function hitAt(frame: Frame, line: Line, row: number): Hit {
  return { line, row, left: frame.left(at(line.x, row)), top: topOf(frame, at(line.y, row)) };
}

export function isInView(frame: Frame, line: Line, row: number): boolean {
  const x = at(line.x, row);
  return x >= frame.x.min && x <= frame.x.max;
}

/** The curve that passes nearest to a point, its row there, and how many pixels away it passes. */
export function nearestHit(frame: Frame, lines: readonly Line[], left: number, top: number) {
  let best: { line: Line; row: number } | undefined;
  let least = Infinity;
  for (const line of lines) {
    let [fromX, fromY, fromMarker] = [Number.NaN, Number.NaN, false];
    for (let row = 0; row < line.x.length; row++) {
      const rowTop = topOf(frame, at(line.y, row));
      const x = (frame.left(at(line.x, row)) - left) * X_WEIGHT;
      const y = rowTop - top;
      const marker = rowTop === LANE_Y;
      // How far back along the segment from the previous row its nearest point lies. None joins a value to a marker.
      const dx = fromX - x;
      const dy = fromY - y;
      const back = marker === fromMarker ? clamp(-(x * dx + y * dy) / (dx * dx + dy * dy), 0, 1) || 0 : 0;
      const squared = back > 0 ? (x + back * dx) ** 2 + (y + back * dy) ** 2 : x * x + y * y;
      if (squared < least) {
        const nearer = (back > 0.5 ? [row - 1, row] : [row, row - 1]).find((end) => isInView(frame, line, end));
        if (nearer !== undefined) [best, least] = [{ line, row: nearer }, squared];
      }
      fromX = x;
      fromY = y;
      fromMarker = marker;
    }
  }
  return best && { hit: hitAt(frame, best.line, best.row), distance: Math.sqrt(least) };
}

/** A line's row in view that is nearest to `x`. */
export function hitNearX(frame: Frame, line: Line, x: number): Hit | undefined {
  let best: number | undefined;
  let least = Infinity;
  for (let row = 0; row < line.x.length; row++) {
    const distance = Math.abs(at(line.x, row) - x);
    if (distance < least && isInView(frame, line, row)) [best, least] = [row, distance];
  }
  return best === undefined ? undefined : hitAt(frame, line, best);
}

/** The other lines' rows at the x of `hit`, the nearest to it first. */
export function hitsBeside(frame: Frame, lines: readonly Line[], hit: Hit): Hit[] {
  const x = at(hit.line.x, hit.row);
  const distance = (other: Hit) => ((other.left - hit.left) * X_WEIGHT) ** 2 + (other.top - hit.top) ** 2;
  const isAway = (line: Line) => line.isBranch && (x < at(line.x, 0) || x > at(line.x, line.x.length - 1));
  return lines
    .flatMap((line) => (line === hit.line || isAway(line) ? [] : (hitNearX(frame, line, x) ?? [])))
    .sort((a, b) => distance(a) - distance(b));
}
