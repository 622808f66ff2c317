// The table of labels that may come with an embedding.

export interface Field {
  name: string;
  /** One for each point. */
  values: readonly string[];
  /** How often each value occurs. */
  counts: ReadonlyMap<string, number>;
}

export interface Metadata {
  fields: readonly Field[];
  /** Set if it does not have a line for each point. */
  mismatch?: string;
}

/**
 * By convention, only a file of several columns has headings. Where the count of lines shows that a file is the other
 * way about, that wins, or every label would belong to the wrong point.
 */
export function parseMetadata(text: string, points: number): Metadata {
  const rows = text
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split("\t"));
  const width = rows[0]?.length ?? 0;
  const hasHeadings = width > 1 ? rows.length !== points : rows.length === points + 1;
  const headings = hasHeadings ? rows.shift() : undefined;
  const fields = Array.from({ length: width }, (_, column): Field => {
    const cellOf = (row: string[] | undefined) => (width > 1 ? row?.[column] : row?.join("\t")) ?? "";
    const values = Array.from({ length: points }, (_, point) => cellOf(rows[point]));
    const counts = new Map<string, number>();
    for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
    return { name: headings?.[column] || (width > 1 ? `Column ${column + 1}` : "Label"), values, counts };
  });
  if (rows.length === points) return { fields };
  return { fields, mismatch: `The metadata has ${rows.length} rows for ${points} points, so labels may be off.` };
}
