// The hosts that are shown, on one clock, and their lanes.

import { around, padded, type Span, shifted } from "./time";
import type { Outline, Place, WireLane } from "./wire";

export interface Source {
  run: string;
  host: string;
  outline: Outline;
  /** Added to one of its times, it gives the page's. */
  offset: number;
  lanes: Map<number, Lane>;
  /** The first holds the lanes of no process, and stands for the host. */
  groups: Group[];
}

export interface Group {
  key: string;
  name: string;
  lanes: Lane[];
}

/** Here the key is unique on the page. */
export interface Lane extends WireLane {
  source: Source;
  groupKey: string;
  /** Its process, and with several hosts its host. */
  context: string;
}

export interface Scene {
  sources: Source[];
  /** How far the window can go. */
  bounds: Span;
  /** Where it is at first. */
  home: Span;
}

/** An event, and whose it is. */
export interface Located<P extends Place = Place> {
  source: Source;
  place: P;
}

export function spanOf({ source, place }: Located): Span {
  return shifted({ from: place.start, to: place.start + place.duration }, source.offset);
}

export function busySpanOf({ outline: { busy }, offset }: Source): Span {
  return shifted({ from: busy[0], to: busy[1] }, offset);
}

/** A time of the page as the source's routes take it. */
export function localTime({ offset, outline }: Source, time: number): number {
  return Math.min(Math.max(Math.round(time - offset), -1), outline.duration + 1);
}

export type Outlined = Pick<Source, "run" | "host" | "outline">;

function sourceOf(outlined: Outlined, offset: number, isAlone: boolean): Source {
  const { host, outline } = outlined;
  const source: Source = { ...outlined, offset, lanes: new Map(), groups: [] };
  const hostName = outline.rank === null ? host : `Rank ${outline.rank} · ${host}`;
  const addGroup = (key: string, name: string, context: string[], wired: WireLane[]) => {
    const lanes = wired.map((lane) => ({
      ...lane,
      key: `${key}/${lane.key}`,
      source,
      groupKey: key,
      context: (isAlone ? context : [...context, hostName]).join(" · "),
    }));
    for (const lane of lanes) source.lanes.set(lane.id, lane);
    source.groups.push({ key, name, lanes });
  };
  addGroup(host, hostName, [], outline.lanes);
  for (const { key, name, lanes } of outline.processes) addGroup(`${host}/${key}`, name, [name], lanes);
  return source;
}

/** Time counts from the begin of `main`. With `alignStarts`, all begin together, whatever their clocks say. */
export function sceneOf(all: readonly Outlined[], main: Outline, alignStarts: boolean): Scene {
  const offsetOf = ({ busy, origin }: Outline) =>
    alignStarts ? main.busy[0] - busy[0] : Number(BigInt(origin) - BigInt(main.origin));
  const sources = all.map((each) => sourceOf(each, offsetOf(each.outline), all.length === 1));
  return {
    sources,
    bounds: padded(around(sources.map(({ offset, outline }) => ({ from: offset, to: offset + outline.duration })))),
    home: padded(around(sources.map(busySpanOf))),
  };
}
