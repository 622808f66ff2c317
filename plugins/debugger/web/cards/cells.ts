// A tensor's elements as the server sends them, and as the page writes them.

import { formatValue } from "runboard";

/** A number, a bool, a string, a non-finite or very long number as a string, or a complex number's two parts. */
export type Cell = number | boolean | string | readonly [number | string, number | string];

const isComplex = (dtype: string) => dtype.startsWith("complex");
export const isText = (dtype: string) => dtype === "string" || dtype === "object";
/** Whether it can be plotted. */
export const isReal = (dtype: string) => !isText(dtype) && !isComplex(dtype);

/** A lone string comes wrapped in as many lists as its tensor has axes. */
export function cellOf(value: unknown, dtype: string): Cell {
  return Array.isArray(value) && !isComplex(dtype) ? cellOf(value[0], dtype) : (value as Cell);
}

/** Integers and text are written whole, and other numbers to `digits` digits. */
export function formatCell(cell: Cell, dtype: string, digits = 5): string {
  if (typeof cell === "object") {
    const [real, imaginary] = cell.map((part) => formatValue(Number(part), digits));
    return `${real}${imaginary?.startsWith("-") ? "" : "+"}${imaginary}i`;
  }
  return dtype.includes("float") ? formatValue(Number(cell), digits) : String(cell);
}

/** A nested list on one line. */
export function previewOf(values: unknown, rank: number, dtype: string): string {
  if (rank === 0 || !Array.isArray(values)) return formatCell(cellOf(values, dtype), dtype, 4);
  return `[${values.map((value) => previewOf(value, rank - 1, dtype)).join(", ")}]`;
}
