// Tags that differ by a number, such as grad_norm/layer_17, fold into one card.

import type { TagInfo } from "runboard";

const LEAST_MEMBERS = 4;
/** A whole number. Not a part of one such as 0.75, and not the k of recall@k or top_k, which are results of their own. */
const NUMBER = /(?<!\d|\d\.|@|top[_-]?)\d{1,15}(?!\d|\.\d)/gi;

export interface Family extends TagInfo {
  prefix: string;
  suffix: string;
  members: readonly TagInfo[];
}

export const isFamily = (info: TagInfo): info is Family => "prefix" in info;

/** A tag with several numbers joins its largest family. `runsOfAll` joins the runs of some tags. */
export function withFamilies(tags: readonly TagInfo[], runsOfAll: (some: readonly TagInfo[]) => string): TagInfo[] {
  const candidates = new Map<string, Family & { members: TagInfo[] }>();
  for (const info of tags) {
    for (const { index, 0: digits } of "curves" in info ? [] : info.tag.matchAll(NUMBER)) {
      const [prefix, suffix] = [info.tag.slice(0, index), info.tag.slice(index + digits.length)];
      const tag = `${prefix}*${suffix}`;
      const family = candidates.get(tag) ?? { tag, prefix, suffix, runs: "", members: [], isMinor: info.isMinor };
      candidates.set(tag, family);
      family.members.push(info);
    }
  }
  const folded = new Set<TagInfo>();
  const families: Family[] = [];
  for (const family of [...candidates.values()].sort((a, b) => b.members.length - a.members.length)) {
    if (family.members.length < LEAST_MEMBERS || family.members.some((info) => folded.has(info))) continue;
    for (const info of family.members) folded.add(info);
    const numberOf = ({ tag }: TagInfo) => Number.parseInt(tag.slice(family.prefix.length), 10);
    family.members.sort((a, b) => numberOf(a) - numberOf(b));
    families.push({ ...family, runs: runsOfAll(family.members) });
  }
  return [...tags.filter((info) => !folded.has(info)), ...families];
}
