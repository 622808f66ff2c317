// The pod viewer: one step on every core of a TPU pod, and what the cores sent each other.

import { type Column, formatInteger, textSetting, useMemo } from "runboard";
import { formatMicros } from "../format";
import { type Fields, fieldsOf, numberOf, objectsIn, textOf } from "./json";
import { colorOf, Facts, Legend, Rows, Section, SheetView } from "./parts";
import { sheetsOf } from "./sheets";

const chosenStep = textSetting("profile.pod_step");

const PARTS = {
  highFlopsComputeUs: "High-FLOPS compute",
  lowFlopsComputeUs: "Other compute",
  hostInfeedDurationUs: "Infeed",
  hostOutfeedDurationUs: "Outfeed",
  allReduceComputeDurationUs: "All-reduce compute",
  allReduceSyncDurationUs: "All-reduce sync",
  sendDurationUs: "Send",
  recvDurationUs: "Receive",
  crsDurationUs: "Cross-replica sum",
};

interface Core {
  name: string;
  total: number;
  bottleneck: string;
  /** In the order of PARTS. */
  parts: number[];
}

const stepsOf = (json: unknown) => objectsIn(fieldsOf(fieldsOf(json).podStatsSequence).podStatsMap);

export const isPodViewer = (json: unknown) => stepsOf(json).length > 0;

function coreOf(stats: Fields): Core {
  const total = numberOf(stats.totalDurationUs);
  const parts = Object.keys(PARTS).map((key) => numberOf(stats[key]));
  // The file does not give the other compute: it is what is left.
  parts[1] ||= Math.max(
    0,
    parts.reduce((rest, part) => rest - part, total),
  );
  return {
    name: `${textOf(stats.hostName)} chip ${numberOf(stats.chipId)} core ${numberOf(stats.nodeId)}`,
    total,
    bottleneck: textOf(stats.bottleneck),
    parts,
  };
}

function Cores({ step }: { step: Fields }) {
  const cores = useMemo(() => objectsIn(Object.values(fieldsOf(step.podStatsPerCore))).map(coreOf), [step]);
  const slowest = cores.reduce<Core | undefined>(
    (worst, core) => (worst && worst.total >= core.total ? worst : core),
    undefined,
  );
  if (!slowest) return null;
  const parts = Object.values(PARTS)
    .map((label, index) => ({ label, color: colorOf(index), of: (core: Core) => core.parts[index] ?? 0 }))
    .filter((part) => cores.some((core) => part.of(core) > 0));
  const bar = (core: Core) => (
    <span class="legacy-stack">
      {parts.map(({ label, color, of }) => (
        <span key={label} title={label} style={{ background: color, width: `${(100 * of(core)) / slowest.total}%` }} />
      ))}
    </span>
  );
  const time = (title: string, of: (core: Core) => number): Column<Core> => ({
    title,
    numeric: true,
    unit: "µs",
    width: Math.max(80, 30 + 6.5 * title.length),
    value: of,
    cell: (core) => formatMicros(of(core)),
  });
  const columns: Column<Core>[] = [
    { title: "Core", width: 190, value: (core) => core.name },
    { title: "Breakdown", value: () => undefined, cell: bar },
    time("Step", (core) => core.total),
    ...parts.map(({ label, of }) => time(label, of)),
    { title: "Bottleneck", width: 130, value: (core) => core.bottleneck || undefined },
  ];
  return (
    <>
      <Facts
        large
        of={[
          ["Cores", formatInteger(cores.length)],
          ["Slowest", slowest.name],
          ["Its step", formatMicros(slowest.total)],
        ]}
      />
      <Section title="Step by core">
        <Legend of={parts} />
        <Rows label="Cores" rows={cores} columns={columns} />
      </Section>
    </>
  );
}

export function PodViewer({ json }: { json: unknown }) {
  const steps = stepsOf(json);
  const numbers = steps.map((one) => String(numberOf(one.stepNum)));
  const place = Math.max(numbers.indexOf(chosenStep.value), 0);
  const step = steps[place] ?? {};
  const sheets = useMemo(
    () =>
      sheetsOf({
        "All-reduces": step.allReduceOpDb,
        channels: step.channelDb,
        ...fieldsOf(fieldsOf(json).runEnvironment),
      }),
    [step],
  );
  return (
    <>
      <label class="rb-field">
        Step
        <select
          class="rb-input"
          value={numbers[place]}
          onChange={(event) => {
            chosenStep.value = event.currentTarget.value;
          }}
        >
          {numbers.map((number) => (
            <option key={number}>{number}</option>
          ))}
        </select>
      </label>
      <Cores step={step} />
      {sheets.map((sheet) => (
        <SheetView key={sheet.title} sheet={sheet} />
      ))}
    </>
  );
}
