// The jobs, and the runs that they consist of.

import { computed, type ReadonlySignal } from "@preact/signals";
import { parseIdRanges } from "../data/id-ranges";
import type { Run } from "./changes";
import { knownJobs, knownRuns } from "./server";

/** Every folder of logs, by name, as TensorBoard's routes have them. */
export const runs: ReadonlySignal<readonly Run[]> = knownRuns;

/** What people would call one training each, by name. Most are one run, and have its name and id. */
export const jobs: ReadonlySignal<readonly Run[]> = knownJobs;

/** As text, so that it stays the same while the jobs merely grow. */
const partNames = computed(() => {
  const joining = jobs.value.filter(({ parts }) => parts !== undefined);
  const names = new Map(joining.length > 0 ? runs.value.map(({ id, name }) => [id, name]) : []);
  const entries = joining.map(({ name, parts = "" }) => [
    name,
    [...parseIdRanges(parts)].flatMap((id) => names.get(id) ?? []),
  ]);
  return JSON.stringify(entries);
});

/** For each job that joins runs, their names. */
export const partsOfJob = computed(() => new Map<string, string[]>(JSON.parse(partNames.value)));

export const jobOfPart = computed(
  () => new Map([...partsOfJob.value].flatMap(([job, parts]) => parts.map((part) => [part, job] as const))),
);

/** An address may name a run that is part of a job. Any other name stays. */
export const asJobName = (name: string) => jobOfPart.value.get(name) ?? name;
