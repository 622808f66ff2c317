// Under a chart: each run's last value in a card, and a table of them at full size.

import { formatCount, formatInteger, formatValue, hoveredRun, Swatch, setting, urlOf, VirtualRows } from "runboard";
import type { Summary } from "./summary";

const MAX_LEGEND_RUNS = 4;
const ROW_HEIGHT = 26;
const MAX_TABLE_ROWS = 8;

/** Handlers that light a run while the pointer is on an element. */
function lighting(run: string) {
  const light = (name: string | undefined) => () => {
    hoveredRun.value = name;
  };
  return { onPointerEnter: light(run), onPointerLeave: light(undefined) };
}

const valueText = (value: number | undefined) => (value === undefined ? "–" : formatValue(value));

/** The last values of a few runs. Of more, it gives their span, or the value of the one that is lit. */
export function Legend({ summaries }: { summaries: readonly Summary[] }) {
  const few = summaries.length <= MAX_LEGEND_RUNS;
  const listed = few ? summaries : summaries.filter(({ run }) => run === hoveredRun.value);
  return (
    <ul class="scalars-legend" aria-label="Last values">
      {listed.map(({ run, color, last }) => (
        <li key={run} title={run} {...(few && lighting(run))}>
          <Swatch color={color} />
          <span class="rb-name rb-muted">
            <bdi>{run}</bdi>
          </span>
          <span class="rb-number">{valueText(last)}</span>
        </li>
      ))}
      {listed.length === 0 && (
        <li>
          <span class="rb-name rb-muted">{overview(summaries)}</span>
        </li>
      )}
    </ul>
  );
}

function overview(summaries: readonly Summary[]): string {
  const values = summaries.flatMap(({ last }) => (last !== undefined && Number.isFinite(last) ? last : []));
  values.sort((a, b) => a - b);
  const ends = [...new Set([valueText(values[0]), valueText(values.at(-1))])];
  return `${formatCount(summaries.length, "run")}${values.length > 0 ? `, last ${ends.join(" to ")}` : ""}`;
}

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
export function RunTable({ tag, summaries }: { tag: string; summaries: readonly Summary[] }) {
  const { column: sortedBy, descending } = order.value;
  const height = (Math.min(summaries.length, MAX_TABLE_ROWS) + 1) * ROW_HEIGHT + 1;
  return (
    <section class="scalars-table" aria-label="Runs in this chart" style={{ height: `${height}px` }}>
      <div class="scalars-row scalars-headings" style={{ "--row-height": `${ROW_HEIGHT}px` }}>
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
        {({ run, color, last, min, max, step, count }) => (
          <div key={run} class="scalars-row" {...lighting(run)}>
            <span class="rb-name" title={run}>
              <Swatch color={color} />
              {run}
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
                  href={urlOf("data/plugin/scalars/scalars", { run, tag, format })}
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
