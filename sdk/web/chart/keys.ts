// Reading and zooming a chart with the keyboard.

import type { Frame } from "./frame";
import { at, type Line, type Range } from "./line";
import { type Hit, hitAt, hitNearX, hitsBeside, isInView } from "./nearest";

/** Shift moves so many rows at once. */
const STRIDE = 20;

function alongLine(frame: Frame, { line, row }: Hit, rows: number): Hit {
  let end = row;
  while (end !== row + rows && isInView(frame, line, end + Math.sign(rows))) end += Math.sign(rows);
  return hitAt(frame, line, end);
}

function acrossLines(frame: Frame, lines: readonly Line[], hit: Hit, direction: 1 | -1): Hit {
  const column = [hit, ...hitsBeside(frame, lines, hit)];
  const order = new Map(lines.map((line, index) => [line, index]));
  column.sort((a, b) => a.top - b.top || (order.get(a.line) ?? 0) - (order.get(b.line) ?? 0));
  return column[column.indexOf(hit) + direction] ?? hit;
}

/** Where a key moves the cursor to, if it is one that does. The first press puts it on the latest row. */
export function moveCursor(
  frame: Frame,
  lines: readonly Line[],
  from: Hit | undefined,
  { key, shiftKey }: { key: string; shiftKey: boolean },
): Hit | undefined {
  const rows = shiftKey ? STRIDE : 1;
  const moves: Record<string, (hit: Hit) => Hit> = {
    ArrowLeft: (hit) => alongLine(frame, hit, -rows),
    ArrowRight: (hit) => alongLine(frame, hit, rows),
    Home: (hit) => alongLine(frame, hit, -Infinity),
    End: (hit) => alongLine(frame, hit, Infinity),
    ArrowUp: (hit) => acrossLines(frame, lines, hit, -1),
    ArrowDown: (hit) => acrossLines(frame, lines, hit, 1),
  };
  const move = moves[key];
  if (!move) return undefined;
  return from ? move(from) : lines.flatMap((line) => hitNearX(frame, line, frame.x.max) ?? [])[0];
}

/** The x range after `+` or `-`, with the cursor, or else the middle, staying where it is. */
export function zoomByKey(frame: Frame, cursor: Hit | undefined, key: string): Range | undefined {
  const factor = { "+": 0.5, "=": 0.5, "-": 2 }[key];
  if (!factor) return undefined;
  const pivot = cursor ? frame.x.toUnit(at(cursor.line.x, cursor.row)) : 0.5;
  return { min: frame.x.fromUnit(pivot * (1 - factor)), max: frame.x.fromUnit(pivot + (1 - pivot) * factor) };
}
