// What a table does to its rows: filter, sort, and write as CSV.

import type { ComponentChildren } from "preact";
import { sortByName } from "../names";
import { compilePattern } from "../state/pattern";

export type CellValue = string | number | undefined;

export interface Column<Row> {
  /** Unique in its table. It also names the column in the address and in CSV. */
  title: string;
  /** What stands above it, if the title would be too long there. */
  heading?: string;
  /** What is sorted, filtered and exported. */
  value(row: Row): CellValue;
  /** What is shown. By default that is the value. */
  cell?(row: Row): ComponentChildren;
  /** Numbers are set to the right, and sort the largest first. */
  numeric?: boolean;
  /** For numbers of which less is better. */
  smallestFirst?: boolean;
  /** Rows with a higher penalty come later, whichever way this column is sorted. */
  penalty?(row: Row): number;
  /** Of `value`, for the CSV's heading. */
  unit?: string;
  /** In CSS pixels. Columns of text without one share what is left. */
  width?: number;
  /** How far it may shrink from `width`, before the table scrolls sideways. */
  minWidth?: number;
  /** Explains the column, on hover. */
  hint?: string;
}

/** The rows in which some text matches a regular expression. */
export function filterRows<Row>(rows: readonly Row[], columns: readonly Column<Row>[], pattern: string) {
  if (!pattern) return rows;
  const { matches } = compilePattern(pattern);
  const texts = columns.filter((column) => !column.numeric);
  return rows.filter((row) => texts.some((column) => matches(String(column.value(row) ?? ""))));
}

/** Rows without a value come last in either direction. */
export function sortRows<Row>(rows: readonly Row[], column: Column<Row>, descending: boolean): Row[] {
  const isBlank = (row: Row) => column.value(row) === undefined || Number.isNaN(column.value(row));
  const sorted = rows.filter((row) => !isBlank(row));
  if (column.numeric) {
    sorted.sort((a, b) => (Number(column.value(a)) - Number(column.value(b))) * (descending ? -1 : 1));
    sorted.sort((a, b) => (column.penalty?.(a) ?? 0) - (column.penalty?.(b) ?? 0));
    return sorted.concat(rows.filter(isBlank));
  }
  const byName = sortByName(sorted, (row) => String(column.value(row)));
  return (descending ? byName.reverse() : byName).concat(rows.filter(isBlank));
}

/** Moves each row whose parent is among them to right below that. Siblings keep their order. */
export function nestRows<Row>(rows: readonly Row[], parentOf: (row: Row) => Row | undefined): Row[] {
  const families = new Map(rows.map((row) => [row, [row]]));
  for (const row of rows) {
    const parent = parentOf(row);
    const family = parent === undefined ? undefined : families.get(parent);
    family?.push(row);
    if (family) families.delete(row);
  }
  return [...families.values()].flat();
}

function csvCell(value: CellValue): string {
  if (typeof value !== "string") return String(value ?? "");
  // A spreadsheet would run these as formulas, quoted or not.
  const inert = /^(\s*[=+\-@]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${inert.replaceAll('"', '""')}"`;
}

export function csvOf<Row>(rows: readonly Row[], columns: readonly Column<Row>[]): string {
  const headings = columns.map(({ title, unit }) => (unit ? `${title} (${unit})` : title));
  const lines = [headings, ...rows.map((row) => columns.map((column) => column.value(row)))];
  return lines.map((cells) => `${cells.map(csvCell).join()}\r\n`).join("");
}
