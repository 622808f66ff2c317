// Values as a table that scrolls both ways. Only the cells in view exist.

import { useRef, useSize, useState } from "runboard";
import { formatCell, isReal } from "./cells";
import type { Slab } from "./slab";
import { indexOn } from "./slicing";

const ROW_HEIGHT = 22;
const HEADING_WIDTH = 56;
/** For the sign that more columns follow. */
const MORE_WIDTH = 20;

/** The places of an axis that fit whole in `extent` pixels from `offset`. Half a number would mislead. */
function inView(offset: number, extent: number, size: number, count: number): number[] {
  const first = Math.max(0, Math.min(Math.floor(offset / size), count - 1));
  return Array.from(
    { length: Math.min(Math.max(Math.floor(extent / size), 1), count - first) },
    (_, place) => first + place,
  );
}

export function ValueTable({ slab }: { slab: Slab }) {
  const { rows, columns, dtype, rank, overTime } = slab;
  const scroller = useRef<HTMLElement>(null);
  const { width, height } = useSize(scroller);
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const columnWidth = isReal(dtype) && !dtype.endsWith("int64") ? 100 : 168;
  const shownColumns = inView(scroll.left, width - HEADING_WIDTH - MORE_WIDTH, columnWidth, columns.length);
  const shownRows = inView(scroll.top, height - ROW_HEIGHT, ROW_HEIGHT, rows.length);
  const hasMore = shownColumns.at(-1) !== columns.length - 1;

  return (
    <section
      class="debugger-values"
      ref={scroller}
      aria-label="Values"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys scroll it
      tabIndex={0}
      onScroll={({ currentTarget }) => setScroll({ left: currentTarget.scrollLeft, top: currentTarget.scrollTop })}
    >
      <div
        style={{
          width: `${HEADING_WIDTH + (columns.length + 1) * columnWidth}px`,
          height: `${(rows.length + 2) * ROW_HEIGHT}px`,
        }}
      >
        <table style={{ width: `${HEADING_WIDTH + shownColumns.length * columnWidth + (hasMore ? MORE_WIDTH : 0)}px` }}>
          <thead>
            <tr>
              <th style={{ width: `${HEADING_WIDTH}px` }}>{overTime ? "Time" : ""}</th>
              {shownColumns.map((column) => (
                <th key={column}>{rank === 2 ? indexOn(columns, column) : "Value"}</th>
              ))}
              {hasMore && <th style={{ width: `${MORE_WIDTH}px` }}>…</th>}
            </tr>
          </thead>
          <tbody>
            {shownRows.map((place) => (
              <tr key={place}>
                <th>{rows[place]?.index}</th>
                {shownColumns.map((column) => {
                  const cell = rows[place]?.cells[column];
                  if (cell === undefined) return <td key={column} />;
                  return (
                    <td key={column} title={String(cell)} data-bad={isReal(dtype) && !Number.isFinite(Number(cell))}>
                      {formatCell(cell, dtype)}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
