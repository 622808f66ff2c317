// A chart's geometry: its scales, its ticks, and where the plot lies among its labels. Lengths are CSS pixels.

import { xExtent, yExtent } from "./extent";
import type { Line, Range, XAxisKind, Zoom } from "./line";
import { around, clamp, hasRoom, makeScale, type Scale, widen } from "./scale";
import { durationTicks, linearTicks, logTicks, type Tick, timeTicks } from "./ticks";

export interface FrameOptions {
  width: number;
  height: number;
  xKind: XAxisKind;
  xTicks?: readonly Tick[];
  /** Leaves room for the name of the x axis. */
  hasXName?: boolean;
  zoom: Zoom;
  logX?: boolean;
  log: boolean;
  ignoreOutliers: boolean;
}

export interface Frame {
  width: number;
  height: number;
  plot: { left: number; top: number; width: number; height: number };
  xKind: XAxisKind;
  x: Scale;
  y: Scale;
  /** On a time axis, a label may have a second line. */
  xTicks: readonly Tick[];
  yTicks: readonly Tick[];
  /** Where a value is drawn; NaN if nowhere. */
  left(x: number): number;
  top(y: number): number;
}

/** The height of the markers, in a lane of their own above the plot where they cannot be taken for values. */
export const LANE_Y = 19;
export const MARGIN = { top: 26, right: 18, bottom: 24, bottomWithDate: 36, minLeft: 40, xName: 11 };
const CHARACTER_WIDTH = 6.6;
const TICK_SPACING = { x: 52, time: 72, y: 24 };
const MAX_Y_TICKS = 14;
/** Seconds beyond which a wall time is no date, and is shown as the number it is. */
const MAX_DATE = 2e11;

/** About how wide the first line of a label is. */
export const labelWidth = (label: string) => label.replace(/\n.*/, "").length * CHARACTER_WIDTH;
const widestLabel = (ticks: readonly Tick[]) => Math.max(0, ...ticks.map((tick) => labelWidth(tick.label)));

function xRange(lines: readonly Line[], { zoom, xTicks }: FrameOptions, log: boolean): Range {
  if (zoom.x && hasRoom(zoom.x, log)) return zoom.x;
  const extent = xExtent(lines, log) ?? (log ? { min: 1, max: 10 } : { min: 0, max: 1 });
  if (xTicks && hasRoom(extent)) return widen(extent, 0.08);
  if (hasRoom(extent, log)) return extent;
  return around(extent.min, log ? extent.min / 2 : Math.max(1, Math.abs(extent.min) * 1e-12));
}

function yRange(lines: readonly Line[], options: FrameOptions): Range {
  const { zoom, log } = options;
  if (zoom.y && hasRoom(zoom.y, log)) return zoom.y;
  // Zoomed in between two rows, the line that joins them is still to be seen.
  const extent = yExtent(lines, zoom.x, options) ?? yExtent(lines, undefined, options);
  if (!extent) return log ? { min: 1, max: 10 } : { min: 0, max: 1 };
  if (hasRoom(extent, log)) return widen(extent, options.ignoreOutliers ? 0.15 : 0.04, log);
  const level = extent.min;
  if (log) return { min: Math.max(level / 10, Number.MIN_VALUE), max: Math.min(level * 10, Number.MAX_VALUE) };
  return around(level, Math.abs(level) > 1e-300 ? Math.abs(level) / 10 : 1);
}

function xTicksFor(kind: XAxisKind, range: Scale, width: number): Tick[] {
  if (range.log) return logTicks(range, Math.max(2, Math.floor(width / TICK_SPACING.x)));
  const ticks = (spacing: number) => {
    if (kind === "time") return timeTicks(range, Math.max(1, width / spacing));
    const count = Math.max(1, Math.floor(width / spacing));
    return kind === "duration" ? durationTicks(range, count) : linearTicks(range, count, kind === "integer" ? 1 : 0);
  };
  const least = kind === "time" ? TICK_SPACING.time : TICK_SPACING.x;
  return ticks(Math.max(least, widestLabel(ticks(least)) + 16));
}

/** As many of the given ticks as have room for their labels. */
function fitting(ticks: readonly Tick[], range: Range, width: number): Tick[] {
  const inView = ticks.filter(({ value }) => value >= range.min && value <= range.max);
  const stride = Math.ceil((inView.length * (widestLabel(inView) + 8)) / width);
  return inView.filter((_, index) => index % stride === 0);
}

export function makeFrame(lines: readonly Line[], options: FrameOptions): Frame {
  const { width, height, log } = options;
  const logX = options.logX === true && options.xKind !== "time";
  const x = makeScale(xRange(lines, options, logX), logX);
  const y = makeScale(yRange(lines, options), log);
  const xKind = options.xKind === "time" && Math.max(-x.min, x.max) > MAX_DATE ? "number" : options.xKind;

  const bottom = (xKind === "time" ? MARGIN.bottomWithDate : MARGIN.bottom) + (options.hasXName ? MARGIN.xName : 0);
  const plotHeight = Math.max(1, height - MARGIN.top - bottom);
  const yTicks = (log ? logTicks : linearTicks)(y, clamp(Math.floor(plotHeight / TICK_SPACING.y), 3, MAX_Y_TICKS));
  const left = Math.max(MARGIN.minLeft, Math.ceil(widestLabel(yTicks)) + 14);
  const plot = { left, top: MARGIN.top, width: Math.max(1, width - left - MARGIN.right), height: plotHeight };
  return {
    width,
    height,
    plot,
    xKind,
    x,
    y,
    xTicks: options.xTicks ? fitting(options.xTicks, x, plot.width) : xTicksFor(xKind, x, plot.width),
    yTicks,
    left: (value) => plot.left + x.toUnit(value) * plot.width,
    top: (value) => plot.top + (1 - y.toUnit(value)) * plot.height,
  };
}
