// An allocator's use over time, its peak, and its largest allocations.

import {
  Chart,
  type Column,
  Empty,
  formatBytes,
  formatInteger,
  HowToLog,
  type Line,
  type Range,
  setting,
  Table,
  textSetting,
  theme,
  useMemo,
  View,
} from "runboard";
import { formatMicros } from "../format";
import { inTimeline, Link } from "../link";
import { Picker } from "../picker";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { timeColumn } from "./columns";
import { Figure, Figures, Key, Panel, Sheet } from "./parts";

interface Change {
  time_us: number;
  bytes: number;
  in_use: number;
  /** The op during which it happened, if there was one. */
  op?: string;
  category?: string;
  window?: readonly [number, number];
}

interface Allocator {
  device: string;
  change_count: number;
  /** Negative if the allocator does not say. */
  most_reserved: number;
  last_in_use: number;
  peak: Change;
  largest: Change[];
  time_us: number[];
  in_use: number[];
  reserved: number[];
}

const chosen = textSetting("profile.allocator");
/** In milliseconds, as the chart's axis is. */
const zoom = setting<Range | undefined>(
  "profile.memory_zoom",
  ([text = ""]) => {
    const [min = Number.NaN, max = Number.NaN] = text.split(",").map(Number);
    return Number.isFinite(max - min) && min < max ? { min, max } : undefined;
  },
  (range) => (range ? [`${range.min},${range.max}`] : []),
);

const MICROS_AROUND_A_CHANGE = 100;
const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

function ChangeLink({ op, category, time_us, window }: Change) {
  const around = window ?? [time_us - MICROS_AROUND_A_CHANGE, time_us + MICROS_AROUND_A_CHANGE];
  return <Link to={inTimeline({ op, category, window: around })}>{op ?? "no op"}</Link>;
}

function bytesColumn(title: string, bytes: (change: Change) => number): Column<Change> {
  return { title, numeric: true, unit: "B", width: 120, value: bytes, cell: (change) => formatBytes(bytes(change)) };
}

const COLUMNS: Column<Change>[] = [
  { title: "During", value: (change) => change.op, cell: (change) => <ChangeLink {...change} /> },
  timeColumn("At", (change) => change.time_us),
  bytesColumn("Size", (change) => change.bytes),
  bytesColumn("In use after", (change) => change.in_use),
];

/** Use holds until the next change, so each sample is two points: a corner of the stairs, and itself. */
function stairs(times: readonly number[], bytes: readonly number[], unit: number) {
  const sampleAt = (row: number) => Math.ceil(row / 2);
  const levelAt = (row: number) => bytes[Math.floor(row / 2)] ?? 0;
  const length = Math.max(2 * times.length - 1, 0);
  return {
    x: Float64Array.from({ length }, (_, row) => (times[sampleAt(row)] ?? 0) / 1000),
    y: Float64Array.from({ length }, (_, row) => Math.max(levelAt(row), 0) / unit),
    cells: (row: number) => [formatBytes(Math.max(levelAt(row), 0)), formatMicros(times[sampleAt(row)] ?? 0)],
  };
}

function linesOf({ time_us, in_use, reserved, peak, most_reserved }: Allocator, unit: number): Line[] {
  const colorOf = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name);
  const marks = [{ x: peak.time_us / 1000, label: `Peak: ${formatBytes(peak.in_use)}` }];
  const used = { label: "In use", color: colorOf("--accent"), marks, ...stairs(time_us, in_use, unit) };
  if (most_reserved <= 0) return [used];
  return [{ label: "Reserved", color: colorOf("--muted"), dashed: true, ...stairs(time_us, reserved, unit) }, used];
}

function UseOverTime({ allocator }: { allocator: Allocator }) {
  const most = Math.max(allocator.peak.in_use, allocator.most_reserved, 1);
  const power = Math.min(Math.floor(Math.log10(most) / 3), BYTE_UNITS.length - 1);
  const lines = useMemo(() => linesOf(allocator, 1000 ** power), [allocator, theme.value]);
  const legend = (
    <p class="analysis-legend">
      {lines.map(({ label, color }) => (
        <span key={label}>
          <Key color={color} />
          {label}
        </span>
      ))}
      <span>{BYTE_UNITS[power]} by ms. Drag to zoom.</span>
    </p>
  );
  return (
    <Panel title="Use over time" aside={legend}>
      <div class="analysis-chart">
        <Chart
          label={`Memory of ${allocator.device}`}
          lines={lines}
          xKind="number"
          xName="Time (ms)"
          columns={["Bytes", "At"]}
          zoom={{ x: zoom.value }}
          onZoom={({ x }) => {
            zoom.value = x;
          }}
        />
      </div>
    </Panel>
  );
}

function Allocators({ all }: { all: readonly Allocator[] }) {
  const allocator = all.find(({ device }) => device === chosen.value) ?? all[0];
  if (!allocator) {
    return (
      <Empty title="This profile has no memory events">
        <p>TensorFlow and JAX record them for a GPU's or TPU's allocator. PyTorch does when it is asked to.</p>
        <HowToLog examples={{ PyTorch: "torch.profiler.profile(profile_memory=True)" }} />
      </Empty>
    );
  }
  const { device, peak, most_reserved, last_in_use, change_count, largest } = allocator;
  const pick = (name: string) => {
    chosen.value = name;
  };
  return (
    <Sheet>
      <Picker label="Allocator" names={all.map((each) => each.device)} value={device} onPick={pick} />
      <Figures>
        <Figure label="Peak" value={formatBytes(peak.in_use)}>
          at {formatMicros(peak.time_us)}, in <ChangeLink {...peak} />
        </Figure>
        {most_reserved > 0 && (
          <Figure label="Most reserved" value={formatBytes(most_reserved)}>
            held by the allocator
          </Figure>
        )}
        <Figure label="In use at the end" value={formatBytes(last_in_use)} />
        <Figure label="Allocations and releases" value={formatInteger(change_count)} />
      </Figures>
      <UseOverTime allocator={allocator} />
      <Panel title="Largest allocations">
        <Table label="Allocations" address="profile.memory" rows={largest} columns={COLUMNS} maxRows={20} plain />
      </Panel>
    </Sheet>
  );
}

export function Memory({ run, host }: ViewProps) {
  const window = zoom.value && { from: 1000 * zoom.value.min, to: 1000 * zoom.value.max };
  const loaded = useProfile<{ allocators: Allocator[] }>("analysis/memory", { run, host, ...window });
  return <View of={loaded}>{({ allocators }) => <Allocators all={allocators} />}</View>;
}
