// Fetches one chart's series, and after that only what has changed.

import type { Range } from "../chart/line";
import { formatIdRanges } from "../data/id-ranges";
import { getBytes } from "../data/requests";
import type { Run } from "../state/changes";
import { type Axis, axisTag } from "./settings";
import { applyUpdate, decodeUpdates, type Series } from "./wire";

/** Everything but the runs that decides what the server answers. Cursors hold within one query. */
export interface Query {
  plugin: string;
  tag: string;
  width: number;
  axis: Axis;
  range: Range | undefined;
  logX: boolean;
  smoothing: number;
  superseded: boolean;
}

export interface ChartData {
  /** By run name. */
  series: ReadonlyMap<string, Series>;
  /** What each run was at when it was last asked about, by run id. */
  seen: ReadonlyMap<number, { version: number; cursor: string | undefined }>;
}

const MAX_BATCH_RUNS = 250;
/** Proxies commonly refuse a request line of 8 kB. */
export const MAX_BATCH_CHARACTERS = 5000;
/** Up to so many runs are drawn to the pixel. More share their detail, though every extreme is still there. */
const FULL_DETAIL_RUNS = 12;
const WIDTH = { min: 32, max: 8192 };

/** How many bins to ask for. It is a power of two, so that most resizes and ticks need no new request. */
export function binCount(pixels: number, runCount: number): number {
  const wanted = pixels * Math.min(1, FULL_DETAIL_RUNS / runCount);
  const round = runCount > FULL_DETAIL_RUNS ? Math.round : Math.ceil;
  return Math.min(2 ** round(Math.log2(Math.max(wanted, WIDTH.min))), WIDTH.max);
}

interface Batch {
  runs: Run[];
  cursors: string[];
  characters: number;
}

function inBatches(runs: readonly Run[], seen: ChartData["seen"]): Batch[] {
  const batches: Batch[] = [];
  for (const run of runs) {
    let batch = batches.at(-1);
    if (!batch || batch.runs.length >= MAX_BATCH_RUNS || batch.characters >= MAX_BATCH_CHARACTERS) {
      batch = { runs: [], cursors: [], characters: 0 };
      batches.push(batch);
    }
    const cursor = seen.get(run.id)?.cursor;
    batch.runs.push(run);
    if (cursor) batch.cursors.push(`${run.id}:${cursor}`);
    batch.characters += `${run.id},${run.id}:${cursor ?? ""},`.length;
  }
  return batches;
}

/** The parameters that the routes for runs and for groups share. */
export function viewParameters(query: Omit<Query, "plugin" | "superseded">) {
  const xTag = axisTag(query.axis);
  return {
    tag: query.tag,
    width: query.width,
    axis: xTag === undefined ? query.axis : "tag",
    x_tag: xTag,
    log_x: query.logX ? 1 : undefined,
    from: query.range?.min,
    to: query.range?.max,
    smoothing: query.smoothing || undefined,
  };
}

async function fetchBatch(query: Query, { runs, cursors }: Batch, signal: AbortSignal) {
  const parameters = {
    ...viewParameters(query),
    runs: formatIdRanges(runs.map((run) => run.id)),
    superseded: query.superseded ? 1 : undefined,
    cursors: cursors.join() || undefined,
  };
  const body = await getBytes(`data/plugin/${query.plugin}/chart`, parameters, signal);
  return decodeUpdates(body, query.smoothing > 0, parameters.axis === "tag" || parameters.axis === "order");
}

/** Brings `previous` up to date for `runs`. Its `series` stay the same map if none of them changed. */
export async function loadChart(
  query: Query,
  runs: readonly Run[],
  signal: AbortSignal,
  previous: ChartData = { series: new Map(), seen: new Map() },
): Promise<ChartData> {
  const outdated = runs.filter((run) => previous.seen.get(run.id)?.version !== run.version);
  const answers = await Promise.all(
    inBatches(outdated, previous.seen).map((batch) => fetchBatch(query, batch, signal)),
  );
  const updates = new Map(answers.flat().map((update) => [update.run, update]));

  const series = new Map(previous.series);
  const seen = new Map(previous.seen);
  let changed = false;
  for (const { id, name, version } of outdated) {
    const update = updates.get(id);
    const held = series.get(name);
    const next = update && applyUpdate(held, update);
    if (next) series.set(name, next);
    else series.delete(name);
    seen.set(id, { version, cursor: update?.cursor });
    changed ||= next !== held;
  }
  return { series: changed ? series : previous.series, seen };
}
