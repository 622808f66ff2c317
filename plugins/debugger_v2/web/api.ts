// What the plugin's routes answer.

import { type Damage, getJson, type Health, type Parameters } from "runboard";

export type TimelineName = "graph" | "eager";

export const TIMELINES: Record<TimelineName, string> = { graph: "Graph traces", eager: "Eager executions" };

/** A step of a timeline: an eager execution, or the trace of one tensor in a graph. */
export interface Place {
  timeline: TimelineName;
  index: number;
}

export interface DumpInfo {
  run: string;
  folder: string;
  start_time: number;
  tensorflow_version: string;
  hosts: number;
}

export interface TimelineOverview {
  size: number;
  alerts: number;
  /** The alerts in each of some equal stretches. */
  buckets: number[];
}

export interface Overview extends Record<TimelineName, TimelineOverview> {
  id: number;
  version: number;
  mode: string;
  first_alert?: Place;
  loading: boolean;
  bytes: number;
  unread_bytes: number;
  damage: Damage[];
  damage_count: number;
}

/** As much of a tensor as the dump's mode records. */
export interface Reading extends Partial<Health> {
  finite?: boolean;
  dtype?: number;
  rank?: number;
  /** The last dimensions, if there are fewer than `rank`. */
  shape?: number[];
  /** The first few. */
  values?: (number | string)[];
}

export interface Row {
  index: number;
  type: string;
  name?: string;
  slot?: number;
  health: Reading;
}

export interface Rows {
  total: number;
  begin: number;
  rows: Row[];
}

export interface Tensor {
  name: string;
  /** Of the op that gave it. */
  type?: string;
  /** Of the step that gave it, on the same timeline. */
  index?: number;
  health?: Reading;
}

export interface Tensors {
  count: number;
  listed: Tensor[];
}

/** Parts are missing while their records are. */
export interface Frame {
  line?: number;
  function?: string;
  file?: number;
  path?: string;
}

export interface Step extends Place {
  type: string;
  name?: string;
  /** Whether the dump has the op's own record, which holds its type, inputs and stack. */
  recorded: boolean;
  wall_time: number;
  device: string;
  graphs: string[];
  /** Outermost first. */
  stack: Frame[];
  inputs: Tensors;
  outputs: Tensors;
  consumers?: Tensors;
  /** Other traces of the same tensor. */
  earlier?: number | null;
  later?: number | null;
  /** The graph traces of a function's call. */
  inside?: { begin: number; end: number; first_alert?: number };
}

/** A dump as the page has last seen it. */
export interface Dump {
  run: string;
  overview: Overview;
}

export function ask<T>(route: string, query: Parameters, signal?: AbortSignal): Promise<T> {
  return getJson<T>(`data/plugin/debugger-v2/${route}`, query, signal);
}
