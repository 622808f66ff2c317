// Parallel coordinates: an axis for each dimension, and a line through them for each run. Dragging along an axis
// brushes it, and only the runs inside every brush stay lit.

import {
  Canvas,
  detail,
  hoveredRun,
  type PaintedFigure,
  type PaintTarget,
  type Pen,
  rampColor,
  useRef,
} from "runboard";
import { type Brush, brushes, brushOver, placesOf } from "./brushes";
import type { Row } from "./data";
import type { Dimension } from "./dimensions";

const MARGIN = { top: 34, bottom: 34, side: 70 };
/** Below the axis, for runs that have no value. */
const NO_VALUE_OFFSET = 20;
const MIN_PITCH = 110;
const GRIP = 22;
const TICK_ROOM = 14;

function geometry({ width, height }: { width: number; height: number }, count: number) {
  const length = height - MARGIN.top - MARGIN.bottom;
  const pitch = (width - 2 * MARGIN.side) / Math.max(count - 1, 1);
  return {
    pitch,
    left: (axis: number) => Math.round(count > 1 ? MARGIN.side + axis * pitch : width / 2),
    top: (place: number) => MARGIN.top + (Number.isNaN(place) ? length + NO_VALUE_OFFSET : (1 - place) * length),
    placeAt: (top: number) => detail.clamp(1 - (top - MARGIN.top) / length, 0, 1),
  };
}

function paintAxes(target: PaintTarget<Pen>, rows: readonly Row[], dimensions: readonly Dimension[]): void {
  const { context, color } = target;
  const { left, top, pitch } = geometry(target, dimensions.length);
  const write = (text: string, x: number, y: number, ink: string) => {
    const room = Math.max(Math.floor(Math.min(pitch, 2 * MARGIN.side) / 6.2), 8);
    const short = text.length > room ? `${text.slice(0, room - 1)}…` : text;
    context.strokeText(short, x, y);
    context.fillStyle = color(ink);
    context.fillText(short, x, y);
  };
  Object.assign(context, {
    globalAlpha: 1,
    lineWidth: 3,
    lineJoin: "round",
    strokeStyle: color("--surface"),
    textBaseline: "middle",
  });
  for (const [axis, dimension] of dimensions.entries()) {
    const { name, ticks, placeOf } = dimension;
    const brush = brushes.value.get(name);
    const range = brush && placesOf(brush, dimension, rows);
    context.fillStyle = color("--muted");
    context.fillRect(left(axis), top(1), 1, top(0) - top(1));
    Object.assign(context, { fillStyle: color("--accent"), globalAlpha: 0.4 });
    if (range) context.fillRect(left(axis) - 6, top(range.max) - 2, 13, top(range.min) - top(range.max) + 4);
    Object.assign(context, { textAlign: "center", globalAlpha: 1 });
    write(name, left(axis), 14, "--text");
    context.textAlign = "right";
    let last = Infinity;
    for (const { value, label } of ticks) {
      if (last - top(value) < TICK_ROOM) continue;
      last = top(value);
      write(label, left(axis) - 9, last, "--muted");
    }
    if (rows.some((row) => Number.isNaN(placeOf(row)))) write("none", left(axis) - 9, top(Number.NaN), "--muted");
  }
}

interface Props {
  rows: readonly Row[];
  /** Those inside every brush. */
  lit: readonly Row[];
  dimensions: readonly Dimension[];
  shade: Dimension | undefined;
}

const shadeAt = (place: number) => `rgb(${rampColor(place).join()})`;

function paintRows(
  target: PaintTarget<Pen>,
  rows: readonly Row[],
  dimensions: readonly Dimension[],
  ink: (row: Row) => string,
): void {
  const { left, top } = geometry(target, dimensions.length);
  for (const row of rows) {
    target.context.beginPath();
    for (const [axis, { placeOf }] of dimensions.entries()) target.context.lineTo(left(axis), top(placeOf(row)));
    target.context.strokeStyle = ink(row);
    target.context.stroke();
  }
}

