// One run's family of tags, drawn as lines on a colour ramp or as a heat map.

import { useState } from "preact/hooks";
import { Chart } from "../chart/chart";
import type { Line, Zoom } from "../chart/line";
import { Canvas } from "../controls/canvas";
import { formatInteger, formatValue } from "../format";
import { type Cell, type Heat, HeatMap, rampAt } from "./heat-map";

interface Lines {
  lines: { tag: string; number: number; steps: number[]; values: (number | string)[] }[];
}

export type FamilyAnswer = Lines | Heat;

/** What precedes and follows the number. A member first differs from its family's name where that has "*". */
export function endsOfFamily(family: string, member: string) {
  let star = 0;
  while (star < family.length && family[star] === member[star]) star++;
  return { prefix: family.slice(0, star), suffix: family.slice(star + 1) };
}

export class FamilyDrawing {
  readonly map: HeatMap | undefined;
  readonly lines: Line[] = [];
  /** What the two ends of the ramp stand for. */
  readonly ends: string[];

  constructor(answer: FamilyAnswer, log: boolean) {
    if ("rows" in answer) {
      this.map = new HeatMap(answer, log);
      this.ends = [this.map.values.min, this.map.values.max].map((value) => formatValue(value, 3));
      return;
    }
    this.lines = answer.lines.map(({ tag, steps, values }, index) => ({
      label: tag,
      run: tag,
      color: rampAt(index / (answer.lines.length - 1)),
      x: steps,
      y: values.map(Number),
    }));
    this.ends = [answer.lines[0], answer.lines.at(-1)].map((line) => String(line?.number ?? ""));
  }
}

interface Props {
  family: string;
  members: readonly string[];
  drawing: FamilyDrawing;
  log: boolean;
  zoom: Zoom;
  onZoom(zoom: Zoom): void;
  /** A cell of the heat map was clicked. */
  onPick?(tag: string, step: number): void;
}

function HeatView({ family, members, map, onPick }: Props & { map: HeatMap }) {
  const [cell, setCell] = useState<Cell>();
  const { prefix } = endsOfFamily(family, members[0] ?? "");
  const member = cell && members.find((tag) => Number.parseInt(tag.slice(prefix.length), 10) === cell[3]);
  return (
    <Canvas
      label={`Heat map of ${family}`}
      paint={(target) => map.paint(target)}
      inputs={[map]}
      onPointerMove={({ offsetX, offsetY, currentTarget }) =>
        setCell(map.cellAt(offsetX, offsetY, currentTarget.getBoundingClientRect()))
      }
      onPointerLeave={() => setCell(undefined)}
      onClick={() => {
        if (cell && member) onPick?.(member, cell[2]);
      }}
    >
      <span class="rb-x-name rb-name rb-reading">
        {cell && member ? `${member}: ${formatValue(Number(cell[1]))} at step ${formatInteger(cell[2])}` : "Step"}
      </span>
    </Canvas>
  );
}

export function FamilyChart(props: Props) {
  const { family, drawing, log, zoom, onZoom } = props;
  if (drawing.map) return <HeatView {...props} map={drawing.map} />;
  return <Chart label={family} lines={drawing.lines} xName="Step" log={log} zoom={zoom} onZoom={onZoom} />;
}

export function FamilyRamp({ drawing }: { drawing: FamilyDrawing }) {
  const stops = [0, 0.25, 0.5, 0.75, 1].map(rampAt).join();
  return (
    <span class="rb-family-ramp rb-muted">
      {drawing.ends[0]}
      <span style={{ background: `linear-gradient(to right, ${stops})` }} />
      {drawing.ends[1]}
    </span>
  );
}
