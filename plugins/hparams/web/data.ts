// What the server knows about the runs. docs/runs.md describes the routes.

import {
  annotations,
  attempts,
  detail,
  formatIdRanges,
  getJson,
  jobs,
  type Loaded,
  type Run,
  revisionOf,
  runGroups,
  selection,
  server,
  signal,
  useLive,
} from "runboard";
import { chosenMetrics, condition } from "./settings";

export const ROUTES = "data/plugin/hparams";

/** A job's status changes with time alone. */
export const minutes = signal(0);
setInterval(() => minutes.value++, 60_000);

export interface Columns {
  /** `values` counts the different ones. */
  hparams: { name: string; values: number; is_text: boolean }[];
  tags: string[];
  less_is_better: string[];
  usual_tags: string[];
  all_but_seed: string[];
  /** What trackers call their jobs, by the jobs' names. */
  labels: Record<string, string>;
}

export type Value = number | string | boolean;

export interface Row {
  /** The name of a run, or of an earlier attempt. */
  run: string;
  /** Counted from 1. Only where the run has several. */
  attempt?: number;
  /** For an earlier attempt, the name of its run. */
  earlier_of?: string;
  /** What its tracker calls it. */
  label?: string;
  status: "live" | "finished" | "died" | "silent";
  /** Set if its hparams are those of a run above it. */
  part?: string;
  step: number | null;
  hparams?: Record<string, Value>;
  /** NaN and the infinities come as strings. */
  metrics: (number | string | null)[];
}

export interface Group {
  name: string;
  size: number;
  runs: string;
  results: { count: number; nonfinite: string[]; mean?: number; deviation?: number }[];
}

let costs = new Set<string>();
/** The latest that `useColumns` has loaded. */
export const knownColumns = signal<Columns | undefined>(undefined);

export function useColumns(): Loaded<Columns> {
  const load = async (abort: AbortSignal) => {
    const columns = await getJson<Columns>(`${ROUTES}/columns`, {}, abort);
    costs = new Set(columns.less_is_better);
    knownColumns.value = columns;
    return columns;
  };
  return useLive(load, ROUTES, server.catalog.value);
}

const tagOf = (metric: string) => metric.slice(metric.indexOf(":") + 1);
/** As the filter spells it. */
export const titleOf = (metric: string) =>
  metric.startsWith("last:") ? tagOf(metric) : `${metric.replace(":", "(")})`;
/** As of the latest columns. */
export const lessIsBetter = (metric: string) => costs.has(tagOf(metric));

export const hasSeriousFinding = (run: string) => annotations.seriousOf(run).length > 0;

/** The chosen metrics; or else those that the runs declare, or that results are usually judged by. */
export const metricsFor = ({ usual_tags: usual }: Columns): readonly string[] =>
  chosenMetrics.value ?? usual.map((tag) => `last:${tag}`);

/** The runs that pass the run list's filter, and the baseline. Undefined stands for all. */
function listedRuns(): readonly Run[] | undefined {
  const isNarrowed = detail.matchingAttempts.value.length < attempts.value.length || selection.filter.value !== "";
  return isNarrowed ? detail.matchingAttempts.value : undefined;
}

/** Those that a group's curve is made of. A group with no run ticked has no curve, and is judged by all that are listed. */
export function runsThatCountInGroups(): readonly Run[] | undefined {
  const drawn = runGroups.value.filter((group) => group.runs.some(selection.isChosen));
  const unticked = new Set(drawn.flatMap((group) => group.runs.filter((name) => !selection.isChosen(name))));
  const counted = attempts.value.filter(({ name }) => selection.passesFilter(name) && !unticked.has(name));
  return counted.length < attempts.value.length ? counted : undefined;
}

interface Answer<T> {
  items: T[];
  metrics: readonly string[];
  /** These two say what the page knew when it asked. */
  era: string;
  version: number;
}

/** Asks a route about those of the runs that meet the table's condition. The answer says which metrics it has. */
export function useAnswer<T>(route: string, metrics: readonly string[], among = listedRuns, more: object = {}) {
  const asked = among();
  const ids = asked && formatIdRanges(asked.map((run) => run.id));
  const query = { ...more, metric: metrics, where: condition.value || undefined, runs: ids };
  const load = async (abort: AbortSignal, previous: Answer<T> | undefined): Promise<Answer<T>> => {
    const era = `${server.instance.peek()}/${server.catalog.peek()}/${minutes.peek()}`;
    const version = jobs.peek().reduce((latest, job) => Math.max(latest, job.version), 0);
    // While jobs only grow, the table asks for the rows that have changed.
    const known = route === "table" && !query.where && previous?.era === era ? previous : undefined;
    const items = await getJson<T[]>(`${ROUTES}/${route}`, { ...query, changed_since: known?.version }, abort);
    if (!known) return { items, metrics, era, version };
    const changed = new Map(items.map((row) => [(row as Row).run, row]));
    return { items: known.items.map((row) => changed.get((row as Row).run) ?? row), metrics, era, version };
  };
  return useLive(load, [route, query], `${revisionOf(jobs.value)}/${minutes.value}`);
}

export const hparamOf = ({ hparams }: Row, name: string) =>
  hparams && Object.hasOwn(hparams, name) ? hparams[name] : undefined;
export const metricOf = ({ metrics }: Row, index: number) =>
  metrics[index] === null ? undefined : Number(metrics[index]);

/** How many of the values are not the commonest. Texts that are all different, such as output folders, tell nothing. */
function spreadOf(values: readonly Value[]): number {
  const counts = new Map<Value, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const areNames =
    counts.size === values.length && values.length > 3 && values.every((each) => typeof each === "string");
  return areNames ? 0 : values.length - [...counts.values()].reduce((most, count) => Math.max(most, count), 0);
}

/** The hparams that some of the rows have. One that a row lacks counts as differing, but adds nothing to its spread. */
export function hparamsIn(rows: readonly Row[], columns: Columns) {
  const withHparams = rows.filter((row) => row.hparams);
  return columns.hparams.flatMap(({ name }) => {
    const values = withHparams.map((row) => hparamOf(row, name));
    const present = values.filter((value) => value !== undefined);
    const isNumeric = present.every((value) => typeof value === "number");
    return present.length > 0 ? { name, isNumeric, differs: new Set(values).size > 1, spread: spreadOf(present) } : [];
  });
}
