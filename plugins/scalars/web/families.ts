// Tags that differ by a number, such as grad_norm/layer_17, collapse into one card.

import { detail, type TagInfo } from "runboard";
import { runsOfAll } from "./shared-charts";

export interface Family extends TagInfo {
  prefix: string;
  suffix: string;
  /** By their numbers. */
  members: readonly TagInfo[];
}

export const isFamily = (info: TagInfo): info is Family => "prefix" in info;

export function withFamilies(tags: readonly TagInfo[]): TagInfo[] {
  const families = new Map<string, Family & { members: TagInfo[] }>();
  for (const info of tags) {
    const { family: tag, role } = info;
    if (tag === undefined) continue;
    const family = families.get(tag) ?? { tag, role, ...detail.endsOfFamily(tag, info.tag), runs: "", members: [] };
    families.set(tag, family);
    family.members.push(info);
  }
  for (const family of families.values()) {
    const numberOf = ({ tag }: TagInfo) => Number.parseInt(tag.slice(family.prefix.length), 10);
    family.members.sort((a, b) => numberOf(a) - numberOf(b));
    family.runs = runsOfAll(family.members);
  }
  return [...tags.filter(({ family }) => family === undefined), ...families.values()];
}
