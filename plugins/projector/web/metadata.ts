// The table of labels that may come with an embedding.

import { findRows } from "./rows";

export interface Field {
  name: string;
  /** One for each point. */
  values: readonly string[];
  /** How often each value occurs. */
  counts: ReadonlyMap<string, number>;
}

export interface Metadata {
  fields: readonly Field[];
  /** Why there are no fields. Labels that may belong to other points are not shown. */
  mismatch?: string;
}

function mismatchOf(lines: number, points: number): string {
  const cure =
    lines > points
      ? "A label may have a line break in it, or a single column a heading. Write one line for each point."
      : "Write one line for each point, also for padding and unknown tokens.";
  return `No labels are shown, since the metadata has ${lines} ${lines === 1 ? "line" : "lines"} for ${points} points. ${cure}`;
}

export function parseMetadata(text: string, points: number): Metadata {
  const lines = text.split("\n").slice(0, -1);
  const table = findRows(lines, points);
  if (!table) return { fields: [], mismatch: mismatchOf(lines.length, points) };
  const width = (table.headings ?? table.rows[0])?.length ?? 0;
  const fields = Array.from({ length: width }, (_, column): Field => {
    const values = table.rows.map((row) => row[column] ?? "");
    const counts = new Map<string, number>();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    return { name: table.headings?.[column] || (width > 1 ? `Column ${column + 1}` : "Label"), values, counts };
  });
  return { fields };
}
