// The tab: a card for each tag of each run. All cards follow one step, so that runs can be compared.

import {
  Card,
  Choice,
  choiceSetting,
  Empty,
  formatInteger,
  getJson,
  HowToLog,
  h,
  Loading,
  mountComponent,
  revisionOf,
  runs,
  server,
  setting,
  TagCards,
  useLive,
  View,
} from "runboard";
import { Heatmap } from "./heatmap.js";

const EXAMPLES = {
  "PyTorch, and JAX with tensorboardX": `from log_matrix import add_matrix
add_matrix(writer, "validation", counts.tolist(), ["cat", "dog"], step)`,
  "Keras and TensorFlow": `from log_matrix import write_matrix
with writer.as_default():
    write_matrix("validation", counts, ["cat", "dog"], step)`,
};

// Settings live in the address, so a link brings back the same view.
const unit = choiceSetting("confusion_matrix.unit", ["count", "percent"]);
/** Infinity follows the latest step. */
const chosenStep = setting(
  "confusion_matrix.step",
  ([text]) => (/^-?\d+$/.test(text) ? Number(text) : Infinity),
  (step) => (step === Infinity ? [] : [String(step)]),
);

/** Asks one of the plugin's routes, and asks again when `revision` changes. */
function useRoute(route, query, revision) {
  return useLive((signal) => getJson(`data/plugin/confusion_matrix/${route}`, query, signal), query, revision);
}

function StepSlider({ steps, index }) {
  const last = steps.length - 1;
  const onInput = ({ currentTarget: { valueAsNumber: chosen } }) => {
    chosenStep.value = chosen === last ? Infinity : steps[chosen];
  };
  const step = formatInteger(steps[index]);
  const range = { type: "range", max: last, value: index, disabled: last === 0, onInput };
  return h(
    "div",
    { class: "rb-field step-slider" },
    h("input", { ...range, "aria-label": "Step", "aria-valuetext": step }),
    h("output", { class: "rb-number" }, `Step ${step}`),
  );
}

/** The last matrix up to the chosen step, or else the first. The slider stays even if that matrix is faulty. */
function MatrixAtStep({ series, steps, revision }) {
  const reached = steps.filter((step) => step <= chosenStep.value).length;
  const index = Math.max(reached - 1, 0);
  const matrix = useRoute("matrix", { ...series, step: steps[index] }, revision);
  return [
    h(View, { of: matrix }, (value) => h(Heatmap, { matrix: value, unit: unit.value })),
    h(StepSlider, { steps, index }),
  ];
}

function MatrixCard({ info, place }) {
  const series = { run: info.run, tag: info.tag };
  const revision = revisionOf(runs.value.filter((run) => run.name === info.run));
  const steps = useRoute("steps", series, revision);
  const content = (value) =>
    value.length > 0
      ? h(MatrixAtStep, { series, steps: value, revision })
      : h(Empty, { title: "A restart superseded every step" });
  return h(Card, { info, place }, h(View, { of: steps }, content));
}

function NoMatrices() {
  if (server.loading.value) return h(Loading, null, "Reading the logs…");
  return h(
    Empty,
    { title: "No confusion matrices yet" },
    h("p", null, "Log one with ", h("code", null, "log_matrix.py"), ", which comes with this plugin's source."),
    h(HowToLog, { examples: EXAMPLES }),
  );
}

function Dashboard() {
  const index = useRoute("index", {}, server.catalog.value);
  const toolbar = h(Choice, { label: "Unit", options: { count: "Counts", percent: "% of row" }, setting: unit });
  const card = (info, place) => h(MatrixCard, { info, place });
  return h(View, { of: index }, (tags) =>
    tags.length > 0 ? h(TagCards, { name: "confusion_matrix", tags, toolbar }, card) : h(NoMatrices),
  );
}

export const mount = mountComponent(Dashboard);
