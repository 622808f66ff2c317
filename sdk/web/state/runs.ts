// Which jobs are shown, their colours, and the one under the pointer: shared by the shell and every tab.

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import { choiceSetting, flagSetting, type Setting, setSetting, setting, textSetting } from "./address";
import { attemptsOf, type Run } from "./changes";
import { jobDescriptions, labelsOf } from "./descriptions";
import { groupColors, runGroups } from "./groups";
import { asJobName, jobOfPart, jobs, partsOfJob, runs } from "./jobs";
import { BASELINE_COLORS, colorsOfJobs, faintColor } from "./palette";
import { compilePattern } from "./pattern";
import { theme } from "./theme";

/** Every job, each followed by its earlier attempts. Those have names and ids of their own, which routes take as a run's. */
export const attempts: ReadonlySignal<readonly Run[]> = computed(() => jobs.value.flatMap(attemptsOf));

const earlierNames = namesOf(() => attempts.value.filter(({ earlier }) => earlier));
/** For each earlier attempt's name, that of its run. */
const runOfAttempt = computed(() => {
  const names = new Set(earlierNames.value);
  return new Map(
    attempts.peek().flatMap(({ name, earlier }) => (earlier && names.has(name) ? [[name, earlier.run]] : [])),
  );
});

/** The name of the run that is lit everywhere. Set it when the pointer is on something of that run. */
export const hoveredRun = signal<string | undefined>(undefined);

/** The names of a list of runs. It stays the same array while they merely grow, so nothing is redrawn for that. */
function namesOf(list: () => readonly Run[]): ReadonlySignal<readonly string[]> {
  let names: readonly string[] = [];
  return computed(() => {
    const next = list().map((run) => run.name);
    if (next.length !== names.length || next.some((name, index) => name !== names[index])) names = next;
    return names;
  });
}

// A run with no events yet is the newest.
const launchTime = (run: Run) => run.start_time || Number.MAX_VALUE;
const oldestFirst = namesOf(() => [...jobs.value].sort((a, b) => launchTime(a) - launchTime(b)));

const baselineName = textSetting("baseline");

/** The name of the run that others are compared with, if any. It is shown whatever is filtered or ticked. */
export const baselineRun: Setting<string> = {
  get value() {
    return asJobName(baselineName.value);
  },
  set value(name) {
    baselineName.value = name;
  },
};

/** The colours that the user has chosen, as `#rrggbb`, by run name. */
export const chosenColors = setting<ReadonlyMap<string, string>>(
  "color",
  (entries) =>
    new Map(
      entries.filter((entry) => /^[0-9a-f]{6}:/i.test(entry)).map((entry) => [entry.slice(7), `#${entry.slice(0, 6)}`]),
    ),
  (colors) => [...colors].map(([name, color]) => `${color.slice(1)}:${name}`),
);

/**
 * Each run's colour in the current theme, by name: the chosen one, or else the baseline's, its group's, or its own. An
 * earlier attempt has that of its job or its group, but fainter, and a part of a job has the job's.
 */
export const runColors: ReadonlySignal<ReadonlyMap<string, string>> = computed(() => {
  const colors = colorsOfJobs(oldestFirst.value, new Set(selection.jobNames.value), theme.value);
  for (const group of runGroups.value) {
    for (const name of group.runs) colors.set(name, groupColors.value.get(group.name) ?? "gray");
  }
  const special = new Map([...chosenColors.value].map(([name, color]) => [asJobName(name), color]));
  if (baselineRun.value && !special.has(baselineRun.value))
    special.set(baselineRun.value, BASELINE_COLORS[theme.value]);
  for (const [name, run] of runOfAttempt.value) {
    colors.set(name, faintColor(colors.get(name) ?? special.get(run) ?? colors.get(run) ?? "gray", theme.value));
  }
  const all = new Map([...colors, ...special]);
  for (const [part, job] of jobOfPart.value) all.set(part, all.get(job) ?? "gray");
  return all;
});

const filter = textSetting("runs");
const listed = choiceSetting("attempts", ["all", "latest"]);
const showsArchived = flagSetting("archived");
// Either all runs but the hidden ones are ticked, new ones included, or only the listed ones.
const hiddenNames = setSetting("hide");
const onlyNames = setSetting("only");
const only = computed(() => new Set([...onlyNames.value].map(asJobName)));
const hidden = computed(() => {
  const names = hiddenNames.value;
  const hidesJob = (name: string) => partsOfJob.value.get(asJobName(name))?.every((part) => names.has(part));
  return new Set([...names].map((name) => (hidesJob(name) ? asJobName(name) : name)));
});
/** No run has this name. It keeps `only` in force when the last run in it is unticked. */
const NO_RUN = "";

