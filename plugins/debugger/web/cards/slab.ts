// Fetches the part of a tensor that a card asks for, in the form that its drawing needs.

import { ask, askExactly, type Tensor } from "../wire";
import { type Cell, cellOf, isReal } from "./cells";
import { type Axis, axesOf, indexOn } from "./slicing";

/** Beyond this, a heat map is slow to fetch as a list, and the server's image takes its place. */
const MAX_HEAT_MAP_ELEMENTS = 250_000;

export const KINDS = { number: "Number", line: "Line", heat: "Heat map", image: "Image", table: "Table" };
export type Kind = keyof typeof KINDS;

export interface Request {
  slicing: string;
  time: string;
  /** What the slicing keeps, or undefined if it or the time is faulty. */
  axes: Axis[] | undefined;
  /** Set if the time is a range, which adds a first axis. */
  times: Axis | undefined;
}

/** Up to two axes of values. With one axis, each row has one cell. */
export interface Slab {
  dtype: string;
  rank: number;
  overTime: boolean;
  rows: readonly { index: number; cells: readonly Cell[] }[];
  columns: Axis;
}

export type Shown =
  { kind: "image"; png: string } | { kind: Exclude<Kind, "image">; slab: Slab } | { kind: "none"; why: string };

export function requestOf(tensor: Tensor, shape: readonly number[], slicing: string, time: string): Request {
  const times = axesOf([tensor.count], time.startsWith("[") ? time : `[${time}]`);
  return { slicing, time, axes: times && axesOf(shape, slicing), times: times?.[0] };
}

/** The drawings that suit a request, the best first. */
export function kindsOf({ axes, times }: Request, dtype: string): Kind[] {
  if (!axes) return ["table"];
  const all = times ? [times, ...axes] : axes;
  if (all.length === 0) return ["number"];
  if (!isReal(dtype)) return all.length <= 2 ? ["table"] : [];
  if (all.length === 1) return ["line", "table"];
  if (all.length > 2) return !times && all.length === 3 && all[2]?.length === 3 ? ["image"] : [];
  const size = all.reduce((product, axis) => product * axis.length, 1);
  return size > MAX_HEAT_MAP_ELEMENTS ? ["image", "table"] : ["heat", "table"];
}

const ONE: Axis = { start: 0, step: 1, length: 1 };

function slabOf(items: readonly unknown[], { axes = [], times }: Request, dtype: string): Slab {
  const [down = ONE, columns = ONE] = times ? [times, ...axes] : axes;
  const rank = axes.length + (times ? 1 : 0);
  const values = times || rank === 0 ? items : (items[0] as unknown[]);
  const rows = values.flatMap((row, place) => {
    if (row === null) return [];
    const cells = rank === 2 ? (row as Cell[]) : [cellOf(row, dtype)];
    return [{ index: indexOn(down, place), cells }];
  });
  // An earlier value may have had another shape.
  const length = rows.reduce((widest, row) => Math.max(widest, row.cells.length), 0);
  return { dtype, rank, overTime: times !== undefined, rows, columns: { ...columns, length } };
}

export async function fetchShown(
  tensor: Tensor,
  request: Request,
  kind: Kind | undefined,
  signal: AbortSignal,
): Promise<Shown> {
  if (!kind) return { kind: "none", why: "That is more than two axes. Give an index for some, as in [0, :, :]." };
  const { watch_key, dtype } = tensor;
  const question = {
    watch_key,
    slicing: request.slicing,
    time_indices: request.time,
    mapping: kind === "image" ? "image/png" : undefined,
  };
  const fetchData = dtype.endsWith("int64") ? askExactly : ask;
  const { tensor_data } = await fetchData<{ tensor_data: unknown[] | string }>("tensor_data", question, signal);
  const items = typeof tensor_data === "string" ? [tensor_data] : tensor_data;
  if (items.length === 0) return { kind: "none", why: "No time index is in that range." };
  if (items.every((item) => item === null))
    return { kind: "none", why: "That value is no longer kept, or was never initialized." };
  if (kind === "image") return { kind, png: items[0] as string };
  const slab = slabOf(items, request, dtype);
  return slab.columns.length > 0 ? { kind, slab } : { kind: "none", why: "It has no elements." };
}
