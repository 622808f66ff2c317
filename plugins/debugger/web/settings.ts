// The tab's part of the address.

import { batch, choiceSetting, type GraphColoring, setSetting, setting, textSetting } from "runboard";

export const filter = textSetting("debugger.filter");
export const tableFilter = textSetting("debugger.tensors");
export const device = textSetting("debugger.device");
/** The node that the tree, the graph, the values and the source all show. */
export const node = textSetting("debugger.node");
/** Which of that node's outputs. */
export const slot = textSetting("debugger.slot");

export const pane = choiceSetting("debugger.pane", ["graph", "values", "source", "runs"]);
/** A run key as JSON, or empty to follow the program. */
export const runKey = textSetting("debugger.key");
export const scopes = setSetting("debugger.scope");
/** The watch keys whose cards stay. */
export const pinned = setSetting("debugger.pin");
export const order = choiceSetting("debugger.order", ["newest", "first", "unhealthy"]);
export const file = textSetting("debugger.file");
export const line = textSetting("debugger.line");

export const graph = {
  search: textSetting("debugger.search"),
  coloring: choiceSetting<GraphColoring>("debugger.color", ["structure", "op", "device"]),
  /** One empty value says that everything is closed; no value, that the user has not chosen. */
  opened: setting<ReadonlySet<string> | undefined>(
    "debugger.open",
    (ids) => (ids.length > 0 ? new Set(ids.filter(Boolean)) : undefined),
    (ids) => (ids ? (ids.size > 0 ? [...ids] : [""]) : []),
  ),
};

/** A card's own settings. Each is empty while the tensor's shape decides. */
export const cardSettings = (watchKey: string) => ({
  slicing: textSetting(`debugger.slicing.${watchKey}`),
  time: textSetting(`debugger.time.${watchKey}`),
  kind: textSetting(`debugger.as.${watchKey}`),
});

export const pillRun = textSetting("debugger.run");
/** Which start of the program, from 1. Empty follows the latest. */
export const program = textSetting("debugger.program");
export const step = textSetting("debugger.step");
/** The steps that a pill's history is zoomed to. */
export const steps = setting<{ min: number; max: number } | undefined>(
  "debugger.steps",
  (values) => {
    const [min = 0, max = 0] = values.map(Number).filter(Number.isInteger);
    return min < max ? { min, max } : undefined;
  },
  (range) => (range ? [`${range.min}`, `${range.max}`] : []),
);

/** Turns every view to a node, leaving behind what only meant something for the last one. */
export function select(next: { node_name: string; output_slot?: number; device_name?: string }): void {
  batch(() => {
    node.value = next.node_name;
    slot.value = next.output_slot ? `${next.output_slot}` : "";
    if (next.device_name !== undefined) device.value = next.device_name;
    file.value = "";
    line.value = "";
  });
}
