// The steps that a dashboard has, which may be millions, as the route `steps` packs them.

/** An evenly spaced stretch of steps. */
export type Stretch = readonly [first: string, stride: string, count: number, isAbandoned?: boolean];

export class StepList {
  readonly length: number = 0;
  /** The index of the step that the runs are at. Those after it, a restart has gone back over. */
  readonly newest: number = -1;
  readonly #stretches: { start: number; first: bigint; stride: bigint }[] = [];

  constructor(stretches: readonly Stretch[]) {
    for (const [first, stride, count, isAbandoned] of stretches) {
      this.#stretches.push({ start: this.length, first: BigInt(first), stride: BigInt(stride) });
      this.length += count;
      if (!isAbandoned) this.newest = this.length - 1;
    }
  }

  /** Undefined outside the list. */
  at(index: number): bigint | undefined {
    const stretches = this.#stretches;
    const found = stretches[countWhile(stretches.length, (each) => (stretches[each]?.start ?? 0) <= index) - 1];
    return found && index < this.length ? found.first + found.stride * BigInt(index - found.start) : undefined;
  }

  /** How many steps are no later than this one. */
  countUpTo(step: bigint): number {
    return countWhile(this.length, (index) => (this.at(index) ?? step) <= step);
  }
}

/** Binary search: how many of the first `length` indices pass, given that those that do come first. */
function countWhile(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A step as people type or paste it: `13337`, `13,337`, `20k`, `1.5M`. Undefined if it is no whole int64. */
export function parseStep(text: string): bigint | undefined {
  const [, whole, fraction = "", unit = ""] = /^(-?\d+)(?:\.(\d+))?([km]?)$/i.exec(text.replace(/[\s,_]/g, "")) ?? [];
  const zeros = 3 * ["", "k", "m"].indexOf(unit.toLowerCase());
  if (whole === undefined || fraction.length > zeros) return undefined;
  const step = BigInt(whole + fraction.padEnd(zeros, "0"));
  return BigInt.asIntN(64, step) === step ? step : undefined;
}
