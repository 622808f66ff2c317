// Groups of runs on a chart: fetching each as a line with a band.

import type { Line } from "../chart/line";
import { formatIdRanges } from "../data/id-ranges";
import { getJson } from "../data/requests";
import { formatCount, formatInteger, formatValue } from "../format";
import type { Run } from "../state/changes";
import type { RunGroup } from "../state/groups";
import { revisionOf, selection } from "../state/runs";
import { MAX_BATCH_CHARACTERS, type Query, viewParameters } from "./load";

export interface Members {
  name: string;
  runs: readonly Run[];
}

/** JSON has no NaN, so a number may come as a string. */
type JsonNumber = number | string;

export interface GroupAnswer {
  runs: number;
  /** How many of them have steps that mostly repeat or cycle. */
  by_order: number;
  /** Over each run's last value in view, unsmoothed, as in the leaderboard. */
  last: JsonNumber | null;
  rows: [x: number, count: number, center: JsonNumber, low: JsonNumber, high: JsonNumber][];
  /** Whether each of its runs has a single point. */
  is_one_value: boolean;
  nonfinite: { run: string; step: string; x: number }[];
  restarts: { run: string; step: string; x: JsonNumber }[];
}

/** By the group's name. `revision` says which runs the answer is for, and how far they were. */
export type GroupData = ReadonlyMap<string, GroupAnswer & { revision: string }>;

/**
 * Sorts runs into their groups. Those in none stay single. The baseline is drawn on its own, and counts in its group
 * only if it would be shown anyway. An earlier attempt that is in no group is left out where its run is in one.
 */
export function splitRuns(runs: readonly Run[], groups: readonly RunGroup[], baseline: string) {
  const byName = new Map(runs.filter(({ name }) => selection.isChosen(name)).map((run) => [run.name, run]));
  for (const name of groups.flatMap(({ leftOut = [] }) => leftOut)) byName.delete(name);
  const grouped: Members[] = groups.map(({ name, runs: names }) => ({
    name,
    runs: names.flatMap((member) => byName.get(member) ?? []),
  }));
  const members = new Set(groups.flatMap((group) => group.runs));
  const isSingle = ({ name, earlier }: Run) =>
    name === baseline || !(members.has(name) || (earlier && members.has(earlier.run)));
  const isDrawn = (group: Members) => group.runs.some(({ name }) => name !== baseline);
  return { singles: runs.filter(isSingle), groups: grouped.filter(isDrawn) };
}

/** Asks only about the groups that have changed. Returns `previous` itself if none has. */
export async function loadGroups(
  query: Query & { center: string; band: string },
  groups: readonly Members[],
  signal: AbortSignal,
  previous: GroupData = new Map(),
): Promise<GroupData> {
  const outdated = groups
    .map(({ name, runs }) => ({ name, revision: revisionOf(runs), ids: formatIdRanges(runs.map((run) => run.id)) }))
    .filter(({ name, revision }) => previous.get(name)?.revision !== revision);
  if (outdated.length === 0) return previous;

  const batches: string[][] = [];
  let characters = Infinity;
  for (const { ids } of outdated) {
    if (characters > MAX_BATCH_CHARACTERS) {
      batches.push([]);
      characters = 0;
    }
    batches.at(-1)?.push(ids);
    characters += `&group=${ids}`.length;
  }
  const parameters = { ...viewParameters(query), center: query.center, band: query.band };
  const ask = (group: string[]) =>
    getJson<GroupAnswer[]>(`data/plugin/${query.plugin}/groups`, { ...parameters, group }, signal);
  const answers = (await Promise.all(batches.map(ask))).flat();
  const data = new Map(previous);
  for (const [index, { name, revision }] of outdated.entries()) {
    const answer = answers[index];
    if (answer) data.set(name, { ...answer, revision });
  }
  return data;
}

export const BAND_NAMES: Readonly<Record<string, string>> = {
  deviation: "± deviation",
  error: "± standard error",
  range: "min to max",
};

/** Such as "mean of 3 runs, ± deviation". */
export const groupCaption = (runs: number, center: string, band: string) =>
  `${center} of ${formatCount(runs, "run")}, ${BAND_NAMES[band]}`;

export type GroupLine = Line & { last: number | undefined; isOneValue: boolean };

export function groupLine(name: string, color: string, answer: GroupAnswer): GroupLine {
  const { runs, rows, nonfinite, restarts, last } = answer;
  const column = (index: number) => rows.map((row) => Number(row[index]));
  const place = (step: string) => formatInteger(BigInt(step));
  return {
    run: name,
    last: last === null ? undefined : Number(last),
    isOneValue: answer.is_one_value,
    label: name,
    color,
    x: column(0),
    y: column(2),
    bands: runs > 1 ? [{ low: column(3), high: column(4) }] : undefined,
    marks: [
      ...nonfinite.map(({ run, step, x }) => ({
        x,
        nonfiniteUpTo: x,
        label: `${runs > 1 ? `${run} ` : ""}not finite at ${place(step)}`,
      })),
      ...restarts.map(({ step, x }) => ({ x: Number(x), label: `restart at ${place(step)}` })),
    ],
    cells(row) {
      const [x = 0, count = 0, center, low, high] = rows[row] ?? [];
      const band = [low, high].map((edge) => formatValue(Number(edge), 4)).join(" to ");
      const share = count < runs ? `${formatInteger(count)} of ${formatInteger(runs)}` : formatInteger(count);
      return [formatValue(Number(center), 6), Number.isInteger(x) ? formatInteger(x) : formatValue(x), band, share];
    },
  };
}
