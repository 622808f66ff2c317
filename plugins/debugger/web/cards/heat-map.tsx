// Two axes of numbers as colours: purple below zero, green above, and a pill's colours for NaN and the infinities.

import { detail, formatValue, theme, useLayoutEffect, useMemo, useRef, useState } from "runboard";
import { formatCell } from "./cells";
import type { Slab } from "./slab";
import { indexOn } from "./slicing";

type Color = readonly number[];

const SCALES = {
  light: { below: "#6d2a8f", zero: "#f1f2f4", above: "#12703f" },
  dark: { below: "#cf9bf2", zero: "#20242c", above: "#62dd96" },
};
/** Browsers refuse a much larger canvas. A longer axis shares pixels, of which a NaN or an infinity keeps its own. */
const MAX_SIDE = 8192;

const colorOf = (hex: string): Color => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));

function finiteRange({ rows }: Slab): { min: number; max: number } {
  let [min, max] = [Infinity, -Infinity];
  for (const value of rows.flatMap((row) => row.cells.map(Number)).filter(Number.isFinite)) {
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  return { min, max };
}

/** Colours values by their size against `reach`, alike on both sides of zero. */
function shader(reach: number): (value: number) => Color {
  const scale = SCALES[theme.value];
  const [below, zero, above] = [colorOf(scale.below), colorOf(scale.zero), colorOf(scale.above)];
  const nan = colorOf(detail.pillColor("nan"));
  const [low, high] = [colorOf(detail.pillColor("negativeInfinity")), colorOf(detail.pillColor("positiveInfinity"))];
  return (value) => {
    if (!Number.isFinite(value)) return value > 0 ? high : value < 0 ? low : nan;
    const [end, share] = [value < 0 ? below : above, Math.abs(value) / (reach || 1)];
    return zero.map((channel, index) => channel + ((end[index] ?? 0) - channel) * share);
  };
}

function paint(canvas: HTMLCanvasElement, { rows, columns }: Slab, shade: (value: number) => Color): void {
  const image = new ImageData(Math.min(columns.length, MAX_SIDE), Math.min(rows.length, MAX_SIDE));
  const isTaken = new Uint8Array(image.width * image.height);
  rows.forEach(({ cells }, row) => {
    const rowStart = Math.floor((row * image.height) / rows.length) * image.width;
    cells.forEach((cell, column) => {
      const pixel = rowStart + Math.floor((column * image.width) / columns.length);
      if (isTaken[pixel]) return;
      isTaken[pixel] = Number(!Number.isFinite(Number(cell)));
      image.data.set(shade(Number(cell)), pixel * 4);
      image.data[pixel * 4 + 3] = 255;
    });
  });
  canvas.width = image.width;
  canvas.height = image.height;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

export function HeatMap({ slab }: { slab: Slab }) {
  const { rows, columns, dtype, overTime } = slab;
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const { min, max } = useMemo(() => finiteRange(slab), [slab]);
  const shade = useMemo(() => shader(Math.max(-min, max)), [min, max, theme.value]);
  useLayoutEffect(() => {
    if (canvas.current) paint(canvas.current, slab, shade);
  }, [slab, shade]);

  const row = pointer && rows[Math.floor(pointer.y * rows.length)];
  const column = Math.floor((pointer?.x ?? 0) * columns.length);
  const cell = row?.cells[column];
  const place = overTime
    ? `time ${row?.index}, [${indexOn(columns, column)}]`
    : `[${row?.index}, ${indexOn(columns, column)}]`;
  const middle = Math.min(Math.max(min, 0), max);
  const stops = [min, middle, max].map(
    (value) => `rgb(${shade(value).join(" ")}) ${((value - min) / (max - min || 1)) * 100}%`,
  );

  return (
    <div class="debugger-heat">
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Heat map of ${rows.length} by ${columns.length}`}
        onPointerMove={({ offsetX, offsetY, currentTarget }) =>
          setPointer({ x: offsetX / currentTarget.clientWidth, y: offsetY / currentTarget.clientHeight })
        }
        onPointerLeave={() => setPointer(undefined)}
      />
      <p>
        <output class="rb-name">
          {cell === undefined
            ? `${rows.length} ${overTime ? "times" : "rows"} × ${columns.length}`
            : `${place} = ${formatCell(cell, dtype, 7)}`}
        </output>
        {min <= max && (
          <>
            {formatValue(min, 3)}
            <span style={{ background: `linear-gradient(to right, ${stops.join(", ")})` }} />
            {formatValue(max, 3)}
          </>
        )}
      </p>
    </div>
  );
}
