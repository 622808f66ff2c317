// The row of a chart that is being read, with a pointer or the keyboard.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { hoveredRun } from "../state/runs";
import { at } from "./line";
import { type Hit, hitAt, hitNearX, hitsBeside, nearestHit } from "./nearest";
import type { Scene } from "./painter";

/** A pointer further than this from every line lights none. */
const LIGHTING_DISTANCE = 24;

/** What the cursor holds on to while new data arrives: the pointer's place, or a line and an x. */
export type Cursor = { left: number; top: number } | { hit: Hit };

function locate({ frame, lines }: Scene, cursor: Cursor): { hit: Hit; distance: number } | undefined {
  if (!("hit" in cursor)) return nearestHit(frame, lines, cursor.left, cursor.top);
  const { line, row } = cursor.hit;
  const same = lines.includes(line) ? line : lines.find((other) => other.label === line.label);
  const hit = same && hitNearX(frame, same, at(line.x, row));
  // Rows may share an x, and the keys must be able to step through them.
  const sharesX = same === line && hit && at(line.x, hit.row) === at(line.x, row) && hit.row !== row;
  return hit && { hit: sharesX ? hitAt(frame, line, row) : hit, distance: 0 };
}

/** Returns the rows under the cursor, nearest first, and a way to move it. It lights the nearest run everywhere. */
export function useCursor(scene: Scene | undefined): [readonly Hit[], (cursor: Cursor | undefined) => void] {
  const [cursor, setCursor] = useState<Cursor>();
  const { hits, run } = useMemo(() => {
    const lines = (cursor && scene?.lines.filter((line) => !line.isAnnotation)) ?? [];
    const found = scene && cursor && locate({ ...scene, lines }, cursor);
    if (!found) return { hits: [], run: undefined };
    return {
      hits: [found.hit, ...hitsBeside(scene.frame, lines, found.hit)],
      run: found.distance <= LIGHTING_DISTANCE ? found.hit.line.run : undefined,
    };
  }, [scene, cursor]);

  useLayoutEffect(() => {
    if (run === undefined) return;
    hoveredRun.value = run;
    return () => {
      if (hoveredRun.peek() === run) hoveredRun.value = undefined;
    };
  }, [run]);

  return [hits, setCursor];
}
