import type { Pen } from "../controls/canvas";
import { onPaper } from "../state/palette";
import { element, short, text } from "./svg";

const ANCHORS = { left: "start", start: "start", center: "middle", right: "end", end: "end" };
/** From the middle of a small letter to its baseline. Not every program that reads SVG knows `dominant-baseline`. */
const HALF_LETTER = 4;

/** Writes down as SVG what is painted with it. */
export class SvgPen implements Pen {
  markup = "";
  fillStyle: Pen["fillStyle"] = "#000";
  strokeStyle: Pen["strokeStyle"] = "#000";
  globalAlpha = 1;
  lineWidth = 1;
  lineJoin: CanvasLineJoin = "miter";
  textAlign: CanvasTextAlign = "start";
  textBaseline: CanvasTextBaseline = "alphabetic";
  #left = 0;
  #top = 0;
  #points: string[] = [];

  translate(x: number, y: number): void {
    this.#left += x;
    this.#top += y;
  }

  beginPath(): void {
    this.#points = [];
  }

  lineTo(x: number, y: number): void {
    this.#points.push(`${short(this.#left + x)},${short(this.#top + y)}`);
  }

  fill(): void {
    this.markup += element("polygon", { points: this.#points.join(" "), ...this.#filled() });
  }

  stroke(): void {
    this.markup += element("polyline", { points: this.#points.join(" "), ...this.#stroked() });
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    // Or a seam would show between neighbours.
    const look = { ...this.#filled(), "shape-rendering": "crispEdges" };
    this.markup += element("rect", { x: this.#left + x, y: this.#top + y, width, height, ...look });
  }

  strokeRect(x: number, y: number, width: number, height: number): void {
    this.markup += element("rect", { x: this.#left + x, y: this.#top + y, width, height, ...this.#stroked() });
  }

  fillText(words: string, x: number, y: number): void {
    this.#write(words, x, y, this.#filled());
  }

  strokeText(words: string, x: number, y: number): void {
    this.#write(words, x, y, this.#stroked());
  }

  #write(words: string, x: number, y: number, look: object): void {
    const baseline = this.#top + y + (this.textBaseline === "middle" ? HALF_LETTER : 0);
    this.markup += text(words, this.#left + x, baseline, { ...look, "text-anchor": ANCHORS[this.textAlign] });
  }

  #filled() {
    return { fill: onPaper(String(this.fillStyle)), opacity: this.globalAlpha };
  }

  #stroked() {
    return {
      fill: "none",
      stroke: onPaper(String(this.strokeStyle)),
      "stroke-width": this.lineWidth,
      "stroke-linejoin": this.lineJoin,
      opacity: this.globalAlpha,
    };
  }
}
