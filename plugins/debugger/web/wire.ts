// What the plugin's routes answer.

import { getBytes, getJson, type Health, type Parameters } from "runboard";

export const ROUTE = "data/plugin/debugger";

/** A number, or one of "NaN", "Infinity" and "-Infinity". */
export type Real = number | string;

/** TensorFlow's numeric summary. `countsOf` names its items. */
export type Pill = readonly Real[];

/** A run's feeds, fetches and targets, each joined by commas. */
export type RunKey = readonly [string, string, string];

export interface TensorName {
  device_name: string;
  node_name: string;
  output_slot: number;
}

export interface Gate {
  node_name: string;
  output_slot: number;
  debug_op: string;
  state: "break" | "watch";
}

export type Stop = { pos: number; run_key: RunKey } & (
  | { kind: "run" }
  | ({ kind: "breakpoint" | "watch"; watch_key: string } & TensorName)
);

export interface Session {
  message_count: number;
  waiting: number;
  stop: Stop | null;
  run_key: RunKey | null;
  runs: { run_key: RunKey; devices: string[]; count: number }[];
  gates: Gate[];
  continuing: { description: string; runs_left: number | null } | null;
  outcome: { text: string; watch_key: string | null } | null;
  gate_version?: number;
  graph_version: number;
  source_version: number;
  tensor_version: number;
}

export interface Status {
  version: number;
  mode: "off" | "interactive" | "pills";
  address: string | null;
  is_local_only: boolean;
  open_streams: number;
  total_streams: number;
  last_peer: string | null;
  errors: { time: number; peer: string; message: string }[];
  session?: Session;
  pills?: { count: number; disk_error: string | null; alert_version: number };
}

/** The latest value of a watch key. */
export interface Tensor extends TensorName {
  watch_key: string;
  count: number;
  first_kept: number;
  pos: number;
  dtype: string;
  /** "Uninitialized" or "Unsupported" for a tensor without a value. */
  shape: number[] | string;
  values: unknown;
  pill: Pill | null;
}

export const nameOf = (tensor: Omit<TensorName, "device_name">) => `${tensor.node_name}:${tensor.output_slot}`;

/** `/job:localhost/replica:0/task:0/device:CPU:0` as `CPU:0`. Other jobs keep their whole name. */
export const shortDevice = (device: string) => device.replace(/^\/job:localhost\/replica:0\/task:0\/(device:)?/, "");

export const formatShape = (shape: readonly number[]) => (shape.length === 0 ? "scalar" : shape.join(" × "));

export function countsOf(pill: Pill): Health {
  const at = (index: number) => Number(pill[index]);
  return {
    size: at(1),
    nan: at(2),
    negativeInfinity: at(3),
    negative: at(4),
    zero: at(5),
    positive: at(6),
    positiveInfinity: at(7),
    min: at(8),
    max: at(9),
    mean: at(10),
    variance: at(11),
  };
}

export function ask<T>(path: string, parameters: Parameters, signal: AbortSignal): Promise<T> {
  return getJson<T>(`${ROUTE}/${path}`, parameters, signal);
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,}$/;

/** As `ask`, but an integer that a double might round arrives as a string of its digits. */
export async function askExactly<T>(path: string, parameters: Parameters, signal: AbortSignal): Promise<T> {
  const text = new TextDecoder().decode(await getBytes(`${ROUTE}/${path}`, parameters, signal));
  return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token)));
}
