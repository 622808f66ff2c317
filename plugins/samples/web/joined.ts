// The tables of several runs as one.

/** Its first row has the headings. */
export interface RunTable {
  run: string;
  rows: readonly (readonly string[])[];
}

export interface Joined {
  /** A column without a run is the same in all. */
  columns: { title: string; run?: string }[];
  rows: { cells: string[]; run?: string }[];
}

/** Of the rows of the shorter table. */
const LEAST_SHARE_IN_COMMON = 0.5;

const titlesOf = (tables: readonly RunTable[]) => [...new Set(tables.flatMap(distinctTitles))];

function distinctTitles({ rows: [headings = []] }: RunTable): string[] {
  return headings.map((title, index) => (headings.indexOf(title) === index ? title : `${title} (${index + 1})`));
}

function recordsOf(table: RunTable): Map<string, string>[] {
  const titles = distinctTitles(table);
  return table.rows.slice(1).map((row) => new Map(titles.map((title, index) => [title, row[index] ?? ""])));
}

/** Each run's rows below the last one's. */
export function stacked(tables: readonly RunTable[]): Joined {
  const titles = titlesOf(tables);
  return {
    columns: titles.map((title) => ({ title })),
    rows: tables.flatMap((table) =>
      recordsOf(table).map((record) => ({ run: table.run, cells: titles.map((title) => record.get(title) ?? "") })),
    ),
  };
}

/** Of the columns of words that the runs mostly have in common, the one with the most different ones: their prompts. */
function keyOf(titles: readonly string[], all: readonly Map<string, string>[][]): string | undefined {
  const candidates = titles.flatMap((title) => {
    const [first = new Set<string>(), ...others] = all.map(
      (records) => new Set(records.map((record) => record.get(title) ?? "")),
    );
    const inCommon = (other: Set<string>) => [...other].filter((text) => first.has(text)).length;
    const isShared = others.every(
      (other) => inCommon(other) >= LEAST_SHARE_IN_COMMON * Math.min(first.size, other.size),
    );
    const hasWords = [...first].some((text) => Number.isNaN(Number(text)));
    return hasWords && isShared ? { title, count: Math.min(...others.map(inCommon)) } : [];
  });
  return candidates.sort((a, b) => b.count - a.count)[0]?.title;
}

/** Rows with the same key share a row. Without a key, those at the same place do. */
export function sideBySide(tables: readonly RunTable[]): Joined {
  const titles = titlesOf(tables);
  const all = tables.map(recordsOf);
  const key = keyOf(titles, all);
  const matches = new Map<string, (Map<string, string> | undefined)[]>();
  for (const [index, records] of all.entries()) {
    const seen = new Map<string, number>();
    for (const record of records) {
      const text = key === undefined ? "" : (record.get(key) ?? "");
      seen.set(text, (seen.get(text) ?? 0) + 1);
      const place = `${seen.get(text)} ${text}`;
      const match = matches.get(place) ?? tables.map(() => undefined);
      match[index] = record;
      matches.set(place, match);
    }
  }
  const rows = [...matches.values()];
  const textsOf = (match: (typeof rows)[number], title: string) =>
    match.flatMap((record) => (record ? [record.get(title) ?? ""] : []));
  const shared = titles.filter((title) => rows.every((match) => new Set(textsOf(match, title)).size === 1));
  const own = titles.filter((title) => !shared.includes(title));
  return {
    columns: [
      ...shared.map((title) => ({ title })),
      ...tables.flatMap(({ run }) => own.map((title) => ({ title, run }))),
    ],
    rows: rows.map((match) => ({
      cells: [
        ...shared.map((title) => textsOf(match, title)[0] ?? ""),
        ...match.flatMap((record) => own.map((title) => record?.get(title) ?? "")),
      ],
    })),
  };
}

export const isNumber = (text: string) => text.trim() !== "" && !Number.isNaN(Number(text));

/** Numbers go by size and before words, and blanks come last either way. */
export function sortedBy(rows: Joined["rows"], column: number, descending: boolean): Joined["rows"] {
  const rankOf = (text: string) => (isNumber(text) ? 0 : text === "" ? 2 : 1);
  return [...rows].sort((first, second) => {
    const [a, b] = [first.cells[column] ?? "", second.cells[column] ?? ""];
    return rankOf(a) - rankOf(b) || (descending ? -1 : 1) * (isNumber(a) ? Number(a) - Number(b) : a.localeCompare(b));
  });
}
