// Which headings and lanes are shown, from top to bottom, and where they are on screen.

import type { Group, Lane, Scene, Source } from "./scene";

export const TIME_AXIS_HEIGHT = 24;
export const ROW_HEIGHT = 18;
export const LANE_PADDING = 3;
const HEADING_HEIGHT = 26;
const COUNTER_HEIGHT = 40;
/** Pinned lanes that take more of the screen than this scroll with the rest, which could not be seen otherwise. */
const MOST_FIXED = 0.6;

interface Extent {
  key: string;
  top: number;
  height: number;
  isCollapsed: boolean;
}

export interface Heading extends Extent {
  type: "host" | "process";
  group: Group;
}

export interface LaneBand extends Extent {
  type: "lane";
  lane: Lane;
  rows: number;
  isPinned: boolean;
}

export type Band = Heading | LaneBand;

export interface Arrangement {
  bands: Band[];
  ofLane: Map<Lane, LaneBand>;
  pinnedEnd: number;
  height: number;
}

export interface Choices {
  pinned: ReadonlySet<string>;
  collapsed: ReadonlySet<string>;
  /** Lanes are then one row high, except those in `collapsed`. */
  isFlat: boolean;
  passes(lane: Lane): boolean;
}

export const isCounter = ({ type }: Lane) => type === "counter" || type === "memory";

export function arrange({ sources }: Scene, { pinned, collapsed, isFlat, passes }: Choices): Arrangement {
  const bands: Band[] = [];
  const ofLane = new Map<Lane, LaneBand>();
  let top = TIME_AXIS_HEIGHT;

  const addLane = (lane: Lane) => {
    const { key } = lane;
    const isCollapsed = collapsed.has(key) !== isFlat;
    const rows = isCollapsed ? 1 : lane.rows;
    const height = isCounter(lane) ? COUNTER_HEIGHT : rows * ROW_HEIGHT + 2 * LANE_PADDING;
    const band: LaneBand = { type: "lane", key, top, height, isCollapsed, lane, rows, isPinned: pinned.has(key) };
    bands.push(band);
    ofLane.set(lane, band);
    top += height;
  };
  /** Returns whether it is open. */
  const addHeading = (type: Heading["type"], group: Group) => {
    const isCollapsed = collapsed.has(group.key);
    bands.push({ type, key: group.key, top, height: HEADING_HEIGHT, isCollapsed, group });
    top += HEADING_HEIGHT;
    return !isCollapsed;
  };
  const shownOf = ({ lanes }: Group) => lanes.filter((lane) => !pinned.has(lane.key) && passes(lane));
  const addSource = ({ groups: [own, ...processes] }: Source) => {
    if (!own || (sources.length > 1 && !addHeading("host", own))) return;
    shownOf(own).forEach(addLane);
    for (const process of processes) {
      const lanes = shownOf(process);
      if (lanes.length > 0 && addHeading("process", process)) lanes.forEach(addLane);
    }
  };

  const byKey = new Map(sources.flatMap(({ lanes }) => [...lanes.values()].map((lane) => [lane.key, lane])));
  [...pinned].flatMap((key) => byKey.get(key) ?? []).forEach(addLane);
  const pinnedEnd = top;
  sources.forEach(addSource);
  return { bands, ofLane, pinnedEnd, height: top };
}

/** The bands from one edge of an area to the other, or all if an edge is not shown. */
export function bandsBetween({ bands }: Arrangement, edges: readonly string[]): Band[] {
  const places = edges.map((key) => bands.findIndex((band) => band.key === key));
  return places.length === 0 || places.includes(-1) ? bands : bands.slice(Math.min(...places), Math.max(...places) + 1);
}

/** An arrangement, as scrolled. Its y is from the top of the canvas. */
export class Viewport {
  /** What is above this does not scroll. */
  readonly fixedEnd: number;

  constructor(
    readonly arrangement: Arrangement,
    readonly scrollTop: number,
    readonly height: number,
  ) {
    this.fixedEnd = arrangement.pinnedEnd <= height * MOST_FIXED ? arrangement.pinnedEnd : TIME_AXIS_HEIGHT;
  }

  isFixed(band: Band): boolean {
    return band.top < this.fixedEnd;
  }

  yOf(band: Band): number {
    return this.isFixed(band) ? band.top : band.top - this.scrollTop;
  }

  /** The top of a row, or of the one that stands for it in a collapsed lane. */
  yOfRow(band: LaneBand, row: number): number {
    return this.yOf(band) + LANE_PADDING + Math.min(row, band.rows - 1) * ROW_HEIGHT;
  }

  /** Those on screen, or within `margin` of it. */
  bands(margin = 0): Band[] {
    return this.arrangement.bands.filter((band) => {
      const y = this.yOf(band);
      return this.isFixed(band) || (y + band.height > this.fixedEnd - margin && y < this.height + margin);
    });
  }

  /** The rows of a band that are on screen, or within `margin` of it. */
  rows(band: LaneBand, margin = 0): { first: number; end: number } {
    const y = this.yOfRow(band, 0);
    const first = Math.min(Math.max(Math.floor((-margin - y) / ROW_HEIGHT), 0), band.rows - 1);
    return { first, end: Math.max(Math.min(Math.ceil((this.height + margin - y) / ROW_HEIGHT), band.rows), first) };
  }

  bandAt(y: number): Band | undefined {
    const top = y < this.fixedEnd ? y : y + this.scrollTop;
    return this.arrangement.bands.find((band) => top >= band.top && top < band.top + band.height);
  }
}
