// One metric against each of the other dimensions, a dot for each run.

import { Chart, formatValue, type Line, runColors, SaveFigure, useMemo } from "runboard";
import type { Row } from "./data";
import type { Dimension } from "./dimensions";

function Plot({ rows, x, y }: { rows: readonly Row[]; x: Dimension; y: Dimension }) {
  const lines = useMemo(
    () =>
      rows.flatMap((row): Line | [] => {
        const [place, across, value] = [x.placeOf(row), x.read(row), Number(y.read(row))];
        if (!Number.isFinite(place + value)) return [];
        const cells = () => [formatValue(value), x.isMetric ? formatValue(Number(across)) : String(across)];
        return {
          run: row.run,
          label: row.run,
          color: runColors.value.get(row.run) ?? "gray",
          x: [place],
          y: [value],
          cells,
        };
      }),
    [rows, x, y, runColors.value],
  );
  const chart = { lines, xKind: "number" as const, xTicks: x.ticks };
  const title = `${y.name} by ${x.name}`;
  return (
    <section class="rb-card" aria-label={title} aria-busy={false}>
      <header>
        <h3 class="rb-name">{x.name}</h3>
        <SaveFigure figure={{ ...chart, title, xName: x.name, yName: y.name }} />
      </header>
      <Chart {...chart} label={title} xName={x.name} columns={[y.name, x.name]} />
    </section>
  );
}

export function ScatterPlots({
  rows,
  dimensions,
  y,
}: {
  rows: readonly Row[];
  dimensions: readonly Dimension[];
  y: Dimension;
}) {
  return (
    <div class="hparams-scatter">{dimensions.map((x) => x !== y && <Plot key={x.name} rows={rows} x={x} y={y} />)}</div>
  );
}
