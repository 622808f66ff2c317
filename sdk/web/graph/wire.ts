// What a graph's routes answer, and how to ask them.

import { getJson, type Parameters } from "../data/requests";

/** Where a graph comes from: `route` has the viewer's routes under it, and `query` goes with every request. */
export interface GraphSource {
  route: string;
  query: Parameters;
}

export const ROOT = "";
export const MIXED_DEVICES = -2;

export interface Summary {
  node_count: number;
  notes: string[];
  devices: string[];
  has_time: boolean;
  has_memory: boolean;
  /** The groups that are open at first. */
  open: string[];
}

export interface Item {
  id: string;
  label: string;
  kind: "op" | "call" | "scope" | "fold" | "range" | "constants";
  op: string;
  opens: boolean;
  /** How many ops are inside. */
  size: number;
  repeats: number;
  /** Equal for items that are built alike. */
  structure: number;
  /** An index into the summary's devices, or negative. */
  device: number;
  aside: boolean;
  /** How many tucked constants feed it. */
  constants: number;
  /** How many edges arrive from outside its level, and how many leave it. */
  enters: number;
  leaves: number;
  missing: boolean;
  micros: number;
  bytes: number;
}

export interface Edge {
  from: number;
  to: number;
  count: number;
  control: boolean;
  shape: string;
}

/** What one group holds directly. */
export interface Level {
  id: string;
  items: Item[];
  edges: Edge[];
}

export interface Neighbor {
  id: string;
  name: string;
  shape: string;
  control: boolean;
}

export interface Details {
  id: string;
  name: string;
  kind: Item["kind"];
  op: string;
  device: string;
  size: number;
  micros: number;
  bytes: number;
  ancestors: string[];
  attributes: { name: string; value: string }[];
  shapes: string[];
  inputs: Neighbor[];
  outputs: Neighbor[];
  input_count: number;
  output_count: number;
}

/** The answer to a search or a trace. `lit` names the drawn items that are, or hold, what was found. */
export interface Found {
  count: number;
  lit: string[];
  matches?: { id: string; name: string; op: string }[];
}

export function ask<T>(source: GraphSource, path: string, parameters: Parameters, signal: AbortSignal): Promise<T> {
  return getJson<T>(`${source.route}/${path}`, { ...source.query, ...parameters }, signal);
}
