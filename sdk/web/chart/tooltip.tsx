// The table of values beside the cursor.

import { useLayoutEffect, useRef } from "preact/hooks";
import { Swatch } from "../controls/swatch";
import { formatInteger, formatValue } from "../format";
import { jobDescriptions } from "../state/descriptions";
import { at } from "./line";
import type { Hit } from "./nearest";
import { clamp } from "./scale";

export const TOOLTIP_ROWS = 8;
const OFFSET = 16;
const EDGE = 8;
/** From a chart taller than this, a tooltip outside it would be too far from the cursor. */
const TALL = 420;

const cellsOf = ({ line, row }: Hit) =>
  line.cells?.(row) ?? [line.y, line.x].map((column) => formatValue(at(column, row)));

/** `hits` come nearest first. The tooltip stays in the window, and off the chart that is being read if it can. */
export function Tooltip({ hits, columns }: { hits: readonly [Hit, ...Hit[]]; columns: readonly string[] }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tooltip = element.current;
    const chart = tooltip?.parentElement?.getBoundingClientRect();
    if (!tooltip || !chart) return;
    const { offsetWidth: width, offsetHeight: height } = tooltip;
    const x = chart.left + hits[0].left;
    const outside = (chart.height > TALL ? [] : [chart.bottom, chart.top - height]).find(
      (top) => top >= EDGE && top + height <= innerHeight - EDGE,
    );
    const beside = x + OFFSET + width <= innerWidth - EDGE ? x + OFFSET : x - OFFSET - width;
    const left = outside === undefined ? beside : x - width / 2;
    const top = outside ?? chart.top + hits[0].top - height - OFFSET;
    tooltip.style.left = `${clamp(left, EDGE, innerWidth - width - EDGE)}px`;
    tooltip.style.top = `${clamp(top, EDGE, innerHeight - height - EDGE)}px`;
  });

  return (
    <div class="rb-tooltip" role="tooltip" ref={element}>
      <table>
        <thead>
          <tr>
            <th>Run</th>
            {columns.map((column) => (
              <th key={column} class="rb-number">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {hits.slice(0, TOOLTIP_ROWS).map((hit, index) => (
            <tr key={index}>
              <td class="rb-name">
                <Swatch color={hit.line.color} />
                {jobDescriptions.value.get(hit.line.label)?.label || hit.line.label}
              </td>
              {cellsOf(hit).map((cell, column) => (
                <td key={column} class="rb-number">
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {hits.length > TOOLTIP_ROWS && <p>and {formatInteger(hits.length - TOOLTIP_ROWS)} more</p>}
    </div>
  );
}
