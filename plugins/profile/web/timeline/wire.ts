// What the timeline's routes answer. Times are nanoseconds since the begin of that host's trace.

export interface WireLane {
  id: number;
  type: "track" | "steps" | "counter" | "memory";
  /** Unique in its process. */
  key: string;
  name: string;
  rows: number;
  count: number;
  low?: number;
  high?: number;
}

export interface Outline {
  /** The trace's begin on the clock that hosts share. It is text because a double cannot hold it. */
  origin: string;
  rank: number | null;
  duration: number;
  /** The trace without its outliers. */
  busy: [number, number];
  /** How many events start in each equal part of `busy`. */
  activity: number[];
  /** Those of no process. */
  lanes: WireLane[];
  processes: { key: string; name: string; lanes: WireLane[] }[];
}

export type FlowEnd = [time: number, lane: number, row: number];

export interface WireWindow {
  lanes: { id: number; first_row: number; rows: number[][] }[];
  names: string[];
  flows: [FlowEnd, FlowEnd][];
  too_many_flows: boolean;
}

export interface Place {
  id: number;
  name: string;
  lane: number;
  row: number;
  start: number;
  duration: number;
}

export interface FlowEnds {
  ends: Place[];
  count: number;
}

export interface EventDetails extends Place {
  long_name: string;
  category: string;
  self: number;
  hlo?: { module: string; instruction: string };
  parent?: Place;
  /** The first directly below it. */
  child?: Place;
  /** Its neighbours in its row. */
  previous?: Place;
  next?: Place;
  /** All events of its name, itself among them. */
  same_name: { count: number; total: number; longest: Place };
  flows_in: FlowEnds;
  flows_out: FlowEnds;
  args: Record<string, unknown>;
}

export interface WireMatches {
  count: number;
  before: number;
  after: number;
  first?: Place;
  previous?: Place;
  next?: Place;
  last?: Place;
}

export interface Total {
  name: string;
  count: number;
  total: number;
  self: number;
}

export interface WireTotals {
  count: number;
  omitted_names: number;
  rows: Total[];
}

/** One event, or a run of events that are each narrower than a pixel. */
export interface Piece {
  start: number;
  end: number;
  event: number;
  count: number;
  name: string;
  isLit: boolean;
}

/** A counter's samples in one pixel. */
export interface Sample {
  time: number;
  low: number;
  high: number;
  last: number;
}

/** `offset` is added to all times. */
export function decodePieces(row: readonly number[], names: readonly string[], offset: number): Piece[] {
  const pieces: Piece[] = [];
  for (let at = 0, end = offset; at < row.length; at += 6) {
    const [gap = 0, duration = 0, event = 0, count = 0, name = 0, lit] = row.slice(at, at + 6);
    const start = end + gap;
    end = start + duration;
    pieces.push({ start, end, event, count, name: names[name] ?? "", isLit: lit === 1 });
  }
  return pieces;
}

export function decodeSamples(row: readonly number[], offset: number): Sample[] {
  const samples: Sample[] = [];
  for (let at = 0, time = offset; at < row.length; at += 4) {
    const [gap = 0, low = 0, high = 0, last = 0] = row.slice(at, at + 4).map(Number);
    time += gap;
    samples.push({ time, low, high, last });
  }
  return samples;
}
