// The page's one long poll, and what it has learnt about the server.

import { batch, computed, signal } from "@preact/signals";
import { parseIdRanges } from "../data/id-ranges";
import { reasonOf } from "../data/reason";
import { pollJson, UnreachableError } from "../data/requests";
import { sleep } from "../data/sleep";
import { whileVisible } from "../data/visibility";
import { sortByName } from "../names";
import { type Changes, mergeRuns, type Run } from "./changes";

const PAUSE_MS = { live: 100, loading: 300, unreachable: 1000 };

const latest = signal<Changes | undefined>(undefined);
/** Why the last poll failed, if it did. */
const failure = signal<{ refusal: string | undefined } | undefined>(undefined);
export const knownRuns = signal<readonly Run[]>([]);
const joiningJobs = signal<readonly Run[]>([]);
const jobIds = computed(() => latest.value?.job_ids ?? "");

export const knownJobs = computed(() => {
  const ids = parseIdRanges(jobIds.value);
  const alone = knownRuns.value.filter(({ id }) => ids.has(id));
  return joiningJobs.value.length > 0 ? sortByName([...alone, ...joiningJobs.value], ({ name }) => name) : alone;
});

/** Signals that follow the server. */
export const server = {
  /** Names the server's process, and is empty until it has answered. When it changes, run ids and cursors are void. */
  instance: computed(() => latest.value?.instance ?? ""),
  /** Changes with anything that the server has. */
  version: computed(() => `${latest.value?.instance}/${latest.value?.version}`),
  /** Changes when the set of runs or of tags does: the revision for a list of tags. */
  catalog: computed(() => `${latest.value?.instance}/${latest.value?.catalog}`),
  /** Changes when `data/plugins_listing` or `data/modules` would. */
  plugins: computed(() => `${latest.value?.instance}/${latest.value?.plugins}`),
  /** Set while a large amount of logs is being read. */
  loading: computed(() => latest.value?.loading ?? undefined),
  problems: computed(() => latest.value?.problems ?? []),
  reachable: computed(() => failure.value === undefined),
  /** The words of the server, or of a proxy, while it answers the poll with an error: for want of a token, say. */
  refusal: computed(() => failure.value?.refusal),
};

function accept(changes: Changes): void {
  const restarted = changes.instance !== latest.value?.instance;
  // While the server loads, a run grows because more of it has been read.
  const now = latest.value?.loading || changes.loading ? undefined : Date.now() / 1000;
  batch(() => {
    knownRuns.value = mergeRuns(restarted ? [] : knownRuns.value, changes, now);
    joiningJobs.value = mergeRuns(
      restarted ? [] : joiningJobs.value,
      { run_ids: changes.job_ids, runs: changes.jobs },
      now,
    );
    latest.value = changes;
    failure.value = undefined;
  });
}

async function poll(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    // After a failure, ask for everything: that is answered at once, which ends the warning at once.
    const known = failure.value ? undefined : latest.value;
    const since = { instance: known?.instance, since: known?.version };
    const changes = await pollJson<Changes>("data/changes", since, signal).catch((error) => {
      if (!signal.aborted) failure.value = { refusal: error instanceof UnreachableError ? undefined : reasonOf(error) };
    });
    if (signal.aborted) return;
    if (changes) accept(changes);
    const pace = changes ? (changes.loading ? "loading" : "live") : "unreachable";
    await sleep(PAUSE_MS[pace]);
  }
}

/** Keeps `server` and `runs` up to date. The shell calls it, once. */
export function followServer(): void {
  whileVisible(poll);
}
