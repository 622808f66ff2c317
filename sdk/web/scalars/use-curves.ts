// Everything that one card of scalars draws, kept up to date.

import { useMemo, useRef } from "preact/hooks";
import type { Line, Range } from "../chart/line";
import { formatIdRanges, parseIdRanges } from "../data/id-ranges";
import { isPending } from "../data/live-request";
import type { Parameters } from "../data/requests";
import { useLive } from "../data/use-live";
import { askExtensions, type ChartMark } from "../extensions";
import { annotations } from "../state/annotations";
import type { Run } from "../state/changes";
import { jobDescriptions } from "../state/descriptions";
import { groupColors, runGroups } from "../state/groups";
import { categoryColor } from "../state/palette";
import { baselineRun, revisionOf, runColors, selectedAttempts, selection } from "../state/runs";
import { server } from "../state/server";
import { theme } from "../state/theme";
import { type GroupData, type GroupLine, groupCaption, groupLine, loadGroups, splitRuns } from "./groups";
import { bandBetween, lettingGiantsLeave, linesOf } from "./lines";
import { binCount, type ChartData, loadChart, type Query, viewParameters } from "./load";
import { type Axis, groupBand, groupCenter, logX, smoothing } from "./settings";
import type { Series } from "./wire";

/** One tag on a chart. */
export interface Curve {
  tag: string;
  /** The ids of the runs that have it, as ranges. */
  runs: string;
  /** Two more tags, between which a band is shaded. */
  lower?: string;
  upper?: string;
}

export const DASHES = [[], [6, 3], [1.5, 2.5], [8, 3, 1.5, 3], [12, 4], [3, 3]];

/** For each curve. */
interface Fetched {
  runs: ChartData;
  lower?: ChartData;
  upper?: ChartData;
  groups: GroupData;
}

export interface Drawn {
  lines: Line[];
  /** The lines of single runs, with what they were made from. */
  singles: { run: string; tag: string; label: string; color: string; series: Series; isEarlier: boolean }[];
  groups: GroupLine[];
  smoothed: boolean;
  hasSpread: boolean;
  /** Whether the steps of most runs mostly repeat or cycle. */
  repeatsSteps: boolean;
  /** Whether the tags are told apart by `DASHES`. With one run or group, they are by colour. */
  hasDashes: boolean;
  tagCount: number;
}

type Plan = ReturnType<typeof splitRuns> & Curve;

/** For each plan, by the name of a run or a group. */
type Marks = Record<string, ChartMark[]>[];

function marksFor(plans: readonly Plan[]): Marks {
  return plans.map(({ tag, singles, groups }) => {
    const marksOf = ({ name }: Run) => askExtensions(({ chartMarks }) => chartMarks?.(name, tag));
    const entries = [
      ...singles.map((run) => [run.name, marksOf(run)] as const),
      ...groups.map(({ name, runs }) => [name, runs.flatMap(marksOf)] as const),
    ];
    return Object.fromEntries(entries.filter(([, marks]) => marks.length > 0));
  });
}

/** One that has merely died has sound values. */
const hasDiverged = (run: string) => annotations.seriousOf(run).some(({ kind }) => kind !== "stall");

function captionOf(label: string, members: readonly Run[]): string {
  const [first, second] = members;
  if (first && !second) return `${first.name}, the only run of ${label}`;
  return `${label}: ${groupCaption(members.length, groupCenter.value, groupBand.value)}`;
}

