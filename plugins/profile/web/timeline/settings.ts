// The timeline's keys in the address. Times count from the begin of the trace that the tab shows.

import {
  type AddressChanges,
  batch,
  computed,
  flagSetting,
  numberSetting,
  setSetting,
  setting,
  textSetting,
} from "runboard";
import { formatSpan, parseSpan, type Span } from "./time";

export const visible = setting<Span | undefined>(
  "profile.window",
  ([text]) => parseSpan(text),
  (span) => (span ? [formatSpan(span)] : []),
);

export const selectedEvent = setting<{ id: number; host: string } | undefined>(
  "profile.event",
  ([text = ""]) => {
    const [, id, host = ""] = /^(\d+):(.*)$/s.exec(text) ?? [];
    return id ? { id: Number(id), host } : undefined;
  },
  (event) => (event ? [`${event.id}:${event.host}`] : []),
);

export interface Area {
  span: Span;
  /** The keys of its first and last lane. With none, it has all that are shown. */
  edges: readonly string[];
}

export const selectedArea = setting<Area | undefined>(
  "profile.area",
  ([text, ...edges]) => {
    const span = parseSpan(text);
    return span && { span, edges };
  },
  (area) => (area ? [formatSpan(area.span), ...area.edges] : []),
);

/** An event or an area, or with neither, nothing. */
export function select({ event, area }: { event?: typeof selectedEvent.value; area?: Area }): void {
  batch(() => {
    selectedEvent.value = event;
    selectedArea.value = area;
  });
}

export const search = textSetting("profile.search");
export const op = textSetting("profile.op");
export const opCategory = textSetting("profile.op_category");
export const kernel = textSetting("profile.kernel");

/** Lights the events of one name, and no others. */
export function lighting(name: string): AddressChanges {
  const search = `^${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`;
  return { "profile.search": search, "profile.op": undefined, "profile.kernel": undefined };
}

/** What is to be lit, as the routes take it. */
export const query = computed(() => {
  if (!(search.value || op.value || kernel.value)) return undefined;
  return { search: search.value, op: op.value, op_category: opCategory.value, kernel: kernel.value };
});
export type Query = typeof query.value;

export const laneFilter = textSetting("profile.tracks");
export const labelsWidth = numberSetting("profile.names", { initial: 240, min: 100, max: 700 });
export const pinned = setSetting("profile.pin");
/** The keys of hosts, processes and lanes. */
export const collapsed = setSetting("profile.collapse");
/** Lanes are then one row high, and a lane's key in `collapsed` opens it. */
export const flat = flagSetting("profile.flat");
export const otherHosts = setSetting("profile.with");
export const alignStarts = flagSetting("profile.align");
export const hideFlows = flagSetting("profile.no_flows");
