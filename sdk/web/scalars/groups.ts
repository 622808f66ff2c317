// Groups of runs on a chart: fetching each as a line with a band.

import type { Line } from "../chart/line";
import { formatIdRanges } from "../data/id-ranges";
import { getJson } from "../data/requests";
import { formatInteger, formatValue } from "../format";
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

interface Answer {
  runs: number;
  /** How many of them have steps that mostly repeat or cycle. */
  by_order: number;
  /** Over each run's last value in view, unsmoothed, as in the leaderboard. */
  last: JsonNumber | null;
  rows: [x: number, count: number, center: JsonNumber, low: JsonNumber, high: JsonNumber][];
  nonfinite: { run: string; step: string; x: number }[];
}

/** By the group's name. `revision` says which runs the answer is for, and how far they were. */
export type GroupData = ReadonlyMap<string, Answer & { revision: string }>;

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
  return { singles: runs.filter(isSingle), groups: grouped.filter((group) => group.runs.length > 0) };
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
    getJson<Answer[]>(`data/plugin/${query.plugin}/groups`, { ...parameters, group }, signal);
  const answers = (await Promise.all(batches.map(ask))).flat();
  const data = new Map(previous);
  for (const [index, { name, revision }] of outdated.entries()) {
    const answer = answers[index];
    if (answer) data.set(name, { ...answer, revision });
  }
  return data;
}

export type GroupLine = Line & { last: number | undefined };

export function groupLine(name: string, color: string, { runs, rows, nonfinite, last }: Answer): GroupLine {
  const column = (index: number) => rows.map((row) => Number(row[index]));
  return {
    run: name,
    last: last === null ? undefined : Number(last),
    label: name,
    color,
    x: column(0),
    y: column(2),
    bands: [{ low: column(3), high: column(4) }],
    marks: nonfinite.map(({ run, step, x }) => ({ x, label: `${run} not finite at ${formatInteger(BigInt(step))}` })),
    cells(row) {
      const [x = 0, count = 0, center, low, high] = rows[row] ?? [];
      const band = [low, high].map((edge) => formatValue(Number(edge), 4)).join(" to ");
      const share = count < runs ? `${formatInteger(count)} of ${formatInteger(runs)}` : formatInteger(count);
      return [formatValue(Number(center), 6), Number.isInteger(x) ? formatInteger(x) : formatValue(x), band, share];
    },
  };
}
