// The values that share a step with a line's own, as a band about it.

import { at, type Band, type Mark } from "../chart/line";
import { formatInteger, formatValue } from "../format";
import type { Rows, Spread } from "./wire";

export interface DrawnSpread {
  band: Band;
  /** For its values that are not finite. */
  marks: Mark[];
  /** From the lowest to the highest value about a row of the line, or nothing if that has no repeats. */
  describe(row: number): string;
}

interface Bin {
  x: number;
  low: number;
  high: number;
  isRepeated: boolean;
  /** The first of its repeats that is not finite. */
  nonfinite?: number;
}

/** `lineXs` and `xs` are the places of the line's rows and of the spread's. */
export function drawSpread(line: Rows, lineXs: readonly number[], spread: Spread, xs: readonly number[]): DrawnSpread {
  const bins = new Map<number, Bin>();
  const keyOf = (x: number) => Math.floor(x / spread.binWidth);
  const add = (x: number, value: number) => {
    const bin = bins.get(keyOf(x)) ?? { x, low: Infinity, high: -Infinity, isRepeated: false };
    bins.set(keyOf(x), bin);
    if (Number.isFinite(value)) [bin.low, bin.high] = [Math.min(bin.low, value), Math.max(bin.high, value)];
    return bin;
  };
  // Along a time axis, a step's values lie in different bins.
  const lineValues = new Map(line.steps.map((step, row) => [String(step), at(line.values, row)]));
  for (const [row, x] of xs.entries()) {
    const value = at(spread.rows.values, row);
    const bin = add(x, value);
    add(x, lineValues.get(String(spread.rows.steps[row])) ?? Number.NaN);
    bin.isRepeated = true;
    if (!Number.isFinite(value)) bin.nonfinite ??= row;
  }
  for (const [row, x] of lineXs.entries()) add(x, at(line.values, row));

  const sorted = [...bins.values()].sort((a, b) => a.x - b.x);
  const edge = (name: "low" | "high") => sorted.map((bin) => (bin.isRepeated ? bin[name] : Number.NaN));
  return {
    band: { x: sorted.map(({ x }) => x), low: edge("low"), high: edge("high") },
    marks: marksOf(sorted, spread.rows, xs),
    describe(row) {
      const bin = bins.get(keyOf(at(lineXs, row)));
      if (!bin?.isRepeated) return "";
      const range = bin.low <= bin.high ? [...new Set([bin.low, bin.high].map((end) => formatValue(end, 4)))] : [];
      const odd = bin.nonfinite === undefined ? [] : [formatValue(at(spread.rows.values, bin.nonfinite))];
      return [range.join(" to "), ...odd].filter(Boolean).join(", ");
    },
  };
}

/** One for each row of bins that have a value which is not finite. */
function marksOf(bins: readonly Bin[], rows: Rows, xs: readonly number[]): Mark[] {
  const marks: Mark[] = [];
  for (let index = 0; index < bins.length; index++) {
    const first = bins[index]?.nonfinite;
    if (first === undefined) continue;
    while (bins[index + 1]?.nonfinite !== undefined) index++;
    const last = bins[index]?.nonfinite ?? first;
    const place = `${last === first ? "at" : "from"} ${formatInteger(rows.steps[first] ?? 0)}`;
    marks.push({
      x: at(xs, first),
      nonfiniteUpTo: at(xs, last),
      label: `${formatValue(at(rows.values, first))} ${place}`,
    });
  }
  return marks;
}
