// Makes pictures and sounds, and looks at what the page has drawn.

import type { Locator } from "playwright-core";

export type Rgb = [number, number, number];

/** A BMP of one colour. Its width is a multiple of 4, so that rows need no padding. */
export function bitmap(width: number, height: number, [red, green, blue]: Rgb): Buffer {
  const file = Buffer.alloc(54 + 3 * width * height).fill(Buffer.of(blue, green, red), 54);
  file.write("BM");
  for (const [at, number] of [
    [2, file.length],
    [10, 54],
    [14, 40],
    [18, width],
    [22, height],
    [26, 0x180001],
  ] as const) {
    file.writeUInt32LE(number, at);
  }
  return file;
}

/** A WAV of 8,000 samples a second, each from -1 to 1. */
export function wave(samples: readonly number[]): Buffer {
  const head = Buffer.alloc(44);
  head.write("RIFF    WAVEfmt                     data");
  const words = [
    [4, 36 + 2 * samples.length],
    [16, 16],
    [20, 0x10001],
    [24, 8000],
    [28, 16_000],
    [32, 0x100002],
    [40, 2 * samples.length],
  ] as const;
  for (const [at, number] of words) head.writeUInt32LE(number, at);
  return Buffer.concat([head, Buffer.from(Int16Array.from(samples, (sample) => sample * 32_767).buffer)]);
}

export interface Part {
  /** Shares of the element's width, and of its height from the top. */
  x?: [number, number];
  y?: [number, number];
}

/** How many pixels of a part of an element, as it is on screen, are mostly red, green or blue, or any vivid colour. */
export async function inkOf(element: Locator, part: Part = {}) {
  const shot = (await element.screenshot()).toString("base64");
  return element.evaluate(
    async (_, { shot, x = [0, 1], y = [0, 1] }) => {
      const picture = await createImageBitmap(
        new Blob([Uint8Array.from(atob(shot), (letter) => letter.charCodeAt(0))]),
      );
      const context = new OffscreenCanvas(picture.width, picture.height).getContext(
        "2d",
      ) as OffscreenCanvasRenderingContext2D;
      context.drawImage(picture, 0, 0);
      const [left = 0, right = 0] = x.map((share) => Math.round(share * picture.width));
      const [top = 0, bottom = 0] = y.map((share) => Math.round(share * picture.height));
      const { data } = context.getImageData(left, top, right - left, bottom - top);
      const ink = { red: 0, green: 0, blue: 0, vivid: 0 };
      for (let at = 0; at < data.length; at += 4) {
        const channels = [...data.subarray(at, at + 3)];
        const [least = 0, middle = 0, most = 0] = channels.toSorted((a, b) => a - b);
        if (most - least > 30) ink.vivid++;
        if (most - middle > 40) ink[(["red", "green", "blue"] as const)[channels.indexOf(most)] ?? "red"]++;
      }
      return ink;
    },
    { shot, ...part },
  );
}

/** Which of red, green and blue show in a part of an element. */
export async function huesOf(element: Locator, part: Part = {}): Promise<string[]> {
  const ink = await inkOf(element, part);
  return (["red", "green", "blue"] as const).filter((hue) => ink[hue] > 10);
}

export const isInked = async (element: Locator, part: Part) => (await inkOf(element, part)).vivid > 10;
