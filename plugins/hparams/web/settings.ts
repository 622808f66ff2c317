// The run table and the grouping, as the address keeps them.

import { choiceSetting, flagSetting, setSetting, setting, textSetting } from "runboard";

export const tableIsOpen = flagSetting("table");
export const tableView = choiceSetting("table.view", ["runs", "groups"]);
export const condition = textSetting("table.where");
export const onlyDiffering = flagSetting("table.differing");
/** Such as `min:val/loss`. Undefined leaves the choice to the page. */
export const chosenMetrics = setting<readonly string[] | undefined>(
  "table.metric",
  (texts) => (texts.length > 0 ? texts.filter((text) => /^(last|min|max):/.test(text)) : undefined),
  (metrics) => (metrics?.length === 0 ? [""] : (metrics ?? [])),
);

export const groupBy = setSetting("group.by");
export const groupPattern = textSetting("group.pattern");

/** The parameters of the route `groups`, if the runs are grouped. */
export function grouping(): { pattern: string } | { by: string[] } | undefined {
  if (groupPattern.value) return { pattern: groupPattern.value };
  return groupBy.value.size > 0 ? { by: [...groupBy.value] } : undefined;
}
