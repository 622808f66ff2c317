// What plugins say about jobs, such as the names that people have given them.

import { computed } from "@preact/signals";
import { askExtensions, type JobDescription } from "../extensions";
import { shortNames } from "../short-names";
import { addressWith, textSetting } from "./address";

/** As text, so that nothing is redrawn while they stay the same. */
const written = computed(() => JSON.stringify(askExtensions(({ describeJobs }) => describeJobs?.())));

/** By the job's name. Where plugins disagree, the last in the alphabet counts. */
export const jobDescriptions = computed(() => {
  const all = new Map<string, JobDescription>();
  for (const each of JSON.parse(written.value) as JobDescription[]) {
    all.set(each.job, { ...all.get(each.job), ...each });
  }
  return all;
});

/** What to call each of some jobs where they stand together: its label, or else the telling parts of its name. */
export function labelsOf(names: readonly string[]): readonly string[] {
  const short = shortNames(names);
  const labels = names.map((name, index) => jobDescriptions.value.get(name)?.label || short[index] || name);
  const owners = new Map<string | undefined, Set<string>>();
  for (const [index, name] of names.entries())
    owners.set(labels[index], (owners.get(labels[index]) ?? new Set()).add(name));
  return labels.map((label, index) =>
    owners.get(label)?.size === 1 || label === short[index] ? label : `${label} (${short[index]})`,
  );
}

/** The job whose page is open, if any. */
export const openJob = textSetting("job");
export const addressOfJob = (job: string) => addressWith({ job, page: undefined });
