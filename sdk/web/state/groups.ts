// Runs that are looked at together, such as the seeds of one configuration.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { assignColors } from "./palette";
import { theme } from "./theme";

export interface RunGroup {
  name: string;
  /** The names of its runs, selected or not. No run is in two groups, and some may be in none. */
  runs: readonly string[];
  /** Those of them that a chart leaves out, selected or not. */
  leftOut?: readonly string[];
}

/** Empty unless a plugin groups the runs. Each run then has its group's colour, and charts may draw groups as one. */
export const runGroups = signal<readonly RunGroup[]>([]);

/** Each group's colour in the current theme, by name. */
export const groupColors: ReadonlySignal<ReadonlyMap<string, string>> = computed(() =>
  assignColors(
    runGroups.value.map((group) => group.name),
    theme.value,
  ),
);
