// A family as a heat map: steps run across, and its members down.

import type { Range } from "../chart/line";
import { makeScale } from "../chart/scale";
import { linearTicks } from "../chart/ticks";
import type { PaintTarget, Pen } from "../controls/canvas";
import { rampColor } from "../state/palette";

/** The most extreme value of some steps and members. NaN and the infinities come as strings. */
export type Cell = [firstStep: number, value: number | string, step: number, member: number];

export interface Heat {
  bucket_steps: number;
  rows: { first: number; last: number; cells: Cell[] }[];
}

const MARGIN = { top: 6, right: 18, bottom: 35, left: 44 };
const LABEL_HEIGHT = 22;

export const rampAt = (share: number) => `rgb(${rampColor(share).join()})`;

export class HeatMap {
  readonly values: Range;
  readonly #heat: Heat;
  readonly #log: boolean;
  /** The first step of each column that has a cell, and the end of the last. */
  readonly #edges: number[];

  constructor(heat: Heat, log: boolean) {
    this.#heat = heat;
    this.#log = log;
    const cells = heat.rows.flatMap((row) => row.cells);
    const drawn = cells
      .map(([, value]) => Number(value))
      .filter((value) => Number.isFinite(value) && (!log || value > 0));
    this.values = {
      min: drawn.reduce((a, b) => Math.min(a, b), Infinity),
      max: drawn.reduce((a, b) => Math.max(a, b), -Infinity),
    };
    const starts = [...new Set(cells.map(([start]) => start))].sort((a, b) => a - b);
    const [before = Number.NaN, last = before] = starts.slice(-2);
    this.#edges = [...starts, last + (last - before || heat.bucket_steps)];
  }

  #geometry(size: { width: number; height: number }) {
    const steps = makeScale({ min: this.#edges[0] ?? 0, max: this.#edges.at(-1) ?? 1 }, false);
    const width = size.width - MARGIN.left - MARGIN.right;
    const pitch = (size.height - MARGIN.top - MARGIN.bottom) / this.#heat.rows.length;
    return { steps, width, pitch, leftOf: (step: number) => Math.round(MARGIN.left + steps.toUnit(step) * width) };
  }

  cellAt(left: number, top: number, size: { width: number; height: number }): Cell | undefined {
    const { steps, width, pitch } = this.#geometry(size);
    const step = steps.fromUnit((left - MARGIN.left) / width);
    const start = this.#edges[this.#edges.findIndex((edge) => edge > step) - 1];
    return this.#heat.rows[Math.floor((top - MARGIN.top) / pitch)]?.cells.find(([first]) => first === start);
  }

  paint(target: PaintTarget<Pen>): void {
    const { context, color, height } = target;
    const { steps, width, pitch, leftOf } = this.#geometry(target);
    const scale = makeScale(this.values, this.#log);
    const ends = new Map(this.#edges.map((edge, index) => [edge, this.#edges[index + 1] ?? edge]));
    const topOf = (row: number) => Math.round(MARGIN.top + row * pitch);
    const danger = color("--danger");
    context.textBaseline = "middle";
    context.textAlign = "right";
    for (const [index, { first, cells }] of this.#heat.rows.entries()) {
      for (const [start, value] of cells) {
        const left = leftOf(start);
        context.fillStyle = Number.isFinite(Number(value)) ? rampAt(scale.toUnit(Number(value))) : danger;
        context.fillRect(
          left,
          topOf(index),
          Math.max(leftOf(ends.get(start) ?? start) - left, 1),
          topOf(index + 1) - topOf(index),
        );
      }
      context.fillStyle = color("--muted");
      if (index % Math.ceil(LABEL_HEIGHT / pitch) === 0)
        context.fillText(String(first), MARGIN.left - 6, topOf(index + 0.5));
    }
    context.textAlign = "center";
    for (const { value, label } of linearTicks(steps, Math.max(width / 60, 2), 1)) {
      context.fillText(label, leftOf(value), height - MARGIN.bottom + 12);
    }
  }
}
