// Fetches and lays out what is open, and keeps it fresh.

import { useEffect, useMemo } from "preact/hooks";
import type { Loaded } from "../data/live-request";
import { useLive } from "../data/use-live";
import { server } from "../state/server";
import { Layouter } from "./layouter";
import { buildScene, fetchLevels, type Levels, type Scene } from "./scene";
import { ask, type GraphSource, type Summary } from "./wire";

export interface Drawn {
  summary: Summary;
  scene: Scene;
  /** All that the scene was made from, to tell when a refresh has changed nothing. */
  fingerprint: string;
}

/** Without `opened`, the server chooses what is open. */
export function useScene(
  source: GraphSource,
  opened: ReadonlySet<string> | undefined,
  revision: unknown,
): Loaded<Drawn> {
  const layouter = useMemo(() => new Layouter(), []);
  useEffect(() => {
    layouter.start();
    return () => layouter.stop();
  }, []);
  const cache = useMemo<{ summary?: Summary; levels: Levels }>(
    () => ({ levels: new Map() }),
    [JSON.stringify(source), revision, server.instance.value],
  );
  return useLive<Drawn>(
    async (signal, previous) => {
      cache.summary ??= await ask<Summary>(source, "summary", {}, signal);
      const { summary, levels } = cache;
      const open = opened ?? new Set(summary.open);
      await fetchLevels(source, open, levels, signal);
      const fingerprint = JSON.stringify([summary, levels.get(""), [...open].map((id) => levels.get(id))]);
      if (previous?.fingerprint === fingerprint) return previous;
      return { summary, scene: await buildScene(levels, open, layouter), fingerprint };
    },
    [source, opened && [...opened]],
    revision,
  );
}
