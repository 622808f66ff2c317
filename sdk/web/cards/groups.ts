// Sorting tags into the groups a dashboard shows.

import { sortByName } from "../names";

export interface Group<T> {
  /** The tags' first path part with its slash; a word without one for the groups that are not a prefix. */
  key: string;
  title: string;
  members: readonly T[];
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
export function groupTags<T extends { tag: string }>(tags: readonly T[]): Group<T>[] {
  const ranked = sortByName(tags, (item) => item.tag).map((item) => ({ item, rank: rankOf(item.tag) }));
  ranked.sort((a, b) => a.rank - b.rank);
  const groups = new Map<string, T[]>();
  for (const { item } of ranked) {
    const slash = item.tag.indexOf("/", 1);
    const key = slash < 0 ? UNGROUPED : item.tag.slice(0, slash + 1);
    const members = groups.get(key);
    if (members) members.push(item);
    else groups.set(key, [item]);
  }
  return [...groups].map(([key, members]) => ({
    key,
    title: key === UNGROUPED ? "Ungrouped" : key.slice(0, -1),
    members,
  }));
}
