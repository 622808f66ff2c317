// The part of a chart that uPlot provides: axes, grid, the calendar, and the rectangle that a drag selects.
//
// The lines are not uPlot series, which must share one ascending x and are all redrawn to light one. And its numeric
// ticks give out beyond 17 digits, so those axes run from 0 to 1 here and take their ticks from the frame.

import UPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { type Frame, MARGIN } from "./frame";
import type { Zoom } from "./line";
import type { Scale } from "./scale";
import type { Tick } from "./ticks";

/** A drag shorter than this along one axis leaves that axis alone. */
const DRAG_SLACK = 24;
const MIN_DRAG = 4;

const DATE = "\n{YYYY}-{MM}-{DD}";
/** For ticks at least so many seconds apart: the label, and what is added when the year, month or day changes. */
const CALENDAR_LABELS = [
  [365 * 86_400, "{YYYY}", null, null, null, null, null, null, 1],
  [28 * 86_400, "{MMM}", "\n{YYYY}", null, null, null, null, null, 1],
  [86_400, "{MMM} {D}", "\n{YYYY}", null, null, null, null, null, 1],
  [60, "{HH}:{mm}", DATE, null, DATE, null, null, null, 1],
  [1, "{HH}:{mm}:{ss}", DATE, null, DATE, null, null, null, 1],
  [0.001, "{mm}:{ss}.{fff}", DATE, null, DATE, null, null, null, 1],
];

export class Axes {
  readonly #plot: UPlot;
  readonly #calendar: boolean;
  #frame: Frame;

  constructor(parent: HTMLElement, frame: Frame, onSelect: (zoom: Zoom) => void) {
    this.#frame = frame;
    this.#calendar = frame.xKind === "time";
    const variable = (name: string) => getComputedStyle(parent).getPropertyValue(name);
    const look: UPlot.Axis = {
      font: `${variable("--text-small")} ${variable("--font")}`,
      stroke: () => variable("--muted"),
      grid: { stroke: () => variable("--grid"), width: 1 },
      ticks: { show: false },
      gap: 6,
    };
    const numeric = (scale: () => Scale, ticks: () => readonly Tick[]): UPlot.Axis => ({
      space: 1,
      splits: () => ticks().map((tick) => scale().toUnit(tick.value)),
      values: () => ticks().map((tick) => tick.label),
    });
    const options: UPlot.Options = {
      width: frame.width,
      height: frame.height,
      padding: [MARGIN.top, MARGIN.right, 0, 0],
      legend: { show: false },
      series: [{}, {}],
      scales: {
        x: { time: this.#calendar, range: () => (this.#calendar ? [this.#frame.x.min, this.#frame.x.max] : [0, 1]) },
        y: { range: () => [0, 1] },
      },
      axes: [
        {
          ...look,
          ...(this.#calendar
            ? { space: 72, values: CALENDAR_LABELS }
            : numeric(
                () => this.#frame.x,
                () => this.#frame.xTicks,
              )),
          size: () => this.#frame.height - MARGIN.top - this.#frame.plot.height,
        },
        {
          ...look,
          ...numeric(
            () => this.#frame.y,
            () => this.#frame.yTicks,
          ),
          size: () => this.#frame.plot.left,
        },
      ],
      cursor: {
        x: false,
        y: false,
        points: { show: false },
        drag: { x: true, y: true, uni: DRAG_SLACK, dist: MIN_DRAG, setScale: false },
        bind: { dblclick: () => null },
      },
      hooks: { setSelect: [() => this.#takeSelection(onSelect)] },
    };
    this.#plot = new UPlot(
      options,
      [
        [0, 1],
        [null, null],
      ],
      parent,
    );
  }

  /** Shows another frame. Returns false if that takes new axes. */
  update(frame: Frame): boolean {
    if ((frame.xKind === "time") !== this.#calendar) return false;
    this.#frame = frame;
    this.#plot.batch(() => {
      this.#plot.setSize(frame);
      this.#plot.setData(this.#plot.data);
    });
    return true;
  }

  destroy(): void {
    this.#plot.destroy();
  }

  #takeSelection(onSelect: (zoom: Zoom) => void): void {
    const { left, top, width, height } = this.#plot.select;
    const { plot, x, y } = this.#frame;
    const part = (scale: Scale, start: number, length: number, whole: number) =>
      length > whole - 2
        ? undefined
        : { min: scale.fromUnit(start / whole), max: scale.fromUnit((start + length) / whole) };
    this.#plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
    if (width < MIN_DRAG || height < MIN_DRAG) return;
    onSelect({ x: part(x, left, width, plot.width), y: part(y, plot.height - top - height, height, plot.height) });
  }
}
