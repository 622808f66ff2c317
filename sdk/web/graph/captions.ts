// The words on boxes and edges, and the room they take.

import { formatCount, formatInteger } from "../format";
import type { Edge, Item } from "./wire";

export const FONT = '-apple-system, "Segoe UI", Inter, Roboto, "Noto Sans", system-ui, sans-serif';
export const TITLE_SIZE = 12;
export const DETAIL_SIZE = 10;
const MAX_LENGTH = 34;

const measuringContext = document.createElement("canvas").getContext("2d");

export function textWidth(text: string, size: number, weight = 400): number {
  if (!measuringContext) return text.length * size * 0.6;
  measuringContext.font = `${weight} ${size}px ${FONT}`;
  return Math.ceil(measuringContext.measureText(text).width);
}

/** Drops what XML cannot hold, since the drawing is also saved as a file. */
export const printable = (text: string) => text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");

/** Cuts the middle, since generated names differ at their ends. */
function shorten(text: string): string {
  const letters = [...printable(text)];
  if (letters.length > MAX_LENGTH) letters.splice(MAX_LENGTH / 2, letters.length - MAX_LENGTH + 1, "…");
  return letters.join("");
}

export interface Caption {
  title: string;
  detail: string;
}

export function captionOf(item: Item): Caption {
  // A tracer names unnamed values by number, which says less than their op does.
  const isNumbered = item.kind === "op" && item.op !== "" && !item.missing && /^\d+$/.test(item.label);
  const [name, note] = isNumbered ? [item.op, item.label] : [item.label, item.op];
  const parts = [];
  if (item.missing) parts.push("missing");
  else if (note && note !== name) parts.push(shorten(note));
  if (item.opens && parts.length === 0) parts.push(formatCount(item.size, "op"));
  if (item.constants > 0 && !item.opens) parts.push(`${formatInteger(item.constants)} const`);
  const repeats = item.kind === "fold" ? ` × ${formatInteger(item.repeats)}` : "";
  return { title: shorten(name) + repeats, detail: parts.join(" · ") };
}

export function edgeCaption(edge: Pick<Edge, "control" | "count" | "shape">): string {
  if (edge.control) return "";
  return edge.shape ? shorten(edge.shape) : edge.count > 1 ? formatCount(edge.count, "tensor") : "";
}

export function formatMicros(micros: number): string {
  if (micros < 1000) return `${Math.round(micros)} µs`;
  return micros < 1e6 ? `${(micros / 1e3).toFixed(1)} ms` : `${(micros / 1e6).toFixed(2)} s`;
}
