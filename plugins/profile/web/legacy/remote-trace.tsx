// The tool "trace_viewer@": the totals of the events that a TPU's master gives for a range of time.

import { type Column, type Parameters, type Setting, textSetting, useMemo } from "runboard";
import { formatMicros } from "../format";
import { type Fields, fieldsOf, numberOf, objectsIn, textOf } from "./json";
import { Rows, Section } from "./parts";

/** How many pixels wide the master takes the view to be. It leaves out events that would be narrower than one. */
const RESOLUTION = 8000;

const from = textSetting("profile.from_ms");
const to = textSetting("profile.to_ms");

interface Total {
  name: string;
  process: string;
  count: number;
  micros: number;
}

const COLUMNS: Column<Total>[] = [
  { title: "Event", value: (row) => row.name },
  { title: "Process", value: (row) => row.process },
  { title: "Count", numeric: true, value: (row) => row.count },
  { title: "Total", numeric: true, unit: "µs", value: (row) => row.micros, cell: (row) => formatMicros(row.micros) },
];

export function rangeQuery(): Parameters {
  return { resolution: RESOLUTION, start_time_ms: from.value || undefined, end_time_ms: to.value || undefined };
}

function Bound({ label, setting }: { label: string; setting: Setting<string> }) {
  return (
    <label class="rb-field">
      {label}
      <input
        class="rb-input"
        type="number"
        step="any"
        defaultValue={setting.value}
        key={setting.value}
        onChange={(event) => {
          setting.value = event.currentTarget.value;
        }}
      />
    </label>
  );
}

export function RangePicker() {
  return (
    <div class="legacy-range">
      <Bound label="From (ms)" setting={from} />
      <Bound label="To (ms)" setting={to} />
      <span class="rb-muted">The master leaves out very short events. Narrow the range to see them.</span>
    </div>
  );
}

function totalsOf(events: readonly Fields[]): Total[] {
  const names = events.filter(({ ph, name }) => ph === "M" && name === "process_name");
  const processes = new Map(names.map(({ pid, args }) => [textOf(pid), textOf(fieldsOf(args).name)]));
  const totals = new Map<string, Total>();
  for (const { ph, pid, name, dur } of events) {
    if (ph !== "X") continue;
    const key = JSON.stringify([pid, name]);
    const process = processes.get(textOf(pid)) ?? textOf(pid);
    const { count = 0, micros = 0 } = totals.get(key) ?? {};
    totals.set(key, { name: textOf(name), process, count: count + 1, micros: micros + numberOf(dur) });
  }
  return [...totals.values()].sort((a, b) => b.micros - a.micros);
}

export const isTrace = (json: unknown) => Array.isArray(fieldsOf(json).traceEvents);

export function RemoteTrace({ json }: { json: unknown }) {
  const totals = useMemo(() => totalsOf(objectsIn(fieldsOf(json).traceEvents)), [json]);
  return (
    <Section title="Events in the range">
      <Rows label="Events" rows={totals} columns={COLUMNS} />
    </Section>
  );
}
