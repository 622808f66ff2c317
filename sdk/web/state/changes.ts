// What `data/changes` answers, and how an answer updates the list of runs.

import { parseIdRanges } from "../data/id-ranges";
import { formatBytes, formatInteger } from "../format";
import { sortByName } from "../names";

/** What could not be read, and was skipped: a stretch of a file, or with no `length`, such a thing as a database's row. */
export interface Damage {
  file: string;
  offset: number;
  length: number;
  reason: string;
}

export function describeDamage({ file, offset, length, reason }: Damage): string {
  const place = length > 0 ? `${formatBytes(length)} at offset ${formatInteger(offset)}: ` : "";
  return `${file}: ${place}${reason}`;
}

/** A run or a job as the server last described it. Times are seconds since the epoch. */
export interface Run {
  /** What routes call it. Unlike the name, it lasts only as long as the server's process. */
  id: number;
  name: string;
  /** Moves whenever the run's data does. */
  version: number;
  start_time: number;
  last_time: number;
  /** When this page last saw `last_time` advance, by its own clock. The job's clock may be behind. */
  grew_at?: number;
  damage_count: number;
  /** The first few of `damage_count`. */
  damage: readonly Damage[];
  /** Only for a job that joins runs: their ids, as ranges. */
  parts?: string;
  /** All its attempts, the latest last. Absent while it has only one. */
  attempts?: readonly Pick<Run, "id" | "name" | "version" | "start_time" | "last_time">[];
  /** Set where this stands for an earlier attempt of a run. Attempts are counted from 1. */
  earlier?: { run: string; number: number };
}

/** The run, which stands for its latest attempt, and then its earlier ones, the newest first. */
export function attemptsOf(run: Run): Run[] {
  const earlier = (run.attempts ?? []).slice(0, -1).map(
    (attempt, index): Run => ({
      ...attempt,
      damage_count: 0,
      damage: [],
      earlier: { run: run.name, number: index + 1 },
    }),
  );
  return [run, ...earlier.reverse()];
}

/** How far the server has read. The totals may grow. */
export interface Progress {
  bytes_done: number;
  bytes_total: number;
  files_done: number;
  files_total: number;
}

/** Something the server cannot read or load, in a full sentence. */
export interface Problem {
  kind: "waiting" | "unreadable" | "skipped" | "plugin" | "failing";
  path: string;
  message: string;
}

export interface Changes {
  instance: string;
  version: number;
  catalog: number;
  plugins: string;
  run_ids: string;
  runs: readonly Run[];
  job_ids: string;
  /** Those that join runs. The other jobs are among `runs`. */
  jobs: readonly Run[];
  loading: Progress | null;
  problems: readonly Problem[];
}

/**
 * The runs after `changes`, by name. Returns `known` itself if nothing about them changed. With `now`, it notes which
 * have grown.
 */
export function mergeRuns(
  known: readonly Run[],
  changes: Pick<Changes, "run_ids" | "runs">,
  now?: number,
): readonly Run[] {
  const existing = parseIdRanges(changes.run_ids);
  const kept = known.filter((run) => existing.has(run.id));
  if (changes.runs.length === 0 && kept.length === known.length) return known;
  const byId = new Map(kept.map((run) => [run.id, run]));
  for (const run of changes.runs) {
    const before = byId.get(run.id);
    const hasGrown = before !== undefined && before.last_time > 0 && run.last_time > before.last_time;
    const grewAt = (hasGrown ? now : undefined) ?? before?.grew_at;
    byId.set(run.id, grewAt === undefined ? run : { ...run, grew_at: grewAt });
  }
  return sortByName(byId.values(), (run) => run.name);
}
