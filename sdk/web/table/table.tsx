// biome-ignore-all lint/a11y/useSemanticElements: a <table> cannot lay out rows that come and go as it scrolls.
// biome-ignore-all lint/a11y/useFocusableInteractive: the rows of a table, unlike those of a grid, take no focus.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { lighting } from "../cards/legend";
import { FilterInput } from "../controls/filter-input";
import { Icon } from "../controls/icon";
import { VirtualRows } from "../controls/virtual-rows";
import { formatCount, formatInteger, formatValue } from "../format";
import { save } from "../save";
import { textSetting } from "../state/address";
import { type Column, csvOf, filterRows, nestRows, sortRows } from "./rows";
import "./table.css";

const ROW_HEIGHT = 28;
const TALL_ROW_HEIGHT = 44;
const NUMBER_WIDTH = 96;
const MIN_TEXT_WIDTH = 184;
const SCROLL_BAR_WIDTH = 16;

export interface TableProps<Row> {
  /** What a screen reader calls it, and the name of its CSV file. */
  label: string;
  /** Rows are sorted again when either is another array. */
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  /** Its view is kept in the address as `ADDRESS.filter` and `ADDRESS.sort`. */
  address: string;
  /** A column's title, after "-" to descend. Without it, rows begin in the order given. */
  initialSort?: string;
  /** Makes it as tall as its rows, up to this many. Otherwise it fills what a column layout leaves it. */
  maxRows?: number;
  /** Makes its rows tall enough for two lines of text. */
  tall?: boolean;
  /** Leaves out the bar with the filter and the export. */
  plain?: boolean;
  /** Takes the place of that bar's filter. */
  filter?: ComponentChildren;
  /** More controls for that bar. A function is given the rows as they are shown. */
  children?: ComponentChildren | ((shown: readonly Row[]) => ComponentChildren);
  /** A row that stays in view, under the headings. */
  pinned?: Row;
  /** A row that this one stays right below, however they are sorted. Rows are sorted again when it is another function. */
  parentOf?(row: Row): Row | undefined;
  /** The name of the run that a row lights while the pointer is on it. */
  runOf?(row: Row): string;
  /** The address to which a click anywhere on a row leads. A cell should have the same link, for the keyboard. */
  linkOf?(row: Row): string;
}

function trackOf<Row>({ numeric, width = numeric ? NUMBER_WIDTH : undefined, minWidth = Infinity }: Column<Row>) {
  return { least: Math.min(minWidth, width ?? MIN_TEXT_WIDTH), most: width ? `${width}px` : "1fr" };
}

function Cell<Row>({ row, column }: { row: Row; column: Column<Row> }) {
  const value = column.value(row);
  const text = typeof value === "number" ? formatValue(value) : (value ?? "–");
  return (
    <span role="cell" class={column.numeric ? "rb-number" : "rb-name"} title={column.numeric ? undefined : text}>
      {column.cell ? column.cell(row) : text}
    </span>
  );
}

/** Any number of rows, to sort, filter and export as CSV. */
export function Table<Row>(props: TableProps<Row>) {
  const { label, rows, columns, address, initialSort = "", maxRows, plain, pinned, parentOf, runOf, children } = props;
  const [filter, sort] = useMemo(
    () => [textSetting(`${address}.filter`), textSetting(`${address}.sort`)] as const,
    [address],
  );
  const order = sort.value || initialSort;
  const descending = order.startsWith("-");
  const sortedBy = columns.find(({ title }) => title === order.slice(descending ? 1 : 0));
  const sorted = useMemo(() => (sortedBy ? sortRows(rows, sortedBy, descending) : rows), [rows, sortedBy, descending]);
  const shown = useMemo(() => {
    const matching = filterRows(sorted, columns, filter.value);
    return parentOf ? nestRows(matching, parentOf) : matching;
  }, [sorted, columns, filter.value, parentOf]);

  const sortBy = (column: Column<Row>) => {
    const next = `${(column === sortedBy ? !descending : column.numeric && !column.smallestFirst) ? "-" : ""}${column.title}`;
    sort.value = next === initialSort ? "" : next;
  };
  const tracks = columns.map(trackOf);
  const layout = {
    "--columns": tracks.map(({ least, most }) => `minmax(${least}px, ${most})`).join(" "),
    minWidth: `${tracks.reduce((sum, { least }) => sum + least, SCROLL_BAR_WIDTH)}px`,
    height: maxRows ? `${(Math.min(Math.max(shown.length, 1), maxRows) + 1) * ROW_HEIGHT}px` : "100%",
  };
  const linking = (row: Row) =>
    props.linkOf && {
      "data-links": true,
      onClick({ target }: MouseEvent) {
        const isOnControl = target instanceof Element && target.closest("a, button, input");
        if (!isOnControl && !getSelection()?.toString()) location.hash = props.linkOf?.(row) ?? location.hash;
      },
    };
  const rowOf = (row: Row, position?: number) => (
    <div key={position} role="row" aria-rowindex={position} {...(runOf && lighting(runOf(row)))} {...linking(row)}>
      {columns.map((column) => (
        <Cell key={column.title} row={row} column={column} />
      ))}
    </div>
  );

  return (
    <div class="rb-table" data-fills={!maxRows} data-tall={props.tall}>
      {!plain && (
        <div class="rb-table-bar">
          {props.filter ?? <FilterInput label="Filter rows" setting={filter} />}
          {typeof children === "function" ? children(shown) : children}
          <span class="rb-muted rb-number">
            {shown.length < rows.length && `${formatInteger(shown.length)} of `}
            {formatCount(rows.length, "row")}
          </span>
          <button
            type="button"
            class="rb-button"
            onClick={() => save(new Blob([csvOf(shown, columns)], { type: "text/csv" }), label, "csv")}
          >
            Export CSV
          </button>
        </div>
      )}
      <div class="rb-table-frame">
        <div role="table" aria-label={label} aria-rowcount={shown.length + 1} style={layout}>
          <div role="row" class="rb-table-head" aria-rowindex={1}>
            {columns.map((column) => (
              <span
                key={column.title}
                role="columnheader"
                class={column.numeric ? "rb-number" : undefined}
                aria-sort={column === sortedBy ? (descending ? "descending" : "ascending") : undefined}
              >
                <button type="button" title={column.hint ?? column.title} onClick={() => sortBy(column)}>
                  <span class="rb-name">{column.heading ?? column.title}</span>
                  {column === sortedBy && <Icon name="chevron" />}
                </button>
              </span>
            ))}
          </div>
          {pinned !== undefined && rowOf(pinned)}
          {shown.length === 0 && <p class="rb-muted">{rows.length > 0 ? "No row matches the filter." : "No rows."}</p>}
          <VirtualRows role="rowgroup" items={shown} rowHeight={props.tall ? TALL_ROW_HEIGHT : ROW_HEIGHT}>
            {(row, index) => rowOf(row, index + 2)}
          </VirtualRows>
        </div>
      </div>
    </div>
  );
}
