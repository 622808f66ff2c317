// What a chart is given to draw.

/** An interval of an axis. */
export interface Range {
  min: number;
  max: number;
}

/** The part of a chart in view. An axis without a range fits the data. */
export interface Zoom {
  x?: Range;
  y?: Range;
}

/** What x counts: whole steps, any number, seconds, or seconds since the epoch. */
export type XAxisKind = "integer" | "number" | "duration" | "time";

/** Something that happened at one x, such as a restart. It gets a marker above the plot. */
export interface Mark {
  x: number;
  label: string;
  /** Gives it the marker of a NaN, with a trail up to this x. */
  nonfiniteUpTo?: number;
}

/** A shaded area about a line. Its columns are equally long, and it breaks wherever an edge is not finite. */
export interface Band {
  /** The line's own, unless given. */
  x?: ArrayLike<number>;
  low: ArrayLike<number>;
  high: ArrayLike<number>;
}

/** One curve. Its columns are equally long, and `x` need not ascend. */
export interface Line {
  label: string;
  color: string;
  /** The name of its run. The line is lit while that run is hovered, here or anywhere else. */
  run?: string;
  x: ArrayLike<number>;
  /** The line breaks at NaN and the infinities, which get markers above the plot. */
  y: ArrayLike<number>;
  /** Values to draw faintly behind `y`: the raw ones, where `y` is smoothed. */
  faint?: ArrayLike<number>;
  /** They are translucent, so where several overlap the shade deepens. */
  bands?: readonly Band[];
  /** Thin and dashed, for what no longer counts. */
  dashed?: boolean;
  /** The lengths of its dashes and gaps, to tell it from other lines of its colour. */
  dash?: readonly number[];
  marks?: readonly Mark[];
  /** Its run has diverged. Rather than flatten the other lines, it leaves the chart, with a marker where it does. */
  mayLeave?: boolean;
  /** What a saved figure calls it, where that is more than its label. */
  caption?: string;
  /** It only adds to the picture: the cursor and the legend of a saved figure pass it by. */
  isAnnotation?: boolean;
  /** The tooltip lists it only where it has points, and not with its nearest end. */
  isBranch?: boolean;
  /** Names a row's place in a marker's label. By default that is its x. */
  place?(row: number): string;
  /** A row's cells in the tooltip, under the chart's `columns`. By default they are its y and x. */
  cells?(row: number): readonly string[];
}

/** A column's value. Outside the column it is NaN, which every caller already treats as "nothing here". */
export function at(column: ArrayLike<number>, row: number): number {
  return column[row] ?? Number.NaN;
}
