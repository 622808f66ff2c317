// Where a card's histograms lie, and how they are painted. Values run across, and in two of the views, steps run down.

import { linearTicks, makeScale, type PaintTarget, type Pen, type Range, type Tick } from "runboard";
import { logShares, rangeOf, type Slice, sharesOf, stretchesOf, usualPeak } from "./bins";

export type View = "ridges" | "heat" | "step";

export interface Look {
  view: View;
  log: boolean;
  /** The values in view. By default, all. */
  zoom: Range | undefined;
}

/** What every view paints. */
interface Picture {
  /** Each slice's shares, pixel by pixel. */
  rows: Float64Array[];
  /** The share that gets the full height or colour. */
  peak: number;
  color: string;
  marked: readonly string[];
}

const MARGIN = { top: 8, right: 52, bottom: 22, left: 16 };
const RIDGE_SHARE = 0.38;

export class Plot {
  readonly #view: View;
  readonly #log: boolean;
  readonly #slices: readonly Slice[];
  readonly #values: Range;
  readonly #steps: Range;
  readonly #width: number;
  readonly #bottom: number;
  /** Where the first step lies, and the most that a ridge rises above its own. */
  readonly #top: number;

  /** `slices` ascend, and there is at least one. */
  constructor({ view, log, zoom }: Look, slices: readonly Slice[], size: { width: number; height: number }) {
    this.#view = slices.length === 1 ? "step" : view;
    this.#slices = slices;
    this.#log = log;
    this.#values = zoom ?? rangeOf(slices);
    this.#steps = { min: Number(slices[0]?.step), max: Number(slices.at(-1)?.step) };
    this.#width = Math.max(Math.floor(size.width - MARGIN.left - MARGIN.right), 1);
    this.#bottom = size.height - MARGIN.bottom;
    const height = this.#bottom - MARGIN.top;
    this.#top = MARGIN.top + { ridges: RIDGE_SHARE, heat: 0.5 / slices.length, step: 1 }[this.#view] * height;
  }

  #topOf(step: number | string): number {
    const { min, max } = this.#steps;
    const last = this.#view === "heat" ? this.#bottom - (this.#top - MARGIN.top) : this.#bottom;
    return this.#top + ((Number(step) - min) / (max - min) || 0) * (last - this.#top);
  }

  /** The step and the value that a place stands for. */
  at(left: number, top: number): { slice: Slice; value: number } {
    const distance = ({ step }: Slice) => Math.abs(this.#topOf(step) - top);
    const slice = this.#slices.reduce((best, each) => (distance(each) < distance(best) ? each : best));
    return { slice, value: makeScale(this.#values, false).fromUnit((left - MARGIN.left) / this.#width) };
  }

  /** `marked` are the steps to bring out, such as the cursor's. */
  paint(target: PaintTarget<Pen>, color: string, marked: readonly string[]): void {
    const shares = this.#slices.map(({ bins }) => sharesOf(bins, this.#values, this.#width));
    const rows = this.#log ? logShares(shares) : shares;
    const picture = { rows, peak: usualPeak(rows), color, marked };
    this.#paintAxes(target);
    target.context.translate(MARGIN.left, 0);
    if (this.#view === "heat") this.#paintHeat(target, picture);
    else this.#paintRidges(target, picture);
  }

  /** A saved figure has names of its own. */
  paintNames({ context, color }: PaintTarget<Pen>): void {
    Object.assign(context, { fillStyle: color("--muted"), textAlign: "left", textBaseline: "middle" });
    context.fillText("Value", MARGIN.left + this.#width + 18, this.#bottom + 14);
    if (this.#view === "ridges") context.fillText("Step", MARGIN.left + this.#width + 8, this.#top - 16);
  }

  #paintAxes({ context, color }: PaintTarget<Pen>): void {
    const scale = makeScale(this.#values, false);
    const stepTicks: Tick[] =
      this.#view === "step" ? [] : linearTicks(this.#steps, Math.max((this.#bottom - this.#top) / 30, 2), 1);
    context.textBaseline = "middle";
    context.textAlign = "center";
    for (const { value, label } of linearTicks(this.#values, Math.max(this.#width / 60, 2))) {
      const left = Math.round(MARGIN.left + scale.toUnit(value) * this.#width);
      context.fillStyle = color("--grid");
      context.fillRect(left, MARGIN.top, 1, this.#bottom - MARGIN.top);
      context.fillStyle = color("--muted");
      context.fillText(label, left, this.#bottom + 12);
    }
    context.textAlign = "left";
    for (const { value, label } of stepTicks)
      context.fillText(label, MARGIN.left + this.#width + 8, this.#topOf(value));
  }

  #paintRidges(target: PaintTarget<Pen>, { rows, peak, color, marked }: Picture): void {
    const { context } = target;
    const trace = (index: number) => {
      const base = this.#topOf(this.#slices[index]?.step ?? 0);
      context.beginPath();
      context.lineTo(0, base);
      for (const { from, to, share } of stretchesOf(rows[index] ?? [])) {
        const top = base - Math.min(share / peak, 1) * (this.#top - MARGIN.top);
        context.lineTo(from, top);
        context.lineTo(to, top);
      }
      context.lineTo(this.#width, base);
    };
    for (const index of rows.keys()) {
      trace(index);
      context.globalAlpha = 0.85;
      context.fillStyle = target.color("--surface");
      context.fill();
      context.globalAlpha = 0.12 + (0.4 * (index + 1)) / rows.length;
      context.fillStyle = context.strokeStyle = color;
      context.fill();
      context.globalAlpha = 0.75;
      context.lineWidth = 0.75;
      context.stroke();
    }
    Object.assign(context, {
      globalAlpha: 1,
      lineWidth: 1.25,
      strokeStyle: this.#view === "step" ? color : target.color("--text"),
    });
    for (const [index, { step }] of this.#slices.entries()) {
      if (!marked.includes(step)) continue;
      trace(index);
      context.stroke();
    }
  }

  #paintHeat(target: PaintTarget<Pen>, { rows, peak, color, marked }: Picture): void {
    const { context } = target;
    const middles = this.#slices.map(({ step }) => this.#topOf(step));
    const edge = (index: number, outer: number) =>
      Math.round(((middles[index - 1] ?? Number.NaN) + (middles[index] ?? Number.NaN)) / 2 || outer);
    const bands = rows.map((shares, index) => ({
      shares,
      top: edge(index, MARGIN.top),
      bottom: edge(index + 1, this.#bottom),
    }));
    context.fillStyle = color;
    for (const { shares, top, bottom } of bands) {
      for (const { from, to, share } of stretchesOf(shares)) {
        // The root keeps thin tails in sight.
        context.globalAlpha = Math.min(0.04 + Math.sqrt(share / peak), 1);
        if (share > 0) context.fillRect(from, top, to - from, bottom - top);
      }
    }
    Object.assign(context, { globalAlpha: 1, lineWidth: 1, strokeStyle: target.color("--text") });
    for (const [index, { top, bottom }] of bands.entries()) {
      if (marked.includes(this.#slices[index]?.step ?? ""))
        context.strokeRect(-0.5, top - 0.5, this.#width + 1, bottom - top + 1);
    }
  }
}
