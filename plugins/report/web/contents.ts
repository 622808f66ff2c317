// What the server has written into a report.

import { type Annotation, computed, detail, theme } from "runboard";

export interface ChartContents {
  title: string;
  axis: string;
  tags: string[];
  /** For each tag, and then for each line. */
  answers: detail.GroupAnswer[][];
  is_less_better: boolean;
}

export interface FamilyContents {
  title: string;
  tags: string[];
  run: string;
  family: detail.FamilyAnswer;
}

interface Contents {
  title: string;
  time: number;
  /** The fragment of its address. */
  view: string;
  metrics: string[];
  less_is_better: boolean;
  jobs: {
    run: string;
    label?: string;
    status: string;
    step: number | null;
    hparams?: object;
    metrics: (number | string | null)[];
  }[];
  labels: Record<string, string>;
  notes: Record<string, string>;
  annotations: Pick<Annotation, "run" | "kind" | "severity" | "tag" | "step" | "text">[];
  /** The names of jobs and groups, and for each its jobs. */
  lines: { name: string; jobs: string[] }[];
  oldest_first: string[];
  charts: (ChartContents | FamilyContents)[];
  charts_left_out: number;
}

export const contents: Contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
export const view = new URLSearchParams(contents.view);

const labels = new Map([
  ...contents.jobs.flatMap(({ run, label }) => (label ? [[run, label] as const] : [])),
  ...Object.entries(contents.labels),
]);
export const labelOf = (name: string) => labels.get(name) ?? name;

const colors = computed(() => {
  const isAlone = ({ name, jobs }: Contents["lines"][number]) => jobs.length === 1 && jobs[0] === name;
  const groups = contents.lines.filter((line) => !isAlone(line));
  const all = detail.colorsOfJobs(contents.oldest_first, new Set(contents.jobs.map(({ run }) => run)), theme.value);
  const ofGroups = detail.colorsOfJobs(
    groups.map(({ name }) => name),
    new Set(),
    theme.value,
  );
  for (const { name, jobs } of groups) {
    for (const each of [name, ...jobs]) all.set(each, ofGroups.get(name) ?? "gray");
  }
  if (view.has("baseline")) all.set(view.get("baseline") ?? "", theme.value === "dark" ? "#ffffff" : "#000000");
  return new Map([...all, ...view.getAll("color").map((entry) => [entry.slice(7), `#${entry.slice(0, 6)}`] as const)]);
});
export const colorOf = (name: string) => colors.value.get(name) ?? "gray";

export const seriousOf = (job: string) =>
  contents.annotations.filter(({ run, severity }) => run === job && severity === "serious");
