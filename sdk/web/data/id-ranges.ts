// Sets of run ids as routes write them: "0-57,59".

/** The ids in a text such as `0-57,59`. */
export function parseIdRanges(text: string): Set<number> {
  const ids = new Set<number>();
  for (const range of text ? text.split(",") : []) {
    const [first = 0, last = first] = range.split("-").map(Number);
    for (let id = first; id <= last; id++) ids.add(id);
  }
  return ids;
}

/** Ids, in any order, as a text such as `0-57,59`. */
export function formatIdRanges(ids: Iterable<number>): string {
  const ranges: { first: number; last: number }[] = [];
  for (const id of [...ids].sort((a, b) => a - b)) {
    const open = ranges.at(-1);
    if (open && id <= open.last + 1) open.last = id;
    else ranges.push({ first: id, last: id });
  }
  return ranges.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join();
}
