// A chart's grid and the labels of its ticks, on screen and in a saved figure.

import type { PaintTarget, Pen } from "../controls/canvas";
import { type Frame, labelWidth } from "./frame";
import { clamp } from "./scale";

/** From the plot to the right end of a y label, and to the middle of an x label's first line. */
const LABEL_GAP = { y: 6, x: 12 };
const LINE_HEIGHT = 14;

/** The grid is laid on whole device pixels, of which there are `pixelRatio` to each of the frame's. */
export function paintAxes(
  { context, color }: Pick<PaintTarget<Pen>, "context" | "color">,
  frame: Frame,
  pixelRatio: number,
): void {
  const { plot, xTicks, yTicks } = frame;
  const snap = (length: number) => Math.round(length * pixelRatio) / pixelRatio;
  const thickness = Math.max(1, Math.floor(pixelRatio)) / pixelRatio;
  const [left, right] = [snap(plot.left), snap(plot.left + plot.width)];
  const [top, bottom] = [snap(plot.top), snap(plot.top + plot.height)];

  context.fillStyle = color("--grid");
  for (const { value } of xTicks)
    context.fillRect(snap(frame.left(value) - thickness / 2), top, thickness, bottom - top);
  for (const { value } of yTicks)
    context.fillRect(left, snap(frame.top(value) - thickness / 2), right - left, thickness);

  context.fillStyle = color("--muted");
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (const { value, label } of yTicks) context.fillText(label, left - LABEL_GAP.y, snap(frame.top(value)));
  context.textAlign = "center";
  for (const { value, label } of xTicks) {
    for (const [index, words] of label.split("\n").entries()) {
      // Dates and times are too wide for the margins, so the outermost move inwards.
      const reach = frame.xKind === "time" ? labelWidth(words) / 2 : 0;
      const middle = clamp(frame.left(value), reach, frame.width - reach);
      context.fillText(words, snap(middle), snap(bottom + LABEL_GAP.x + index * LINE_HEIGHT));
    }
  }
}

/** Paints the axes on a canvas of their own, in the theme's colours. */
export function showAxes(canvas: HTMLCanvasElement, frame: Frame): void {
  const style = getComputedStyle(canvas);
  const color = (variable: string) => style.getPropertyValue(variable);
  const font = `${color("--text-small")} ${color("--font")}`;
  canvas.width = Math.round(frame.width * devicePixelRatio);
  canvas.height = Math.round(frame.height * devicePixelRatio);
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser has no memory left for another chart.");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = font;
  paintAxes({ context, color }, frame, devicePixelRatio);
  // Stretched to the frame's size by even a fraction of a pixel, the grid would blur.
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  canvas.style.height = `${canvas.height / devicePixelRatio}px`;
}
