// Points and boxes, in the drawing's units.

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** `x` and `y` are the top left corner. */
export type Box = Point & Size;

export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);

export const centerOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

/** An SVG path that passes each point upright, so that edges leave and arrive square to their boxes. */
export function pathThrough(points: readonly Point[]): string {
  const n = (value: number) => Math.round(value * 10) / 10;
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${n(x)} ${n(y)}`;
      const middle = n((last.y + y) / 2);
      return `C${n(last.x)} ${middle} ${n(x)} ${middle} ${n(x)} ${n(y)}`;
    })
    .join("");
}