function paintAll(target: PaintTarget<Pen>, { rows, lit, dimensions, shade }: Props): void {
  const shadeOf = (row: Row) =>
    shade && !Number.isNaN(shade.placeOf(row)) ? shadeAt(shade.placeOf(row)) : target.color("--muted");
  if (lit.length < rows.length) paintRows(target, rows, dimensions, () => target.color("--grid"));
  Object.assign(target.context, {
    globalAlpha: detail.clamp(8 / Math.sqrt(lit.length), 0.2, 0.85),
    lineWidth: lit.length > 200 ? 1 : 1.4,
  });
  paintRows(target, lit, dimensions, shadeOf);
  paintAxes(target, rows, dimensions);
}

/** Its axes bear their own names. */
export const parallelFigure = (props: Props): PaintedFigure => ({
  title: "Hyperparameters",
  xName: "",
  yName: "",
  legend:
    props.shade?.ticks.map(({ value, label }) => ({ label: `${props.shade?.name} ${label}`, color: shadeAt(value) })) ??
    [],
  paint: (target) => paintAll(target, props),
});

export function ParallelCoordinates(props: Props) {
  const { rows, lit, dimensions, shade } = props;
  const drag = useRef<{ dimension: Dimension; from: number }>(undefined);

  const hovered = rows.filter(({ run }) => run === hoveredRun.value);
  const paintHovered = (target: PaintTarget) => {
    target.context.lineWidth = 2.5;
    paintRows(target, hovered, dimensions, () => target.color("--text"));
  };

  const locate = (event: PointerEvent) => {
    const box = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    return { x, y, ...geometry(box, dimensions.length) };
  };
  const brush = (name: string, kept: Brush | undefined) => {
    const others = [...brushes.value].filter(([other]) => other !== name);
    brushes.value = new Map(kept ? [...others, [name, kept]] : others);
  };
  const onPointerDown = (event: PointerEvent) => {
    const { x, y, left, placeAt } = locate(event);
    const dimension = dimensions.find((_, axis) => Math.abs(left(axis) - x) < GRIP);
    if (!dimension) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    drag.current = { dimension, from: placeAt(y) };
    brush(dimension.name, undefined);
  };
  const onPointerMove = (event: PointerEvent) => {
    const { x, y, top, pitch, placeAt } = locate(event);
    if (drag.current) {
      const { dimension, from } = drag.current;
      const places = { min: Math.min(from, placeAt(y)), max: Math.max(from, placeAt(y)) };
      return brush(dimension.name, brushOver(dimension, rows, places));
    }
    const place = detail.clamp((x - MARGIN.side) / pitch, 0, dimensions.length - 1);
    const [from, to = from] = dimensions.slice(Math.floor(place));
    const distance = (row: Row) =>
      Math.abs(top(from?.placeOf(row) ?? 0) * (1 - (place % 1)) + top(to?.placeOf(row) ?? 0) * (place % 1) - y);
    const near = lit.filter((row) => distance(row) < 6);
    hoveredRun.value = near.sort((a, b) => distance(a) - distance(b))[0]?.run;
  };
  return (
    <div class="hparams-parallel">
      <div style={{ minWidth: `${(dimensions.length - 1) * MIN_PITCH + 2 * MARGIN.side}px` }}>
        <Canvas
          label="Parallel coordinates"
          paint={(target) => paintAll(target, props)}
          inputs={[rows, dimensions, shade, brushes.value]}
          onPointerDown={onPointerDown}
          onPointerMove={onPointerMove}
          onPointerUp={() => {
            drag.current = undefined;
          }}
          onPointerLeave={() => {
            hoveredRun.value = undefined;
          }}
        >
          <Canvas label={hovered[0]?.run ?? ""} paint={paintHovered} inputs={[hovered[0], dimensions]}>
            <span class="rb-name">{hovered[0]?.run}</span>
          </Canvas>
        </Canvas>
      </div>
    </div>
  );
}
