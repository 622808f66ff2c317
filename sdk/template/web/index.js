// The tab. The page supplies "runboard", so there is nothing to install or bundle.

import {
  Empty,
  formatInteger,
  formatValue,
  getJson,
  h,
  mountComponent,
  revisionOf,
  runColors,
  runs,
  Swatch,
  selection,
  useLive,
  View,
} from "runboard";

// NaN and the infinities arrive as strings, which Number() reads.
const COLUMNS = {
  Run: (row) => [h(Swatch, { color: runColors.value.get(row.run) }), " ", row.run],
  Tag: (row) => row.tag,
  Step: (row) => formatInteger(row.step),
  Last: (row) => formatValue(Number(row.last)),
};

function Table({ rows }) {
  const selected = new Set(selection.names.value);
  const shown = rows.filter((row) => selected.has(row.run));
  if (shown.length === 0) {
    return h(Empty, { title: "Nothing to show" }, "No selected run has a scalar that matches --my_plugin_filter.");
  }
  const headings = Object.keys(COLUMNS).map((title) => h("th", null, title));
  const cellsOf = (row) => Object.values(COLUMNS).map((cell) => h("td", null, cell(row)));
  return h("table", null, h("tr", null, headings), ...shown.map((row) => h("tr", null, cellsOf(row))));
}

function Tab() {
  // Asked again whenever a run changes.
  const rows = useLive((signal) => getJson("data/plugin/my_plugin/rows", {}, signal), "rows", revisionOf(runs.value));
  return h(View, { of: rows }, (value) => h(Table, { rows: value }));
}

export const mount = mountComponent(Tab);
