// Made-up figures, in the shapes of the JSON that TensorFlow 1 saved beside a TPU's trace.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

type Value = string | number;

/** `columns` maps ids to labels. */
function dataTable(columns: Record<string, string>, rows: Value[][], p: Record<string, string> = {}) {
  const cols = Object.entries(columns).map(([id, label], place) => ({
    id,
    label,
    type: typeof rows[0]?.[place],
    ...(id === "tooltip" && { p: { role: "tooltip" } }),
  }));
  return { cols, rows: rows.map((row) => ({ c: row.map((v) => ({ v })) })), p };
}

const VERDICT = "Your program is HIGHLY input-bound: 75% of a step is spent waiting.";

const steps = dataTable(
  {
    stepnum: "stepnum",
    tcComputeTimeMs: "Compute (in ms)",
    bcComputeTimeMs: "Sparse compute (in ms)",
    tcInfeedTimeMs: "Input (in ms)",
    tooltip: "tooltip",
    infeedPercentAverage: "% waiting",
  },
  [50, 70, 60].map((input, index) => [`${100 + index}`, 20, 0, input, "Retold", (100 * input) / (20 + input)]),
  {
    steptime_ms_average: "80.0",
    steptime_ms_standard_deviation: "8.2",
    steptime_ms_minimum: "70.0",
    steptime_ms_maximum: "90.0",
    tc_compute_ms_average: "20.00",
    tc_infeed_ms_average: "60.00",
    infeed_percent_average: "75.0",
    summary_conclusion: VERDICT,
  },
);

const overviewPage = [
  dataTable(
    { selfTimePercent: "Time (%)", cumulativeTimePercent: "Cumulative time (%)", operation: "Operation" },
    [
      [0.75, 0.75, "infeed"],
      [0.2, 0.95, "tower/conv"],
    ],
    { host_idle_time_percent: "12.0%", device_idle_time_percent: "1.5%", mxu_utilization_percent: "9.0%" },
  ),
  steps,
  { p: { host_count: "1", tpu_type: "Cloud TPU" } },
  dataTable(
    { tip_type: "tip_type", link: "link" },
    [
      ["host", 'Read <a href="https://example.com/input">the guide</a> <img src=x>on input.'],
      ["device", "Use larger batches."],
    ],
    { bottleneck: "host", statement: VERDICT, crs_statement: "All-reduces take 2%." },
  ),
];

const inputPipeline = [
  steps,
  {},
  dataTable(
    {
      op: "Input op",
      count: "Count",
      ms: "Total (ms)",
      share: "Of all",
      selfMs: "Self (ms)",
      selfShare: "Self, of all",
    },
    [
      ["Iterator::Map", 6, 150, 1, 112.5, 0.75],
      ["Iterator::Map::TFRecord", 6, 37.5, 0.25, 37.5, 0.25],
    ],
    { preprocessing_us: "112500.000", demanded_file_read_us: "37500.000" },
  ),
  dataTable({ link: "link" }, [["Map in parallel."]]),
];

const convolution = {
  name: "%conv.1",
  metrics: { time: 0.25, flops: 0.2, memoryBandwidth: 0.3 },
  xla: {
    expression: "%conv.1 = f32[100] convolution(%x, %w)",
    provenance: "tower/conv",
    layout: { dimensions: [{ size: 100, alignment: 128, semantics: "feature" }] },
  },
};

const opProfile = {
  byCategory: {
    metrics: { time: 1, flops: 0.2 },
    children: [
      { name: "convolution", metrics: convolution.metrics, children: [convolution] },
      { name: "infeed", metrics: { time: 0.75 } },
    ],
  },
  byProgram: { metrics: { time: 1, flops: 0.2 }, children: [{ name: "train_step", metrics: { time: 1, flops: 0.2 } }] },
};

const BUFFERS = { weights: 1e6, hidden: 4e6, logits: 2e6, loss: 3e6 };

const memoryViewer = {
  hloModule: {
    name: "train_step",
    computations: [
      {
        instructions: Object.entries(BUFFERS).map(([name, size]) => ({
          name,
          shape: { elementType: "F32", dimensions: [`${size / 4}`] },
          metadata: { opName: `tower/${name}` },
        })),
      },
    ],
  },
  bufferAssignment: {
    logicalBuffers: Object.entries(BUFFERS).map(([instructionName, size], id) => ({
      id: `${id}`,
      size: `${size}`,
      definedAt: { instructionName },
    })),
    bufferAllocations: [
      { size: "1000000", isEntryComputationParameter: true, assigned: [{}] },
      { size: "6000000", assigned: ["1", "2", "3"].map((logicalBufferId) => ({ logicalBufferId })) },
    ],
    heapSimulatorTraces: [
      {
        events: [1, 2, -1, 3, -2, -3].map((id) => ({ kind: id > 0 ? "ALLOC" : "FREE", bufferId: `${Math.abs(id)}` })),
      },
    ],
  },
};

const podStep = (stepNum: number, totals: number[]) => ({
  stepNum,
  podStatsPerCore: Object.fromEntries(
    totals.map((totalDurationUs, nodeId) => [
      nodeId,
      { hostName: "pod", nodeId, totalDurationUs, highFlopsComputeUs: 500, crsDurationUs: 100, bottleneck: "Compute" },
    ]),
  ),
  allReduceOpDb: [{ name: "all-reduce.1", dataSize: "30000001", durationUs: 99.5 }],
});

const FILES = {
  overview_page: overviewPage,
  input_pipeline: inputPipeline,
  op_profile: opProfile,
  memory_viewer: memoryViewer,
  pod_viewer: { podStatsSequence: { podStatsMap: [podStep(7, [800, 900]), podStep(8, [950, 700])] } },
  google_chart_demo: [dataTable({ name: "Name", size: "Size" }, [["<b>bold</b>", 1.5]])],
};

/** Writes every tool of the host "tpu." in the run "session", and gives the run's folder. */
export function writeLegacyTools(logdir: string): string {
  const folder = join(logdir, "plugins/profile/session");
  mkdirSync(folder, { recursive: true });
  for (const [name, json] of Object.entries(FILES))
    writeFileSync(join(folder, `tpu.${name}.json`), JSON.stringify(json));
  return folder;
}
