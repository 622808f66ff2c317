// The tab, on the kit as the manual of runboard 1.0 named it.

import * as kit from "runboard";

const { h, useLive, View } = kit;

const DOCUMENTED =
  `mountComponent h useState useEffect useMemo useRef signal computed effect getJson getBytes urlOf reasonOf
  useLive useTicks whileVisible View Loading Failed Empty HowToLog runs selectedRuns runColors hoveredRun Swatch
  textSetting flagSetting numberSetting choiceSetting setSetting setting runGroups groupColors baselineRun chosenColors
  SummaryCards RunCard TagCards Card stepCursor useAtCursor StepBar StepLabel GraphViewer Chart Legend SaveFigure
  ScalarCard ScalarToolbar Canvas SpaceView categoryColor rampColor Table Choice Select Slider Toggle FilterInput
  CheckedInput IconButton Menu NamePicker VirtualRows useSize lazy formatValue formatInteger formatCount formatBytes
  formatDuration formatTime describeDamage TailName revisionOf server`.split(/\s+/);

const ROUTE = "data/plugin/notes";
const view = kit.choiceSetting("notes.view", ["rows", "notes", "charts"]);
const doubled = kit.flagSetting("notes.doubled");

function Rows() {
  const { selectedRuns, runColors, runs } = kit;
  const loaded = useLive((signal) => kit.getJson(`${ROUTE}/rows`, {}, signal), "rows", kit.revisionOf(runs.value));
  const columns = [
    {
      title: "Run",
      value: (row) => row.run,
      cell: (row) => [h(kit.Swatch, { color: runColors.value.get(row.run) }), h(kit.TailName, { name: row.run })],
    },
    { title: "Last", numeric: true, value: (row) => row.last * (doubled.value ? 2 : 1) },
  ];
  const lines = kit.useMemo(() => [{ label: "rise", color: kit.categoryColor(0, "light"), x: [0, 1], y: [1, 3] }], []);
  const isSelected = (row) => selectedRuns.value.some((run) => run.name === row.run);
  return [
    h("p", null, kit.formatCount(selectedRuns.value.length, "selected run")),
    h(kit.Toggle, { label: "Doubled", setting: doubled }),
    h(View, { of: loaded }, (rows) =>
      h(kit.Table, { label: "Rows", address: "notes.rows", rows: rows.filter(isSelected), columns }),
    ),
    h(kit.Chart, { label: "Rise", lines }),
  ];
}

function Notes() {
  return h(
    kit.SummaryCards,
    { name: "notes", noun: "notes", examples: {}, perRun: true, stepped: true },
    (info, place) => h(kit.RunCard, { plugin: "notes", info, place }, (at) => h("p", null, `Noted: ${at.value}`)),
  );
}

function Charts() {
  const index = useLive(
    (signal) => kit.getJson(`${ROUTE}/scalar_index`, {}, signal),
    "index",
    kit.server.catalog.value,
  );
  const card = (info, place) => h(kit.ScalarCard, { plugin: "notes", download: `${ROUTE}/scalars`, info, place });
  return h(View, { of: index }, ({ tags }) =>
    h(kit.TagCards, { name: "notes", tags, toolbar: h(kit.ScalarToolbar, { tags: tags.map(({ tag }) => tag) }) }, card),
  );
}

function Tab() {
  const missing = DOCUMENTED.filter((name) => !(name in kit));
  if (missing.length > 0) throw new Error(`The kit has lost ${missing.join(", ")}`);
  return [
    h(kit.Choice, { label: "View", options: { rows: "Rows", notes: "Entries", charts: "Charts" }, setting: view }),
    h({ rows: Rows, notes: Notes, charts: Charts }[view.value]),
  ];
}

export const mount = kit.mountComponent(Tab);
