// The ranks of a job side by side, and which one the others wait for.

import { type Column, formatCount, formatInteger, Icon, Table, useMemo, View } from "runboard";
import { formatMicros } from "../format";
import { inProfile, Link } from "../link";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { countColumn, timeColumn } from "./columns";
import { Panel, Sheet } from "./parts";
import { Legend, type Split, SplitBar, splitColumns } from "./split";

interface Rank {
  host: string;
  rank: number | null;
  step_count: number;
  waited_us: number;
  caused_us: number;
  times_last: number;
  mean?: Split;
}

interface Job {
  /** How many ranks the job has, if its profile says. */
  world_size: number | null;
  matched: number;
  /** Its place among the rows. */
  straggler: number | null;
  /** Why there is none. */
  verdict: string;
  rows: Rank[];
  left_out: { host: string; reason: string }[];
}

const nameOf = ({ rank, host }: Rank) => (rank === null ? host : `Rank ${rank}`);

function RankLink({ run, rank }: { run: string; rank: Rank }) {
  return (
    <Link to={{ ...inProfile(run, rank.host), "profile.view": "overview" }} title={rank.host}>
      {nameOf(rank)}
    </Link>
  );
}

function columnsFor(run: string): Column<Rank>[] {
  return [
    { title: "Rank", value: nameOf, cell: (rank) => <RankLink run={run} rank={rank} /> },
    countColumn("Steps", (rank) => rank.step_count),
    timeColumn("Duration", (rank) => rank.mean?.duration_us, "Of the mean step, or without steps, of all its work."),
    ...splitColumns<Rank>((rank) => rank.mean),
    timeColumn("Waited", (rank) => rank.waited_us, "In all, for the last rank to join a collective."),
    timeColumn("Held up others", (rank) => rank.caused_us, "What each other rank waited for it, in all."),
    countColumn("Times last", (rank) => rank.times_last, "The collectives that it was the last to join."),
  ];
}

function Verdict({ run, job }: { run: string; job: Job }) {
  const late = job.rows[job.straggler ?? -1];
  return (
    <ul class="analysis-advice" aria-label="Verdict">
      <li data-tone={late && "warning"}>
        <Icon name={late ? "warning" : "info"} />
        {late ? (
          <p>
            <strong>
              <RankLink run={run} rank={late} /> is the straggler.
            </strong>{" "}
            It is the last to join {formatInteger(late.times_last)} of {formatCount(job.matched, "collective")}, and
            each other rank waits {formatMicros(late.caused_us)} for it.
          </p>
        ) : (
          <p>
            <strong>No straggler is named.</strong> {job.verdict}
          </p>
        )}
      </li>
      {job.world_size !== null && job.world_size > job.rows.length && (
        <li>
          <Icon name="info" />
          <p>
            <strong>
              This compares {formatInteger(job.rows.length)} of the job's {formatInteger(job.world_size)} ranks.
            </strong>{" "}
            The figures do not count waiting for the others. Put their profiles into the same folder to add them.
          </p>
        </li>
      )}
      {job.left_out.map(({ host, reason }) => (
        <li key={host} data-tone="warning">
          <Icon name="warning" />
          <p>
            <strong>{host} is left out.</strong> {reason}
          </p>
        </li>
      ))}
    </ul>
  );
}

function Comparison({ run, job }: { run: string; job: Job }) {
  const { rows, straggler } = job;
  const columns = useMemo(() => columnsFor(run), [run]);
  const longest = Math.max(...rows.map((rank) => rank.mean?.duration_us ?? 0));
  return (
    <Sheet>
      <Verdict run={run} job={job} />
      {longest > 0 && (
        <Panel title={rows.every((rank) => rank.step_count > 0) ? "Mean step" : "Time"} aside={<Legend />}>
          <ul class="analysis-list" data-bars="true">
            {rows.map((rank, index) => (
              <li key={rank.host}>
                <span class="rb-name">
                  <RankLink run={run} rank={rank} /> {index === straggler && <mark>straggler</mark>}
                </span>
                <span>{rank.mean && <SplitBar split={rank.mean} longest={longest} />}</span>
                <span class="rb-number">{rank.mean ? formatMicros(rank.mean.duration_us) : "–"}</span>
              </li>
            ))}
          </ul>
        </Panel>
      )}
      <Table label="Ranks" address="profile.ranks" rows={rows} columns={columns} maxRows={32} />
    </Sheet>
  );
}

export function Ranks({ run, host }: ViewProps) {
  return (
    <View of={useProfile<Job>("analysis/ranks", { run, host })}>{(job) => <Comparison run={run} job={job} />}</View>
  );
}