function isTicked(name: string): boolean {
  return name === baselineRun.value || isTickedOfItself(name);
}

function isTickedOfItself(name: string): boolean {
  return only.value.size > 0 ? only.value.has(name) : !hidden.value.has(name) && !isHiddenWithRun(name);
}

function isHiddenWithRun(attempt: string): boolean {
  const run = runOfAttempt.value.get(attempt);
  return run !== undefined && hidden.value.has(run);
}

function tickOnly(names: readonly string[] | "all"): void {
  batch(() => {
    hiddenNames.value = new Set();
    onlyNames.value = new Set(names === "all" ? [] : names.length > 0 ? names : [NO_RUN]);
  });
}

const filtered = computed(() => {
  const { matches } = compilePattern(filter.value);
  const matchesJob = (name: string) => {
    const { label = [], tags = [] } = jobDescriptions.value.get(name) ?? {};
    return [name, label, tags, partsOfJob.value.get(name) ?? []].flat().some(matches);
  };
  const isPutAway = (name: string) =>
    jobDescriptions.value.get(name)?.archived && !showsArchived.value && !only.value.has(name);
  const passes = ({ name, earlier }: Run) => {
    if (isPutAway(earlier?.run ?? name)) return false;
    return earlier ? listed.value === "all" && (matchesJob(earlier.run) || matches(name)) : matchesJob(name);
  };
  return new Set(attempts.value.filter(passes).map(({ name }) => name));
});

/** Those of `attempts` that pass the run list's filter, ticked or not, and the baseline. */
export const matchingAttempts: ReadonlySignal<readonly Run[]> = computed(() =>
  attempts.value.filter(({ name }) => filtered.value.has(name) || name === baselineRun.value),
);

/** The runs and earlier attempts to show: those that pass the filter and are ticked. */
export const selectedAttempts: ReadonlySignal<readonly Run[]> = computed(() =>
  matchingAttempts.value.filter((run) => isTicked(run.name)),
);

/** The same for what knows only runs: those that the selected jobs consist of. */
export const selectedRuns: ReadonlySignal<readonly Run[]> = computed(() => runsOf(selectedAttempts.value));

function runsOf(some: readonly Run[]): Run[] {
  const names = new Set(some.map(({ name }) => name));
  return runs.value.filter(({ name }) => names.has(asJobName(name)));
}

/** The choice of runs, as the run list changes it. */
export const selection = {
  /** The regular expression that names must match. */
  filter,
  /** Whether earlier attempts are listed at all. */
  listed,
  /** Whether archived jobs are. */
  showsArchived,
  /** The names of `selectedAttempts`. Unlike that, it does not change as the runs grow. */
  jobNames: namesOf(() => selectedAttempts.value),
  /** Those and the names of `selectedRuns`, so that it serves a tab whether it knows jobs or only runs. */
  names: namesOf(() => [...new Set([...selectedAttempts.value, ...selectedRuns.value])]),
  isTicked,
  /** These two give the baseline no privilege, and so say whether it counts in its group. */
  passesFilter: (name: string) => filtered.value.has(name),
  isChosen: (name: string) => filtered.value.has(name) && isTickedOfItself(name),
  /** Ticks these runs and no others; or all, including those yet to come. */
  tickOnly,
  /** Ticks or unticks several, and leaves the others as they are. */
  setTicked(names: readonly string[], ticked: boolean): void {
    const changed = new Set(names);
    const others = (all: ReadonlySet<string>) => [...all].filter((name) => !changed.has(name) && name !== NO_RUN);
    if (only.value.size > 0) tickOnly([...others(only.value), ...(ticked ? names : [])]);
    else hiddenNames.value = new Set([...others(hidden.value), ...(ticked ? [] : names)]);
  },
  toggle(name: string): void {
    if (only.value.size === 0 && isHiddenWithRun(name)) {
      tickOnly([...attempts.value.map((run) => run.name).filter(isTicked), name]);
    } else if (only.value.size === 0) {
      const others = [...hidden.value].filter((other) => other !== name);
      hiddenNames.value = new Set(hidden.value.has(name) ? others : [...others, name]);
    } else if (only.value.has(name)) tickOnly([...only.value].filter((other) => other !== name));
    else tickOnly([...only.value, name].filter((other) => other !== NO_RUN));
  },
};

/** A value that changes when any of these runs does: the revision for a request about them. */
export function revisionOf(some: readonly Run[]): string {
  return some.map((run) => `${run.id}:${run.version}`).join();
}

/** What to call each selected job where there is little room, by its name. */
export const selectedLabels = computed(() => {
  const names = selection.jobNames.value;
  return new Map(labelsOf(names).map((label, index) => [names[index], label]));
});
