// Whether the steps wait for data, and on which iterator.

import { type Column, Empty, Table, useMemo, View } from "runboard";
import { formatMicros, formatShare } from "../format";
import { inTimeline, Link } from "../link";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { countColumn, exactly, shareColumn, sumOf, timeColumn } from "./columns";
import { Figure, Figures, Omitted, Sheet } from "./parts";

interface Stage {
  name: string;
  op?: string;
  category?: string;
  count: number;
  total_us: number;
  longest_us: number;
  waited_us: number;
  background_us: number;
}

interface Pipeline {
  waited_us: number;
  step_count: number;
  /** What input took from the steps. */
  cost?: { duration_us: number; loading_us: number; copying_us?: number };
  omitted: number;
  rows: Stage[];
}

function StageLink({ name, op, category }: Stage) {
  return <Link to={inTimeline(op ? { op, category } : { search: exactly(name) })}>{name}</Link>;
}

function columnsFor(stages: readonly Stage[]): Column<Stage>[] {
  const all = sumOf(stages, (stage) => stage.waited_us);
  return [
    { title: "Iterator", value: (stage) => stage.name, cell: (stage) => <StageLink {...stage} /> },
    countColumn("Calls", (stage) => stage.count),
    timeColumn("Longest", (stage) => stage.longest_us),
    timeColumn("Total", (stage) => stage.total_us, "With the iterators inside it."),
    timeColumn("Background", (stage) => stage.background_us, "Self time on other threads, while training goes on."),
    timeColumn("Wait", (stage) => stage.waited_us, "Self time while the trainer asks for a batch."),
    shareColumn("Share of wait", (stage) => stage.waited_us / all),
  ];
}

function Costs({ pipeline: { cost, waited_us, step_count } }: { pipeline: Pipeline }) {
  const whole = step_count > 0 ? "step time" : "the time";
  const color = "var(--input)";
  return (
    <Figures>
      <Figure label="Asking for batches" value={formatMicros(waited_us)}>
        on the host, in the whole trace
      </Figure>
      {cost && (
        <Figure label="Lost to waiting" color={color} value={formatShare(cost.loading_us / cost.duration_us)}>
          of {whole}: {formatMicros(cost.loading_us)}
        </Figure>
      )}
      {cost?.copying_us !== undefined && (
        <Figure label="Lost to copies" color={color} value={formatShare(cost.copying_us / cost.duration_us)}>
          of {whole}: {formatMicros(cost.copying_us)}
        </Figure>
      )}
    </Figures>
  );
}

function NoIterators() {
  return (
    <Empty title="This profile has no iterators">
      <p>PyTorch's DataLoader and tf.data record theirs. Waiting for any other loader counts as idle time.</p>
    </Empty>
  );
}

function Stages({ pipeline }: { pipeline: Pipeline }) {
  const { rows, cost, omitted } = pipeline;
  const columns = useMemo(() => columnsFor(rows), [rows]);
  if (rows.length === 0 && !cost?.loading_us && !cost?.copying_us) return <NoIterators />;
  return (
    <Sheet>
      <Costs pipeline={pipeline} />
      {rows.length > 0 ? (
        <Table label="Iterators" address="profile.input" initialSort="-Wait" rows={rows} columns={columns} />
      ) : (
        <NoIterators />
      )}
      <Omitted count={omitted} />
    </Sheet>
  );
}

export function InputPipeline({ run, host }: ViewProps) {
  const loaded = useProfile<Pipeline>("analysis/input", { run, host });
  return <View of={loaded}>{(pipeline) => <Stages pipeline={pipeline} />}</View>;
}
