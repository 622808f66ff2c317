// The step that every card of every tab shows.

import { formatIdRanges } from "../data/id-ranges";
import type { Loaded } from "../data/live-request";
import { getJson, type Parameters } from "../data/requests";
import { useLive } from "../data/use-live";
import { setting } from "../state/address";
import type { Run } from "../state/changes";
import { revisionOf } from "../state/runs";
import { parseStep } from "./step-list";

/** Undefined follows the newest step. */
export const stepCursor = setting<bigint | undefined>(
  "step",
  ([text = ""]) => parseStep(text),
  (step) => (step === undefined ? [] : [String(step)]),
);

/** What one run shows at the cursor: its last point up to there, or else its first. */
export type AtCursor<T> = {
  run: string;
  /** In decimal, since a number could not hold every step. */
  step: string;
  wall_time: number;
  /** Its place among the run's `count` points. */
  index: number;
  count: number;
} & ({ value: T; error?: undefined } | { value?: undefined; error: string });

/** Asks a route made with the SDK's `at_cursor` about some runs, and again as the cursor moves or they grow. */
export function useAtCursor<T>(
  path: string,
  parameters: Parameters,
  runs: readonly Run[],
): Loaded<readonly AtCursor<T>[]> {
  const query = { ...parameters, runs: formatIdRanges(runs.map((run) => run.id)), step: stepCursor.value?.toString() };
  return useLive((signal) => getJson(path, query, signal), [path, query], revisionOf(runs));
}
