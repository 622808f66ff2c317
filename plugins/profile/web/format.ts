// Times and shares as the tab writes them.

import { formatValue } from "runboard";

const UNITS = [
  ["s", 1e6],
  ["ms", 1e3],
  ["µs", 1],
] as const;

/** Microseconds to three digits, in the unit that suits them: `1.25 ms`. */
export function formatMicros(micros: number): string {
  if (micros === 0) return "0";
  const size = Math.abs(Number(micros.toPrecision(3)));
  const [unit, length] = UNITS.find(([, length]) => size >= length) ?? ["ns", 1e-3];
  return `${formatValue(micros / length, 3)} ${unit}`;
}

/** A fraction of one, in percent. What is there at all never reads as nothing. */
export function formatShare(share: number): string {
  if (!Number.isFinite(share)) return "–";
  if (share === 0) return "0%";
  return share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
}
