// The HLO view's part of the address.

import { choiceSetting, type GraphColoring, setting, textSetting } from "runboard";

export const module = textSetting("profile.module");
export const instruction = textSetting("profile.instruction");
export const radius = choiceSetting("profile.radius", ["2", "1", "3", "5", "all"]);
export const coloring = choiceSetting<GraphColoring>("profile.hlo_color", ["time", "structure", "op"]);
export const search = textSetting("profile.hlo_search");
export const filter = textSetting("profile.hlo_filter");

/**
 * What is selected and open in one graph; at first, its centre. The graph's name is stored before the ids, and they
 * count only there, so a link to another instruction need not know of them.
 */
export function explorationOf(graph: string, centre: string) {
  return {
    selected: setting<string>(
      "profile.hlo_node",
      ([owner, id = ""]) => (owner === graph ? id : centre),
      (id) => (id === centre ? [] : [graph, id]),
    ),
    opened: setting<ReadonlySet<string> | undefined>(
      "profile.hlo_open",
      ([owner, ...ids]) => (owner === graph ? new Set(ids) : undefined),
      (ids) => (ids ? [graph, ...ids] : []),
    ),
  };
}
