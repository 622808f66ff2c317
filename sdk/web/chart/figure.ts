// A chart as a file for a paper: black on white, with a title, named axes and a legend.

import type { PaintTarget, Pen } from "../controls/canvas";
import { formatInteger } from "../format";
import { onPaper } from "../state/palette";
import { paintAxes } from "./axes";
import type { ChartProps } from "./chart";
import { type Frame, makeFrame } from "./frame";
import { at, type Band, type Line } from "./line";
import { markersInView, placeLabels } from "./markers";
import { clamp } from "./scale";
import { element, short, text } from "./svg";
import { SvgPen } from "./svg-pen";

export interface FigureNames {
  title: string;
  xName: string;
  yName: string;
}

/** What a `Chart` shows. */
export interface LineFigure
  extends FigureNames,
    Pick<ChartProps, "lines" | "xKind" | "xTicks" | "log" | "logX" | "ignoreOutliers" | "zoom"> {}

type LegendEntry = Pick<Line, "label" | "caption" | "color" | "dash" | "dashed" | "isAnnotation">;

/** What a `Canvas` shows, if it keeps to what a `Pen` can do. */
export interface PaintedFigure extends FigureNames {
  paint(target: PaintTarget<Pen>): void;
  legend: readonly LegendEntry[];
}

export type Figure = LineFigure | PaintedFigure;

const PLOT = { left: 24, top: 22, width: 600, height: 360 };
const LEGEND = { top: PLOT.top + PLOT.height + 38, rowHeight: 16, keyWidth: 44, maxEntries: 60 };
const PAINTING_TOP = 10;
const CHARACTER_WIDTH = 6;
const PNG_SCALE = 3;
const INKS: Record<string, string> = { "--surface": "#fff", "--grid": "#e4e4e4", "--accent": "#2563eb" };
const inkOf = (variable: string) => INKS[variable] ?? "#000";

const MIDDLE = { "text-anchor": "middle" };

/** The unbroken stretches of a column, each with only the rows that show: a pixel's first, last and extremes. */
function stretchesOf(frame: Frame, xs: ArrayLike<number>, ys: ArrayLike<number>): number[][] {
  const { left, width } = frame.plot;
  const pixelOf = (row: number) => clamp(Math.round(frame.left(at(xs, row))), left - 1, left + width + 1);
  const isDrawn = (row: number) => !Number.isNaN(pixelOf(row) + frame.top(at(ys, row)));
  const stretches: number[][] = [];
  for (let first = 0, last = 0; first < xs.length; first = ++last) {
    if (!isDrawn(first)) continue;
    let [lowest, highest] = [first, first];
    while (isDrawn(last + 1) && pixelOf(last + 1) === pixelOf(first)) {
      last++;
      if (at(ys, last) < at(ys, lowest)) lowest = last;
      if (at(ys, last) > at(ys, highest)) highest = last;
    }
    if (!isDrawn(first - 1)) stretches.push([]);
    stretches.at(-1)?.push(...new Set([first, lowest, highest, last].sort((a, b) => a - b)));
  }
  return stretches;
}

const pointsOf = (frame: Frame, xs: ArrayLike<number>, ys: ArrayLike<number>, rows: readonly number[]) =>
  rows
    .map((row) => [frame.left(at(xs, row)), frame.top(at(ys, row))].map((each) => short(Number(each.toFixed(1)))))
    .join(" ");

const strokeOf = ({ color, dash, dashed }: LegendEntry) => ({
  stroke: onPaper(color),
  "stroke-dasharray": dashed ? "3 4" : dash?.join(" ") || undefined,
});

function curve(frame: Frame, line: Line, ys: ArrayLike<number>, look: Record<string, number>): string {
  const shapes = stretchesOf(frame, line.x, ys).map((rows) => {
    const [row = 0] = rows;
    return rows.length > 1
      ? element("polyline", { points: pointsOf(frame, line.x, ys, rows), ...strokeOf(line), ...look })
      : element("circle", {
          cx: frame.left(at(line.x, row)),
          cy: frame.top(at(ys, row)),
          r: 3,
          fill: onPaper(line.color),
        });
  });
  return shapes.join("");
}

function shade(frame: Frame, line: Line, { x = line.x, low, high }: Band): string {
  // Both edges must break at the same rows. On a logarithmic axis, a lower edge of zero or less lies below the plot.
  const isWhole = (row: number) => Number.isFinite(at(low, row)) && !Number.isNaN(frame.top(at(high, row)));
  const edge = (values: ArrayLike<number>) =>
    Array.from(values, (value, row) =>
      isWhole(row) ? Math.max(value, frame.y.log ? frame.y.min / 2 : value) : Number.NaN,
    );
  const [lows, highs] = [edge(low), edge(high)];
  const below = stretchesOf(frame, x, lows);
  const shapes = stretchesOf(frame, x, highs).map((rows, index) => {
    const points = `${pointsOf(frame, x, highs, rows)} ${pointsOf(frame, x, lows, below[index]?.reverse() ?? [])}`;
    return element("polygon", { points, fill: onPaper(line.color), "fill-opacity": 0.15 });
  });
  return shapes.join("");
}

function axes(frame: Frame): string {
  const { left, top, width, height } = frame.plot;
  const pen = new SvgPen();
  paintAxes({ context: pen, color: inkOf }, frame, PNG_SCALE);
  const spines = { d: `M${left} ${top}v${height}h${width}`, stroke: "#000", "stroke-width": 0.8, fill: "none" };
  return pen.markup + element("path", spines);
}

