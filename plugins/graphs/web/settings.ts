// The tab's part of the address.

import { batch, choiceSetting, type GraphColoring, setting, textSetting } from "runboard";

export const run = textSetting("graphs.run");
/** Empty for the run's own graph. */
export const tag = textSetting("graphs.tag");
export const kind = choiceSetting("graphs.kind", ["op", "conceptual"]);
/** Which of the graphs that were written under one name, from 1. Empty for the last. */
export const entry = textSetting("graphs.entry");
export const stats = textSetting("graphs.stats");
/** The server's key for a local file, and the file's name. */
export const upload = textSetting("graphs.upload");
export const fileName = textSetting("graphs.file");

export const selected = textSetting("graphs.node");
export const search = textSetting("graphs.search");
export const coloring = choiceSetting<GraphColoring>("graphs.color", ["structure", "op", "device", "time", "memory"]);
/** One empty value says that everything is closed; no value, that the user has not chosen. */
export const opened = setting<ReadonlySet<string> | undefined>(
  "graphs.open",
  (ids) => (ids.length > 0 ? new Set(ids.filter(Boolean)) : undefined),
  (ids) => (ids ? (ids.size > 0 ? [...ids] : [""]) : []),
);

/** Turns to another graph, leaving behind what only meant something in this one. */
export function turnTo(next: {
  run?: string;
  tag?: string;
  kind?: typeof kind.value;
  entry?: string;
  upload?: string;
  fileName?: string;
}): void {
  batch(() => {
    run.value = next.run ?? "";
    tag.value = next.tag ?? "";
    kind.value = next.kind ?? "op";
    entry.value = next.entry ?? "";
    upload.value = next.upload ?? "";
    fileName.value = next.fileName ?? "";
    stats.value = "";
    selected.value = "";
    opened.value = undefined;
  });
}
