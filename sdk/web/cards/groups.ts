// Sorting tags into the groups a dashboard shows.

import { sortByName } from "../names";
import type { TagInfo } from "./tag-info";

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

type Sortable = Pick<TagInfo, "tag" | "group" | "role" | "is_held_out">;

/** What people open a dashboard to see comes first; what they look up now and then comes last. */
function rankOf({ tag, role, is_held_out }: Sortable): number {
  if (role === "loss") return 0;
  if (role === "minor") return 3;
  return role || is_held_out || tag.startsWith("train") ? 1 : 2;
}

/** Groups tags by what precedes their first slash. Losses lead, among the groups and within each. */
export function groupTags<T extends Sortable>(tags: readonly T[]): Group<T>[] {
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
  for (const item of sortByName(rest, ({ tag }) => tag).sort((a, b) => rankOf(a) - rankOf(b))) {
    const slash = item.tag.indexOf("/", 1);
    if (item.role === "minor") add("minor", "Timings and counters", item);
    else if (slash < 0) add(UNGROUPED, "Ungrouped", item);
    else add(item.tag.slice(0, slash + 1), item.tag.slice(0, slash), item);
  }
  return [...groups.values()];
}
