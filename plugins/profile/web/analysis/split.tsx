// The four parts of a step's time.

import type { Column } from "runboard";
import { formatMicros, formatShare } from "../format";
import { timeColumn } from "./columns";
import { Key } from "./parts";

export interface Split {
  duration_us: number;
  compute_us: number;
  communication_us: number;
  input_us: number;
  idle_us: number;
}

export interface Step extends Split {
  name: string;
  window: readonly [number, number];
}

export const PARTS = [
  { key: "compute_us", title: "Compute", color: "var(--compute)", hint: "An op or a kernel was running." },
  {
    key: "communication_us",
    title: "Communication",
    color: "var(--communication)",
    hint: "Collectives and transfers between devices, with no compute beside them.",
  },
  {
    key: "input_us",
    title: "Input",
    color: "var(--input)",
    hint: "Waiting for a batch or copying it to the accelerator, with nothing else to do.",
  },
  { key: "idle_us", title: "Idle", color: "var(--idle)", hint: "None of the others." },
] as const;

function describeSplit(split: Split): string {
  const words = PARTS.map(
    ({ key, title }) => `${title}: ${formatMicros(split[key])} (${formatShare(split[key] / split.duration_us)})`,
  );
  return words.join("\n");
}

/** The parts, each as long as its share of the box around them. */
export function Segments({ split }: { split: Split }) {
  return PARTS.map(({ key, color }) => (
    <i key={key} style={{ flexGrow: (100 * split[key]) / split.duration_us || 0, background: color }} />
  ));
}

/** `longest` is the duration that would fill the row. */
export function SplitBar({ split, longest = split.duration_us }: { split: Split; longest?: number }) {
  const words = describeSplit(split);
  const width = `${(100 * split.duration_us) / longest || 0}%`;
  return (
    <span class="analysis-split" role="img" aria-label={words} title={words} style={{ width }}>
      <Segments split={split} />
    </span>
  );
}

export function Legend() {
  return (
    <p class="analysis-legend">
      {PARTS.map(({ title, color, hint }) => (
        <span key={title} title={hint}>
          <Key color={color} />
          {title}
        </span>
      ))}
    </p>
  );
}

export function splitColumns<Row>(splitOf: (row: Row) => Split | undefined): Column<Row>[] {
  return PARTS.map(({ key, title, hint }) => timeColumn(title, (row) => splitOf(row)?.[key], hint));
}
