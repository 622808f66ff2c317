// Saves the whole drawing, whatever part of it is on screen.

import { save } from "../save";
import type { Size } from "./geometry";

const SVG = "http://www.w3.org/2000/svg";
/** Browsers give a blank picture, and no error, for a canvas much larger than these. */
const MAX_SIDE = 16_000;
const MAX_PIXELS = 16e6;

function svgOf(drawing: Element, { width, height }: Size, background: string): Blob {
  const create = (name: string, attributes: Record<string, string | number>) => {
    const element = document.createElementNS(SVG, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, `${value}`);
    return element;
  };
  const copy = drawing.cloneNode(true) as Element;
  // Ids come from the logs, and may hold characters that XML forbids.
  for (const element of copy.querySelectorAll("[data-id], [data-from]")) {
    for (const name of ["data-id", "data-from", "data-to"]) element.removeAttribute(name);
  }
  const svg = create("svg", { width: Math.ceil(width), height: Math.ceil(height), viewBox: `0 0 ${width} ${height}` });
  svg.append(create("rect", { width: "100%", height: "100%", fill: background }), copy);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function pngOf(svg: Blob, { width, height }: Size): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, MAX_SIDE / Math.max(width, height), Math.sqrt(MAX_PIXELS / (width * height)));
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("The browser could not make a PNG of this size. Download the SVG instead.");
  return png;
}

export async function download(drawing: Element, size: Size, background: string, name: string, format: "png" | "svg") {
  const svg = svgOf(drawing, size, background);
  save(format === "svg" ? svg : await pngOf(svg, size), name, format);
}
