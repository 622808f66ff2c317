// One matrix as a table, shaded by each cell's share of its row.

import { formatInteger, formatValue, h, useRef, useSize } from "runboard";

/** In pixels: the room for the names of the classes, and for one character and one line of small text. */
const ROOM = { names: 72, character: 7, line: 12 };

const percent = (share) => `${formatValue(100 * share, 3)}%`;

function Cell({ row, predicted, count, isCorrect, text }) {
  // The root keeps a rare mistake visible beside a common success.
  const shade = count > 0 ? Math.sqrt(count / row.total) : 0;
  const share = count > 0 ? ` (${percent(count / row.total)})` : "";
  return h(
    "td",
    {
      class: isCorrect ? "correct" : "mistake",
      "data-strong": shade > 0.75,
      style: { "--shade": shade },
      title: `${row.name} taken for ${predicted.name}: ${formatValue(count)} of ${formatValue(row.total)}${share}`,
    },
    count > 0 && text,
  );
}

function Table({ rows, unit, size }) {
  const columnWidth = (size.width - ROOM.names) / rows.length;
  const rowHeight = (size.height - ROOM.names) / rows.length;
  const fits = (text) => text.length * ROOM.character <= columnWidth;
  const textOf = (count, row) => (unit === "count" ? formatValue(count) : formatValue((100 * count) / row.total, 2));
  const hasNumbers = rowHeight >= ROOM.line && rows.every((row) => row.counts.every((n) => !n || fits(textOf(n, row))));
  const heading = (scope, { name }) => h("th", { scope, class: "rb-name", title: name }, name);
  const cellsOf = (row) =>
    row.counts.map((count, column) => {
      const predicted = rows[column];
      return h(Cell, { row, predicted, count, isCorrect: predicted === row, text: hasNumbers && textOf(count, row) });
    });
  return h(
    "table",
    {
      "data-upright": !rows.every((row) => fits(row.name)),
      style: { "--classes": rows.length, "--line": `${Math.min(rowHeight, columnWidth)}px` },
    },
    h("tr", null, h("td"), ...rows.map((row) => heading("col", row))),
    rows.map((row) => h("tr", null, heading("row", row), cellsOf(row))),
  );
}

export function Heatmap({ matrix: { rows, accuracy, class_count: classCount }, unit }) {
  const frame = useRef(null);
  const size = useSize(frame);
  return h(
    "figure",
    { class: "heatmap" },
    h("span", { class: "axis predicted" }, "Predicted"),
    h("span", { class: "axis actual" }, "Actual"),
    h("div", { ref: frame }, size.width > 0 && h(Table, { rows, unit, size })),
    h(
      "figcaption",
      null,
      // JSON has no NaN, so the server sends it as a string.
      accuracy === "NaN" ? "No examples" : ["Accuracy ", h("b", null, percent(accuracy))],
      rows.length < classCount && ` · ${rows.length} most confused of ${formatInteger(classCount)}`,
    ),
  );
}
