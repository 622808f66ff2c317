// What the server has written into a report.

import { type Annotation, categoryColor, type GroupAnswer, theme } from "runboard";

export interface ChartContents {
  title: string;
  axis: string;
  tags: string[];
  /** For each tag, and then for each line. */
  answers: GroupAnswer[][];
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
  charts: ChartContents[];
  charts_left_out: number;
}

export const contents: Contents = JSON.parse(document.getElementById("contents")?.textContent ?? "");
export const view = new URLSearchParams(contents.view);

const labels = new Map([
  ...contents.jobs.flatMap(({ run, label }) => (label ? [[run, label] as const] : [])),
  ...Object.entries(contents.labels),
]);
export const labelOf = (name: string) => labels.get(name) ?? name;

const places = new Map(
  contents.lines.flatMap(({ name, jobs }, index) => [...jobs, name].map((each) => [each, index] as const)),
);
export const colorOf = (name: string) => categoryColor(places.get(name) ?? 0, theme.value);

export const seriousOf = (job: string) =>
  contents.annotations.filter(({ run, severity }) => run === job && severity === "serious");
