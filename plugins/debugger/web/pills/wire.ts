// What the routes of health-pill mode answer.

import { program } from "../settings";
import { ask, countsOf, type Pill, type TensorName } from "../wire";

export interface Alert extends TensorName {
  /** In microseconds. */
  first_timestamp: number;
  first_step: number | null;
  nan_event_count: number;
  neg_inf_event_count: number;
  pos_inf_event_count: number;
}

export interface PillTensor extends TensorName {
  count: number;
  first_step: number;
  last_step: number;
  first_bad_step: number | null;
}

export interface Listing {
  runs: string[];
  run: string;
  program: number;
  program_count: number;
  count: number;
  tensors: PillTensor[];
}

interface History {
  count: number;
  pills: { step: number; wall_time: number; dtype: string; shape: number[]; value: Pill }[];
}

export const keyOf = (tensor: TensorName) => JSON.stringify([tensor.node_name, tensor.output_slot, tensor.device_name]);

/** At most `buckets` pills. Each stands for a stretch of steps: its first with a NaN or an infinity, or else its last. */
export async function fetchHistory(
  run: string,
  { node_name, device_name, output_slot }: TensorName,
  span: { buckets: number; first_step?: number; last_step?: number },
  signal: AbortSignal,
) {
  const { count, pills } = await ask<History>(
    "pill_history",
    { run, program: program.value || undefined, node_name, device_name, output_slot, ...span },
    signal,
  );
  return { count, moments: pills.map((pill) => ({ ...pill, at: pill.step, health: countsOf(pill.value) })) };
}