function draw(plans: readonly Plan[], fetched: readonly Fetched[], along: Axis, marks: Marks): Drawn {
  const owners = new Set(plans.flatMap(({ singles, groups }) => [...singles, ...groups].map(({ name }) => name)));
  const hasDashes = plans.length > 1 && owners.size > 1;
  const besideGroups = plans.some(({ groups }) => groups.length > 0);
  const shown = plans.flatMap(({ singles }, index) =>
    singles.flatMap(({ name }) => fetched[index]?.runs.series.get(name) ?? []),
  );
  const smoothed = shown.some(({ rows }) => rows.smoothed.length > 0);
  const hasSpread = along !== "order" && shown.some(({ spread }) => spread);
  const answers = plans.flatMap(({ groups }, index) =>
    groups.flatMap(({ name }) => fetched[index]?.groups.get(name) ?? []),
  );
  // A single point looks the same either way, and has no say.
  const votes = shown.filter(({ byOrder, count }) => byOrder || count > 1).map(({ byOrder }) => (byOrder ? 1 : -1));
  const lead = [...votes, ...answers.map((group) => 2 * group.by_order - group.runs)].reduce(
    (sum, vote) => sum + vote,
    0,
  );
  const drawn: Drawn = {
    lines: [],
    singles: [],
    groups: [],
    smoothed,
    hasSpread,
    repeatsSteps: lead > 0,
    hasDashes,
    tagCount: plans.length,
  };
  const earlierLines: Line[] = [];
  for (const [index, { tag, singles, groups }] of plans.entries()) {
    const data = fetched[index];
    const marksOf = (name: string) => (Object.hasOwn(marks[index] ?? {}, name) && marks[index]?.[name]) || [];
    const lookOf = (name: string, color = "gray") => {
      if (plans.length === 1) return { label: name, color };
      if (hasDashes) return { label: `${name}: ${tag}`, color, dash: DASHES[index % DASHES.length] };
      return { label: tag, color: categoryColor(index, theme.value) };
    };
    for (const { name, runs } of groups) {
      const answer = data?.groups.get(name);
      const look = lookOf(name, groupColors.value.get(name));
      if (!answer) continue;
      const line = groupLine(name, look.color, answer);
      const added = along === "step" ? marksOf(name).map(({ step, label }) => ({ x: step, label })) : [];
      const mayLeave = runs.some((run) => hasDiverged(run.name));
      const caption = captionOf(look.label, runs);
      drawn.groups.push({ ...line, ...look, caption, mayLeave, marks: [...(line.marks ?? []), ...added] });
    }
    for (const { name, earlier } of singles) {
      const [series, lower, upper] = [data?.runs, data?.lower, data?.upper].map((each) => each?.series.get(name));
      if (!series) continue;
      const look = lookOf(name, runColors.value.get(name));
      const bands = lower && upper && [bandBetween(lower, upper, along)];
      drawn.singles.push({ run: name, tag, ...look, series, isEarlier: earlier !== undefined });
      const lines = linesOf(name, series, { ...look, bands, along, smoothed, hasSpread, besideGroups }, marksOf(name));
      const own = jobDescriptions.value.get(name)?.label || name;
      const called = name === baselineRun.value ? `${own} (baseline)` : own;
      for (const line of lines) {
        const caption = line.label.startsWith(name) ? called + line.label.slice(name.length) : undefined;
        const captioned = { ...line, caption, mayLeave: hasDiverged(name) };
        if (earlier) earlierLines.push(captioned);
        else drawn.lines.push(captioned);
      }
    }
  }
  const lines = [...earlierLines, ...drawn.groups, ...drawn.lines];
  return {
    ...drawn,
    lines: plans.length === 1 && /loss/i.test(plans[0]?.tag ?? "") ? lettingGiantsLeave(lines) : lines,
  };
}

/** The parameters of a route made with the SDK's `answer_points`, for all that the chart draws. */
function pointsQuery(plans: readonly Plan[], query: Omit<Query, "tag"> & { center: string; band: string }): Parameters {
  const singles = new Set(plans.flatMap((plan) => plan.singles.map(({ id }) => id)));
  const groups = new Map<string, Set<number>>();
  for (const { name, runs } of plans.flatMap((plan) => plan.groups)) {
    const ids = runs.length > 1 ? (groups.get(name) ?? new Set<number>()) : singles;
    for (const { id } of runs) ids.add(id);
    if (runs.length > 1) groups.set(name, ids);
  }
  return {
    ...viewParameters({ ...query, tag: "" }),
    tag: plans.flatMap(({ tag, lower = [], upper = [] }) => [tag, lower, upper].flat()),
    runs: formatIdRanges([...singles]),
    name: [...groups.keys()],
    group: [...groups.values()].map((ids) => formatIdRanges([...ids])),
    center: query.center,
    band: query.band,
  };
}

