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

interface Bucket {
  x: number;
  low: number;
  high: number;
  isRepeated: boolean;
  /** The first of its repeats that is not finite. */
  nonfinite?: number;
}

/** `lineXs` and `xs` are the places of the line's rows and of the spread's. */
export function drawSpread(line: Rows, lineXs: readonly number[], spread: Spread, xs: readonly number[]): DrawnSpread {
  const buckets = new Map<number, Bucket>();
  const keyOf = (x: number) => Math.floor(x / spread.bucket);
  const add = (x: number, value: number) => {
    const bucket = buckets.get(keyOf(x)) ?? { x, low: Infinity, high: -Infinity, isRepeated: false };
    buckets.set(keyOf(x), bucket);
    if (Number.isFinite(value)) [bucket.low, bucket.high] = [Math.min(bucket.low, value), Math.max(bucket.high, value)];
    return bucket;
  };
  // Along a time axis, a step's values lie in different buckets.
  const lineValues = new Map(line.steps.map((step, row) => [String(step), at(line.values, row)]));
  for (const [row, x] of xs.entries()) {
    const value = at(spread.rows.values, row);
    const bucket = add(x, value);
    add(x, lineValues.get(String(spread.rows.steps[row])) ?? Number.NaN);
    bucket.isRepeated = true;
    if (!Number.isFinite(value)) bucket.nonfinite ??= row;
  }
  for (const [row, x] of lineXs.entries()) add(x, at(line.values, row));

  const sorted = [...buckets.values()].sort((a, b) => a.x - b.x);
  const edge = (name: "low" | "high") => sorted.map((bucket) => (bucket.isRepeated ? bucket[name] : Number.NaN));
  return {
    band: { x: sorted.map(({ x }) => x), low: edge("low"), high: edge("high") },
    marks: marksOf(sorted, spread.rows, xs),
    describe(row) {
      const bucket = buckets.get(keyOf(at(lineXs, row)));
      if (!bucket?.isRepeated) return "";
      const range =
        bucket.low <= bucket.high ? [...new Set([bucket.low, bucket.high].map((end) => formatValue(end, 4)))] : [];
      const odd = bucket.nonfinite === undefined ? [] : [formatValue(at(spread.rows.values, bucket.nonfinite))];
      return [range.join(" to "), ...odd].filter(Boolean).join(", ");
    },
  };
}

/** One for each row of buckets that have a value which is not finite. */
function marksOf(buckets: readonly Bucket[], rows: Rows, xs: readonly number[]): Mark[] {
  const marks: Mark[] = [];
  for (let index = 0; index < buckets.length; index++) {
    const first = buckets[index]?.nonfinite;
    if (first === undefined) continue;
    while (buckets[index + 1]?.nonfinite !== undefined) index++;
    const last = buckets[index]?.nonfinite ?? first;
    const place = `${last === first ? "at" : "from"} ${formatInteger(rows.steps[first] ?? 0)}`;
    marks.push({
      x: at(xs, first),
      nonfiniteUpTo: at(xs, last),
      label: `${formatValue(at(rows.values, first))} ${place}`,
    });
  }
  return marks;
}
