// The view, as the address holds it.

import { batch, flagSetting, navigate, setting, textSetting } from "runboard";
import type { Overview, Place } from "./api";

export const run = textSetting("debugger-v2.run");
export const filter = textSetting("debugger-v2.filter");
export const alertsOnly = flagSetting("debugger-v2.alerts");
export const allFrames = flagSetting("debugger-v2.libraries");

const place = setting<Place | undefined>(
  "debugger-v2.at",
  ([text]) => {
    const [, timeline, index] = /^(graph|eager):(\d{1,9})$/.exec(text ?? "") ?? [];
    return timeline === "graph" || timeline === "eager" ? { timeline, index: Number(index) } : undefined;
  },
  (chosen) => (chosen ? [`${chosen.timeline}:${chosen.index}`] : []),
);

/** A position in the stack, from the outermost frame. */
export const frame = setting<number | undefined>(
  "debugger-v2.frame",
  ([text]) => (text && /^\d+$/.test(text) ? Number(text) : undefined),
  (position) => (position === undefined ? [] : [String(position)]),
);

/** Until the user goes somewhere, the page stays on the first alert, which may be yet to come. */
export function currentPlace(overview: Overview): Place {
  return place.value ?? overview.first_alert ?? { timeline: overview.graph.size > 0 ? "graph" : "eager", index: 0 };
}

/** A move by a row, or along a strip. There are too many of those for Back to retrace. */
export function moveTo(next: Place): void {
  batch(() => {
    place.value = next;
    frame.value = undefined;
  });
}

/** A jump, from which Back returns. */
export function goTo({ timeline, index }: Place): void {
  navigate({ "debugger-v2.at": `${timeline}:${index}`, "debugger-v2.frame": undefined });
}

export function turnToRun(name: string): void {
  navigate({ "debugger-v2.run": name || undefined, "debugger-v2.at": undefined, "debugger-v2.frame": undefined });
}

/** Which steps the list shows, as a query. */
export function listQuery(): { filter?: string; alerts?: number } {
  return { filter: filter.value || undefined, alerts: alertsOnly.value ? 1 : undefined };
}