export function useCurves(
  curves: readonly Curve[],
  view: { plugin: string; pixels: number; axis: Axis; range: Range | undefined; superseded: boolean },
) {
  const { pixels, ...rest } = view;
  const described = JSON.stringify(curves.map(({ tag, runs, lower, upper }) => [tag, runs, lower, upper]));
  const grouping = groupCenter.value === "runs" ? undefined : runGroups.value;
  const plans = useMemo(
    () =>
      curves.map((curve): Plan => {
        const ids = parseIdRanges(curve.runs);
        const runs = selectedAttempts.value.filter((run) => ids.has(run.id));
        // A margin has a band of its own.
        return { ...curve, ...splitRuns(runs, (curve.lower === undefined && grouping) || [], baselineRun.value) };
      }),
    [described, selectedAttempts.value, grouping, baselineRun.value],
  );
  const runs = useMemo(
    () => plans.flatMap((plan) => [plan.singles, ...plan.groups.map((group) => group.runs)]),
    [plans],
  );
  const revision = useMemo(() => runs.map(revisionOf).join(";"), [runs]);
  const count = plans.reduce((sum, { singles, groups }) => sum + singles.length + groups.length, 0);
  const query = {
    ...rest,
    width: binCount(pixels, count),
    logX: logX.value && view.axis !== "wall",
    smoothing: smoothing.value,
    center: groupCenter.value,
    band: groupBand.value,
  };

  const load = async (signal: AbortSignal, previous: { along: Axis; fetched: Fetched[] } | undefined) => {
    const one = async ({ tag, lower, upper, singles, groups }: Plan, held: Fetched | undefined): Promise<Fetched> => ({
      runs: await loadChart({ ...query, tag }, singles, signal, held?.runs),
      lower: lower ? await loadChart({ ...query, tag: lower }, singles, signal, held?.lower) : undefined,
      upper: upper ? await loadChart({ ...query, tag: upper }, singles, signal, held?.upper) : undefined,
      groups: await loadGroups({ ...query, tag }, groups, signal, held?.groups),
    });
    const fetched = await Promise.all(plans.map((plan, index) => one(plan, previous?.fetched[index])));
    return { along: view.axis, fetched };
  };
  const loaded = useLive(load, [query, curves.map(({ tag, lower, upper }) => [tag, lower, upper])], revision);

  // The inputs stay the same while runs grow in other tags, so that nothing is repainted for those.
  const { along = view.axis, fetched = [] } = loaded.state === "ready" ? loaded.value : {};
  const parts = fetched.flatMap(({ runs, lower, upper, groups }) => [
    runs.series,
    lower?.series,
    upper?.series,
    groups,
  ]);
  const sameParts = useSame(parts);
  const marks = marksFor(plans);
  const drawn = useMemo(
    () => draw(plans, fetched, along, marks),
    [
      JSON.stringify(marks),
      runs
        .flat()
        .flatMap(({ name, id }) => (hasDiverged(name) ? id : []))
        .join(),
      jobDescriptions.value,
      sameParts,
      along,
      described,
      grouping,
      selection.jobNames.value,
      server.catalog.value,
      runColors.value,
    ],
  );
  const hasAll = plans.every(
    ({ singles, groups }, index) =>
      singles.every((run) => fetched[index]?.runs.seen.has(run.id)) &&
      groups.every(({ name }) => fetched[index]?.groups.has(name)),
  );
  const settled = loaded.state === "failed" || (!isPending(loaded) && hasAll);
  return { loaded, drawn, along, settled, runs: runs.flat(), pointsQuery: () => pointsQuery(plans, query) };
}

/** The earlier array, for as long as the items are the same. */
function useSame<T>(items: readonly T[]): readonly T[] {
  const kept = useRef(items);
  if (items.length !== kept.current.length || items.some((item, index) => item !== kept.current[index])) {
    kept.current = items;
  }
  return kept.current;
}
