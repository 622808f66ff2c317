// Sets of run ids as routes write them: "0-57,59".

function rangesIn(text: string): { first: number; last: number }[] {
  return (text ? text.split(",") : []).map((range) => {
    const [first = 0, last = first] = range.split("-").map(Number);
    return { first, last };
  });
}

/** The ids in a text such as `0-57,59`. */
export function parseIdRanges(text: string): Set<number> {
  const ids = new Set<number>();
  for (const { first, last } of rangesIn(text)) {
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

/** A test of whether a text of ranges holds any of `ids`. It remembers, since thousands of tags share one text. */
export function overlapsWith(ids: readonly number[]): (text: string) => boolean {
  const answers = new Map<string, boolean>();
  return (text) => {
    const answer =
      answers.get(text) ?? rangesIn(text).some(({ first, last }) => ids.some((id) => id >= first && id <= last));
    answers.set(text, answer);
    return answer;
  };
}