function legend(lines: readonly LegendEntry[], left: number): { markup: string; height: number; right: number } {
  const captioned = lines
    .filter((line) => !line.isAnnotation)
    .map((line) => ({ ...line, label: line.caption ?? line.label }));
  const named = [...new Map(captioned.map((line) => [line.label, line])).values()];
  const listed = named.slice(0, LEGEND.maxEntries);
  const room = PLOT.left + PLOT.width - left;
  const pitch = Math.max(0, ...listed.map(({ label }) => label.length)) * CHARACTER_WIDTH + LEGEND.keyWidth;
  const columns = Math.max(Math.floor(room / pitch), 1);
  const rows = Math.ceil(listed.length / columns);
  const entries = listed.map((line, index) => {
    const [x, y] = [left + Math.floor(index / rows) * pitch, LEGEND.top + (index % rows) * LEGEND.rowHeight];
    return (
      element("path", { d: `M${short(x)} ${y - 4}h22`, "stroke-width": 2, ...strokeOf(line) }) +
      text(line.label, x + 27, y)
    );
  });
  const unlisted = named.length - listed.length;
  if (unlisted > 0)
    entries.push(text(`and ${formatInteger(unlisted)} more`, left, LEGEND.top + rows * LEGEND.rowHeight));
  return { markup: entries.join(""), height: (rows + Math.sign(unlisted)) * LEGEND.rowHeight, right: left + pitch };
}

interface Drawing {
  markup: string;
  /** The area between the axes. */
  plot: Frame["plot"];
  entries: readonly LegendEntry[];
}

function drawPainting({ paint, legend: entries }: PaintedFigure): Drawing {
  const pen = new SvgPen();
  const size = { width: PLOT.width, height: PLOT.height - PAINTING_TOP };
  pen.translate(0, PAINTING_TOP);
  paint({ ...size, context: pen, color: inkOf });
  return { markup: pen.markup, plot: { left: 0, top: PAINTING_TOP, ...size }, entries };
}

function drawLines(figure: LineFigure): Drawing {
  const { lines, xKind = "integer", xTicks, zoom = {}, log = false, logX, ignoreOutliers = false } = figure;
  const frame = makeFrame(lines, {
    width: PLOT.width,
    height: PLOT.height,
    xKind,
    xTicks,
    zoom,
    log,
    logX,
    ignoreOutliers,
  });
  const { left, top, width, height } = frame.plot;
  const curves = [
    ...lines.map((line) => (line.faint ? curve(frame, line, line.faint, { "stroke-width": 0.5, opacity: 0.25 }) : "")),
    ...lines.flatMap((line) => (line.bands ?? []).map((band) => shade(frame, line, band))),
    ...lines.map((line) => curve(frame, line, line.y, { "stroke-width": lines.length > 12 ? 0.7 : 1.4 })),
  ];
  const notes = placeLabels(markersInView(lines, frame), frame).map(({ marker, text: words, align }) => {
    const x = frame.left(Math.max(marker.from, frame.x.min));
    const rule = { d: `M${short(x)} ${top - 4}v${height + 4}`, "stroke-width": 0.6, "stroke-dasharray": "2 3" };
    const anchor = { "text-anchor": align === "left" ? "start" : "end", "font-size": 9 };
    return element("path", { ...rule, stroke: onPaper(marker.line.color) }) + text(words, x, top - 7, anchor);
  });
  const markup =
    element("clipPath", { id: "plot" }, element("rect", { x: left - 3, y: top, width: width + 6, height })) +
    axes(frame) +
    element("g", { "clip-path": "url(#plot)", fill: "none", "stroke-linejoin": "round" }, curves.join("")) +
    notes.join("");
  return { markup, plot: frame.plot, entries: lines };
}

function svgOf(figure: Figure): string {
  const { markup, plot, entries } = "paint" in figure ? drawPainting(figure) : drawLines(figure);
  const { left, top, width, height } = plot;
  const key = legend(entries, PLOT.left + left);
  const size = { width: Math.ceil(Math.max(PLOT.left + PLOT.width, key.right)), height: LEGEND.top + key.height };
  const center = PLOT.left + left + width / 2;
  const content = [
    element("rect", { ...size, fill: "#fff" }),
    text(figure.title, center, 21, { ...MIDDLE, "font-size": 14, "font-weight": "bold" }),
    text(figure.xName, center, PLOT.top + PLOT.height + 12, { ...MIDDLE, "font-size": 12 }),
    text(figure.yName, -(PLOT.top + top + height / 2), 17, { ...MIDDLE, "font-size": 12, transform: "rotate(-90)" }),
    element("g", { transform: `translate(${PLOT.left} ${PLOT.top})` }, markup),
    key.markup,
  ];
  const font = { "font-family": "Helvetica, Arial, sans-serif", "font-size": 11 };
  const viewBox = `0 0 ${size.width} ${size.height}`;
  return element("svg", { xmlns: "http://www.w3.org/2000/svg", ...size, viewBox, ...font }, content.join(""));
}

export async function fileOf(figure: Figure, format: "svg" | "png"): Promise<Blob> {
  const svg = new Blob([svgOf(figure)], { type: "image/svg+xml" });
  if (format === "svg") return svg;
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
