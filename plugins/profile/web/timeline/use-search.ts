// Counts and walks the matches of all shown hosts, in the order of time.

import { type Loaded, useEffect, useLive, useRef } from "runboard";
import { fetchProfile } from "../request";
import type { Camera } from "./camera";
import { type Located, localTime, type Scene, spanOf } from "./scene";
import { type Query, query, visible } from "./settings";
import type { WireMatches } from "./wire";

type End = "first" | "previous" | "next" | "last";

export interface Found extends Partial<Record<End, Located>> {
  query: Query;
  count: number;
  /** Of the cursor among the matches, from 1, if it is one of them. */
  position?: number;
}

/** Matches at the same time come by host, and then by event. */
async function find({ sources }: Scene, asked: Query, cursor: Located | number, signal?: AbortSignal): Promise<Found> {
  const isTime = typeof cursor === "number";
  const time = isTime ? cursor : spanOf(cursor).from;
  const own = isTime ? -1 : sources.findIndex(({ host }) => host === cursor.source.host);
  const answers = await Promise.all(
    sources.map(async (source, index) => {
      const { run, host } = source;
      const tie = { at: localTime(source, time), event: index < own ? Number.MAX_SAFE_INTEGER : -1 };
      const place = !isTime && index === own ? { at: cursor.place.start, event: cursor.place.id } : tie;
      const matches = await fetchProfile<WireMatches>("timeline/search", { run, host, ...asked, ...place }, signal);
      return { source, matches };
    }),
  );
  const sum = (part: "count" | "before" | "after") => answers.reduce((all, { matches }) => all + matches[part], 0);
  const candidates = (end: End) =>
    answers
      .flatMap(({ source, matches: { [end]: place } }) => (place ? [{ source, place }] : []))
      .sort((a, b) => spanOf(a).from - spanOf(b).from);
  return {
    query: asked,
    count: sum("count"),
    position: sum("before") + sum("after") < sum("count") ? sum("before") + 1 : undefined,
    first: candidates("first").at(0),
    previous: candidates("previous").at(-1),
    next: candidates("next").at(0),
    last: candidates("last").at(-1),
  };
}

export interface Search {
  /** Its value is undefined while nothing is searched for. */
  found: Loaded<Found | undefined>;
  step(direction: "previous" | "next"): void;
}

export function useSearch(camera: Camera, selected: Located | undefined): Search {
  const { scene } = camera;
  const asked = query.value;
  const cursorKey = selected && [selected.source.host, selected.place.id];
  const found = useLive(
    async (signal) => asked && find(scene, asked, selected ?? 0, signal),
    [asked, cursorKey, scene.sources.map(({ run, host, offset }) => [run, host, offset])],
    scene,
  );

  // A link names what to look for, and leaves the window to us.
  const first = found.state === "ready" && !found.stale ? found.value?.first : undefined;
  const hasWindow = visible.value !== undefined;
  useEffect(() => {
    if (first && !hasWindow) camera.reveal(first);
  }, [first, hasWindow]);

  // Steps wait for each other, and each goes on from the last, whose details may not have come yet.
  const walk = useRef<{ turn: Promise<void>; waiting: number; cursor?: Located }>({
    turn: Promise.resolve(),
    waiting: 0,
  }).current;
  useEffect(() => {
    if (walk.waiting === 0) walk.cursor = selected;
  }, [selected]);
  const takeStep = async (direction: "previous" | "next") => {
    if (!query.value) return;
    const near = await find(scene, query.value, walk.cursor ?? camera.span.from);
    walk.cursor = near[direction] ?? near[direction === "next" ? "first" : "last"];
    if (walk.cursor) camera.reveal(walk.cursor);
  };
  const step = (direction: "previous" | "next") => {
    walk.waiting++;
    walk.turn = walk.turn
      .then(() => takeStep(direction))
      .catch(() => {}) // `found` asks the same, and shows the failure.
      .finally(() => walk.waiting--);
  };
  return { found, step };
}
