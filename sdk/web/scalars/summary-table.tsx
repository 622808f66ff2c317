// Under a chart at full size: each line's numbers.

import { lighting } from "../cards/legend";
import { Swatch } from "../controls/swatch";
import { TailName } from "../controls/tail-name";
import { VirtualRows } from "../controls/virtual-rows";
import { urlOf } from "../data/requests";
import { formatInteger, formatValue } from "../format";
import { setting } from "../state/address";
import type { Summary } from "./summary";

const ROW_HEIGHT = 26;
const MAX_TABLE_ROWS = 8;

export const valueText = (value: number | undefined) => (value === undefined ? "–" : formatValue(value));

const COLUMNS = { run: "Run", last: "Last", min: "Min", max: "Max", step: "Step", count: "Points" };
type Column = keyof typeof COLUMNS;

/** A column's key, after a minus sign if it descends. */
const order = setting<{ column: Column; descending: boolean }>(
  "scalars.sort",
  ([text = ""]) => ({
    column: (Object.keys(COLUMNS) as Column[]).find((key) => key === text.replace(/^-/, "")) ?? "run",
    descending: text.startsWith("-"),
  }),
  ({ column, descending }) => (column === "run" && !descending ? [] : [`${descending ? "-" : ""}${column}`]),
);

/** Runs without a number in the column come last either way. */
function sorted(summaries: readonly Summary[]): Summary[] {
  const { column, descending } = order.value;
  if (column === "run") return descending ? [...summaries].reverse() : [...summaries];
  const rank = (summary: Summary) => {
    const value = Number(summary[column]);
    return Number.isNaN(value) ? Infinity : descending ? -value : value;
  };
  return [...summaries].sort((a, b) => rank(a) - rank(b) || 0);
}

/** Every run's numbers, sortable, with links to all of its points. */
export function SummaryTable({ download, summaries }: { download: string; summaries: readonly Summary[] }) {
  const { column: sortedBy, descending } = order.value;
  const height = (Math.min(summaries.length, MAX_TABLE_ROWS) + 1) * ROW_HEIGHT + 1;
  return (
    <section class="rb-scalars-table" aria-label="Runs in this chart" style={{ height: `${height}px` }}>
      <div class="rb-scalars-row rb-scalars-headings" style={{ "--row-height": `${ROW_HEIGHT}px` }}>
        {(Object.keys(COLUMNS) as Column[]).map((column) => (
          <button
            key={column}
            type="button"
            aria-pressed={column === sortedBy}
            onClick={() => {
              order.value = { column, descending: column === sortedBy && !descending };
            }}
          >
            {COLUMNS[column]}
            {column === sortedBy && (descending ? " ↓" : " ↑")}
          </button>
        ))}
        <span>Download</span>
      </div>
      <VirtualRows items={sorted(summaries)} rowHeight={ROW_HEIGHT}>
        {({ run, tag, label, color, last, min, max, step, count }) => (
          <div key={label} class="rb-scalars-row" {...lighting(run)}>
            <span class="rb-run">
              <Swatch color={color} />
              <TailName name={label} />
            </span>
            <span>{valueText(last)}</span>
            <span>{valueText(min)}</span>
            <span>{valueText(max)}</span>
            <span>{step === undefined ? "–" : formatInteger(step)}</span>
            <span>{formatInteger(count)}</span>
            <span>
              {["csv", "json"].map((format) => (
                <a
                  key={format}
                  href={urlOf(download, { run, tag, format, points: "all" })}
                  download={`${run}-${tag}.${format}`}
                >
                  {format.toUpperCase()}
                </a>
              ))}
            </span>
          </div>
        )}
      </VirtualRows>
    </section>
  );
}
