// Sorting tags into the groups a dashboard shows.

import { sortByName } from "../names";

export interface Group<T> {
  /** The tags' first path part with its slash; a word without one for the groups that are not a prefix. */
  key: string;
  title: string;
  members: readonly T[];
  /** It shares no row with another group. */
  standsAlone?: boolean;
  /** So many have the first row to themselves, and keep their size whatever is added after them. */
  firstRow?: number;
}

/** What tells a card from the others, in the address and to a screen reader. */
export function cardKey({ tag, run }: { tag: string; run?: string }): string {
  return run === undefined ? tag : `${tag} in ${run}`;
}

const UNGROUPED = "ungrouped";

/** What people open a dashboard to see comes first; what they look up now and then comes last. */
const INTEREST = [/loss/i, /accuracy|acc(?![a-z])|reward|return|score|perplexity|ppl|error|^(train|val|eval|test)/i];

function rankOf(tag: string): number {
  const rank = INTEREST.findIndex((pattern) => pattern.test(tag));
  return rank < 0 ? INTEREST.length : rank;
}

/** Groups tags by what precedes their first slash. Losses lead, among the groups and within each. */
export function groupTags<T extends { tag: string; group?: string; isMinor?: boolean }>(
  tags: readonly T[],
): Group<T>[] {
  const groups = new Map<string, Group<T> & { members: T[] }>();
  const add = (key: string, title: string, item: T) => {
    const group = groups.get(key) ?? { key, title, members: [] };
    groups.set(key, group);
    group.members.push(item);
  };
  for (const item of tags) {
    if (item.group !== undefined) add(`${item.group}:`, item.group, item);
  }
  const rest = tags.filter((item) => item.group === undefined);
  const ranked = sortByName(rest, (item) => item.tag).map((item) => ({ item, rank: rankOf(item.tag) }));
  for (const { item } of ranked.sort(
    (a, b) => Number(!!a.item.isMinor) - Number(!!b.item.isMinor) || a.rank - b.rank,
  )) {
    const slash = item.tag.indexOf("/", 1);
    if (item.isMinor) add("minor", "Timings and counters", item);
    else if (slash < 0) add(UNGROUPED, "Ungrouped", item);
    else add(item.tag.slice(0, slash + 1), item.tag.slice(0, slash), item);
  }
  return [...groups.values()];
}
