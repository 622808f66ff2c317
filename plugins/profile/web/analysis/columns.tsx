// The columns that several tables have.

import { type Column, formatValue } from "runboard";
import { formatMicros } from "../format";
import { inTimeline, Link } from "../link";
import { Meter } from "./parts";

type Measure<Row> = (row: Row) => number | undefined;

/** Sums of doubles carry noise far below a trace's nanoseconds, which an exported table is better without. */
const tidy = (value: number | undefined) => (value === undefined ? undefined : Number(value.toPrecision(12)));

export function timeColumn<Row>(title: string, micros: Measure<Row>, hint?: string): Column<Row> {
  const cell = (row: Row) => {
    const time = micros(row);
    return time === undefined ? "–" : formatMicros(time);
  };
  return { title, hint, numeric: true, unit: "µs", width: widthOf(title), value: (row) => tidy(micros(row)), cell };
}

export function countColumn<Row>(title: string, count: Measure<Row>, hint?: string): Column<Row> {
  const cell = (row: Row) => formatValue(count(row) ?? 0, 3);
  return { title, hint, numeric: true, width: widthOf(title), value: (row) => tidy(count(row)), cell };
}

export function shareColumn<Row>(title: string, share: (row: Row) => number, hint?: string): Column<Row> {
  const cell = (row: Row) => <Meter share={share(row)} />;
  return { title, hint, numeric: true, unit: "%", width: 128, value: (row) => tidy(100 * share(row) || 0), cell };
}

/** Room for a heading and its arrow. */
const widthOf = (title: string) => Math.max(84, 36 + 7 * title.length);

export const sumOf = <Row,>(rows: readonly Row[], measure: (row: Row) => number) =>
  rows.reduce((sum, row) => sum + measure(row), 0);

/** A pattern in RE2's syntax for this name and no other. */
export const exactly = (name: string) => `^${name.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&")}$`;

/** Leads to an op's events. Where a trace has no ops, its rows are the names of events. */
export function OpLink({ name, category, isOp = true }: { name: string; category?: string; isOp?: boolean }) {
  return <Link to={inTimeline(isOp ? { op: name, category } : { search: exactly(name) })}>{name}</Link>;
}
