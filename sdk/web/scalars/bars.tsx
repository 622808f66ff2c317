// One value for each run, as bars.

import { useMemo } from "preact/hooks";
import { lighting } from "../cards/legend";
import type { PaintedFigure } from "../chart/figure";
import type { Line } from "../chart/line";
import { clamp } from "../chart/scale";
import { VirtualRows } from "../controls/virtual-rows";
import { formatValue } from "../format";
import { labelsOf } from "../state/descriptions";
import { onPaper } from "../state/palette";
import { hoveredRun } from "../state/runs";
import "./scalars.css";

const ROW_HEIGHT = 24;
/** More are sorted by value. */
const MAX_IN_LIST_ORDER = 10;
const MAX_IN_FIGURE = 24;
/** A diverged run's bar is cut off if it would be this many times the longest of the others. */
const REACH = 3;

interface Bar {
  run: string;
  line: Line;
  label: string;
  value: number;
  /** As shares of the width. */
  from: number;
  to: number;
  isCut: boolean;
}

function barsOf(lines: readonly Line[], isLessBetter: boolean): Bar[] {
  const sign = isLessBetter ? 1 : -1;
  const valued = lines.filter((line) => line.y.length > 0).map((line) => ({ line, value: Number(line.y[0]) }));
  const finite = valued.filter(({ value }) => Number.isFinite(value));
  const longest = finite.reduce((most, { line, value }) => (line.mayLeave ? most : Math.max(most, Math.abs(value))), 0);
  const fitting = finite.map(({ value }) => value).filter((value) => Math.abs(value) <= (REACH * longest || Infinity));
  const [min, max] = [fitting.reduce((a, b) => Math.min(a, b), 0), fitting.reduce((a, b) => Math.max(a, b), 0)];
  const shareOf = (value: number) => clamp((value - min) / (max - min), 0, 1) || 0;
  const labels = labelsOf(valued.map(({ line }) => line.label));
  const bars = valued.map(({ line, value }, index) => ({
    line,
    value,
    run: line.run ?? line.label,
    label: labels[index] ?? line.label,
    from: shareOf(Math.min(value, 0)),
    to: shareOf(Math.max(value, 0)),
    isCut: !(value >= min && value <= max),
  }));
  return bars.length > MAX_IN_LIST_ORDER
    ? bars.sort((a, b) => +a.isCut - +b.isCut || sign * (a.value - b.value))
    : bars;
}

/** Draws the first value of each line. */
export function Bars(props: { label: string; lines: readonly Line[]; isLessBetter: boolean }) {
  const { label, lines, isLessBetter } = props;
  const bars = useMemo(() => barsOf(lines, isLessBetter), [lines, isLessBetter]);
  return (
    <div class="rb-chart rb-bars" aria-busy={false}>
      <VirtualRows items={bars} rowHeight={ROW_HEIGHT} role="list" aria-label={label}>
        {({ line, run, label: name, value, from, to, isCut }) => (
          <li
            key={line.label}
            title={line.caption ?? line.label}
            data-lit={hoveredRun.value === run}
            {...lighting(run)}
          >
            <span class="rb-name rb-muted rb-tail">
              <bdi>{name}</bdi>
            </span>
            <span
              class="rb-bar"
              data-is-cut={isCut}
              style={{ marginLeft: `${100 * from}%`, width: `${100 * (to - from)}%`, color: line.color }}
            />
            <span class="rb-number" data-is-cut={isCut}>
              {formatValue(value)}
            </span>
          </li>
        )}
      </VirtualRows>
    </div>
  );
}

export function barFigure(title: string, lines: readonly Line[], isLessBetter: boolean): PaintedFigure {
  return {
    title,
    xName:
      lines.length > MAX_IN_FIGURE
        ? `The ${isLessBetter ? "lowest" : "highest"} ${MAX_IN_FIGURE} of ${lines.length}`
        : title,
    yName: "",
    legend: [],
    paint({ context, width, height, color }) {
      const bars = barsOf(lines, isLessBetter).slice(0, MAX_IN_FIGURE);
      const [left, length, pitch] = [0.4 * width, 0.48 * width, Math.min(height / bars.length, 40)];
      context.textBaseline = "middle";
      for (const [index, { line, label, value, from, to }] of bars.entries()) {
        const middle = (index + 0.5) * pitch;
        context.fillStyle = onPaper(line.color);
        context.fillRect(left + from * length, middle - 0.35 * pitch, (to - from) * length, 0.7 * pitch);
        context.fillStyle = color("--text");
        context.textAlign = "right";
        context.fillText(line.bands ? (line.caption ?? label) : label, left - 6, middle);
        context.textAlign = "left";
        context.fillText(formatValue(value), left + to * length + 6, middle);
      }
    },
  };
}
