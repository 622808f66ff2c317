// The step that every card of every tab shows.

import { formatIdRanges } from "../data/id-ranges";
import type { Loaded } from "../data/live-request";
import { getJson, type Parameters } from "../data/requests";
import { useLive } from "../data/use-live";
import { setSetting, setting } from "../state/address";
import type { Run } from "../state/changes";
import { revisionOf } from "../state/runs";
import { parseStep } from "./step-list";

/** Undefined follows the newest step. */
export const stepCursor = setting<bigint | undefined>(
  "step",
  ([text = ""]) => parseStep(text),
  (step) => (step === undefined ? [] : [String(step)]),
);

/** Each is `STEP:ENTRY:TAG in RUN`, for a card that does not show the usual one of a step's entries. */
const chosenEntries = setSetting("entry");

const ENTRY = /^(-?\d{1,18}):(\d{1,15}):(.*)$/s;

/** Shows another of the entries that a run has for a tag at one step. They count from 0. */
export function chooseEntry(tag: string, { run, step }: { run: string; step: string }, entry: number): void {
  const card = `${tag} in ${run}`;
  const others = [...chosenEntries.value].filter((text) => ENTRY.exec(text)?.[3] !== card);
  chosenEntries.value = new Set([...others, `${step}:${entry}:${card}`]);
}

function entriesChosenFor(tag: unknown, runs: readonly Run[]): string[] {
  return [...chosenEntries.value].flatMap((text) => {
    const [, step, entry, card] = ENTRY.exec(text) ?? [];
    const run = runs.find(({ name }) => card === `${tag} in ${name}`);
    return run ? `${run.id}:${step}:${entry}` : [];
  });
}

/** What one run shows at the cursor: its last point up to there, or else its first. */
export type AtCursor<T> = {
  run: string;
  /** In decimal, since a number could not hold every step. */
  step: string;
  wall_time: number;
  /** Its place among the run's `count` points. */
  index: number;
  count: number;
  /** Its place, from 0, among the `entries` that the run has at this step. */
  entry: number;
  entries: number;
  /** Whether a restart has gone back over it. */
  abandoned: boolean;
} & ({ value: T; error?: undefined } | { value?: undefined; error: string });

/** Asks a route made with the SDK's `at_cursor` about some runs, and again as the cursor moves or they grow. */
export function useAtCursor<T>(
  path: string,
  parameters: Parameters,
  runs: readonly Run[],
): Loaded<readonly AtCursor<T>[]> {
  const query = {
    ...parameters,
    runs: formatIdRanges(runs.map((run) => run.id)),
    step: stepCursor.value?.toString(),
    entry: entriesChosenFor(parameters.tag, runs),
  };
  return useLive((signal) => getJson(path, query, signal), [path, query], revisionOf(runs));
}
