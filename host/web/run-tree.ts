// The rows of the run list: jobs, under the folders that hold several.

import type { Run } from "runboard";

interface Place {
  /** Unique among the rows. */
  key: string;
  depth: number;
  /** The part of its path that tells it from its neighbours, and what follows that. */
  name: string;
  rest: string;
}

export type TreeRow = Place & ({ run: Run; isNested: boolean } | { folder: string; members: readonly Run[] });

interface Entry {
  /** A job and its earlier attempts, or an earlier attempt whose job is not listed. */
  runs: Run[];
  parts: readonly string[];
}

type Shorten = (siblings: readonly string[]) => readonly string[];

function entriesOf(listed: readonly Run[]): Entry[] {
  const entries: Entry[] = [];
  for (const run of listed) {
    const last = entries.at(-1);
    if (run.earlier && last?.runs[0]?.name === run.earlier.run) last.runs.push(run);
    else entries.push({ runs: [run], parts: run.name.split("/") });
  }
  return entries;
}

/** The index of the first folder from `from` on that they do not all lie in. */
function endOfShared(entries: readonly Entry[], from: number): number {
  let end = from;
  while (entries.every(({ parts }) => parts.length > end + 1 && parts[end] === entries[0]?.parts[end])) end++;
  return end;
}

/** `listed` are in order. The rows inside a `collapsed` folder are left out. */
export function treeRows(listed: readonly Run[], collapsed: ReadonlySet<string>, shorten: Shorten): TreeRow[] {
  const rowsBelow = (entries: readonly Entry[], at: number, depth: number): TreeRow[] => {
    const children = new Map<string, Entry[]>();
    for (const entry of entries) {
      const key = `${entry.parts[at]}${entry.parts.length > at + 1 ? "/" : ""}`;
      if (!children.has(key)) children.set(key, []);
      children.get(key)?.push(entry);
    }
    const names = shorten([...children.keys()].map((key) => key.replace(/\/$/, "")));
    return [...children.values()].flatMap((inside, index): TreeRow[] => {
      const { runs = [], parts = [] } = inside[0] ?? {};
      const end = inside.length > 1 ? endOfShared(inside, at) : parts.length;
      const rest = parts
        .slice(at + 1, end)
        .map((part) => `/${part}`)
        .join("");
      const place = { depth, name: names[index] ?? "", rest };
      if (inside.length === 1)
        return runs.map((run, number) => ({ ...place, key: run.name, run, isNested: number > 0 }));
      const folder = parts.slice(0, end).join("/");
      const row = { ...place, key: `${folder}/`, folder, members: inside.flatMap((entry) => entry.runs) };
      return collapsed.has(folder) ? [row] : [row, ...rowsBelow(inside, end, depth + 1)];
    });
  };
  return rowsBelow(entriesOf(listed), 0, 0);
}
