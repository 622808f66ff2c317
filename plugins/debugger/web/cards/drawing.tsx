// A card's values, drawn as it was asked.

import { Chart, type Line, theme, useMemo } from "runboard";
import { formatCell } from "./cells";
import { HeatMap } from "./heat-map";
import type { Shown, Slab } from "./slab";
import { ValueTable } from "./value-table";

const LINE_COLORS = { light: "#2560df", dark: "#76a5ff" };

function ValueLine({ slab, name }: { slab: Slab; name: string }) {
  const lines = useMemo<Line[]>(() => {
    const { rows } = slab;
    const [x, y] = [rows.map((row) => row.index), rows.map((row) => Number(row.cells[0]))];
    return [{ label: name, color: LINE_COLORS[theme.value], x, y }];
  }, [slab, theme.value]);
  const xName = slab.overTime ? "Time" : "Index";
  return <Chart label={name} lines={lines} xName={xName} columns={["Value", xName]} />;
}

export function Drawing({ shown, name }: { shown: Shown; name: string }) {
  switch (shown.kind) {
    case "none":
      return <p class="rb-state">{shown.why}</p>;
    case "image":
      return <img class="debugger-image" src={`data:image/png;base64,${shown.png}`} alt={name} />;
    case "number":
      return (
        <output class="debugger-number">{formatCell(shown.slab.rows[0]?.cells[0] ?? "", shown.slab.dtype, 8)}</output>
      );
    case "line":
      return <ValueLine slab={shown.slab} name={name} />;
    case "heat":
      return <HeatMap slab={shown.slab} />;
    case "table":
      return <ValueTable slab={shown.slab} />;
  }
}
