// The arithmetic of histograms.

import type { Range } from "runboard";

export type Bin = readonly [left: number, right: number, count: number];

export interface Slice {
  step: string;
  bins: readonly Bin[];
}

export const totalOf = (bins: readonly Bin[]) => bins.reduce((sum, [, , count]) => sum + count, 0);

/** From the lowest edge to the highest, and a little room about a lone value. */
export function rangeOf(slices: readonly Slice[]): Range {
  let [min, max] = [Infinity, -Infinity];
  for (const [left, right] of slices.flatMap(({ bins }) => bins))
    [min, max] = [Math.min(min, left), Math.max(max, right)];
  if (min > max) return { min: 0, max: 1 };
  const room = max - min > Math.abs(max) * 1e-12 ? 0 : Math.abs(max) / 10 || 1;
  return { min: min - room, max: max + room };
}

/**
 * The share of the values that falls in each of `pixels` equal parts of a range. Each bin is spread evenly between its
 * stored edges, so bins of unlike widths keep their true heights.
 */
export function sharesOf(bins: readonly Bin[], { min, max }: Range, pixels: number): Float64Array {
  const shares = new Float64Array(pixels);
  const total = totalOf(bins);
  const placeOf = (value: number) => ((value / 2 - min / 2) / (max / 2 - min / 2)) * (pixels - 1e-9);
  for (const [left, right, count] of bins) {
    const [from, to] = [placeOf(left), placeOf(right)];
    for (let pixel = Math.max(Math.floor(from), 0); pixel <= Math.min(to, pixels - 1); pixel++) {
      const part = to > from ? (Math.min(to, pixel + 1) - Math.max(from, pixel)) / (to - from) : 1;
      shares[pixel] = (shares[pixel] ?? 0) + (part * count) / total;
    }
  }
  return shares;
}

/** Joins neighbouring pixels of one share, as those within a bin are. */
export function stretchesOf(shares: Iterable<number>): { from: number; to: number; share: number }[] {
  const stretches: ReturnType<typeof stretchesOf> = [];
  for (const share of shares) {
    const last = stretches.at(-1);
    const from = last?.to ?? 0;
    if (last && Math.abs(share - last.share) <= share * 1e-6) last.to++;
    else stretches.push({ from, to: from + 1, share });
  }
  return stretches;
}

/** The height to scale by. One needle, such as a bias that starts at zero, must not flatten all the other steps. */
export function usualPeak(rows: readonly Float64Array[]): number {
  const peaks = rows.map((shares) => Math.max(...shares)).sort((a, b) => a - b);
  const usual = peaks[Math.floor((peaks.length - 1) / 2)] ?? 0;
  return Math.min(peaks.at(-1) ?? 0, 2.5 * usual || Infinity) || 1;
}

/** Shares on a logarithmic scale, on which the least of them still shows beside the greatest. */
export function logShares(rows: readonly Float64Array[]): Float64Array[] {
  const least = Math.min(...rows.map((shares) => Math.min(...shares.filter((share) => share > 0))));
  const greatest = Math.max(...rows.map((shares) => Math.max(...shares)));
  const floor = Math.max(least, greatest * 1e-9) / 2;
  return rows.map((shares) => shares.map((share) => Math.log1p(share / floor)));
}
