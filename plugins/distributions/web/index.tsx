// The distributions dashboard: for each tag, every run's median inside its bands of percentiles.

import {
  Card,
  type CardPlace,
  Chart,
  Empty,
  formatCount,
  formatIdRanges,
  formatInteger,
  formatValue,
  getJson,
  isPending,
  Legend,
  type Line,
  mountComponent,
  revisionOf,
  runColors,
  SaveFigure,
  SummaryCards,
  stepCursor,
  type TagInfo,
  useLive,
  useMemo,
  useRunsOf,
  View,
  zoomSetting,
} from "runboard";

const EXAMPLES = {
  PyTorch: `writer.add_histogram("fc1/weight", model.fc1.weight, step)`,
  Keras: `callback = keras.callbacks.TensorBoard("logs/my_run", histogram_freq=1)
model.fit(x, y, callbacks=[callback])`,
  JAX: `# With tensorboardX's SummaryWriter:
writer.add_histogram("fc1/weight", np.asarray(params["fc1"]), step)`,
};

/** A row is a step, and then the minimum, the percentiles 7, 16, 31, 50, 69, 84 and 93, and the maximum. */
interface Answer {
  run: string;
  rows: [string, ...(number | string)[]][];
  fault: string | null;
}

const MEDIAN = 5;
const COLUMNS = ["Min", "16%", "Median", "84%", "Max", "Step"];
/** How many places each band's edges are from the median. Where more runs overlap, fewer bands stay legible. */
const reachesFor = (runCount: number) => (runCount <= 2 ? [4, 3, 2, 1] : runCount <= 6 ? [4, 2] : [2]);

function lineOf({ run, rows }: Answer, runCount: number): Line {
  const column = (index: number) => rows.map((row) => Number(row[index]));
  const place = (row: number) => formatInteger(BigInt(rows[row]?.[0] ?? 0));
  return {
    run,
    label: run,
    color: runColors.value.get(run) ?? "gray",
    x: column(0),
    y: column(MEDIAN),
    bands: reachesFor(runCount).map((reach) => ({ low: column(MEDIAN - reach), high: column(MEDIAN + reach) })),
    place,
    cells: (row) => [
      ...[-4, -2, 0, 2, 4].map((reach) => formatValue(Number(rows[row]?.[MEDIAN + reach]), 4)),
      place(row),
    ],
  };
}

function DistributionCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const { tag } = info;
  const runs = useRunsOf(info);
  const zoom = useMemo(() => zoomSetting(`distributions.zoom.${tag}`), [tag]);
  const query = {
    tag,
    runs: formatIdRanges(runs.map((run) => run.id)),
    width: 2 ** Math.ceil(Math.log2(Math.max(place.width / Math.max(runs.length, 4), 16))),
    from: zoom.value.x?.min,
    to: zoom.value.x?.max,
  };
  const loaded = useLive(
    (signal) => getJson<Answer[]>("data/plugin/distributions/bands", query, signal),
    query,
    revisionOf(runs),
  );
  const answers = loaded.state === "ready" ? loaded.value : undefined;
  const lines = useMemo(
    () => answers?.map((answer) => lineOf(answer, answers.length)) ?? [],
    [answers, runColors.value],
  );
  const faulty = answers?.find(({ fault }) => fault);

  const content = () => (
    <>
      <Chart
        label={tag}
        lines={lines}
        xName="Step"
        columns={COLUMNS}
        zoom={zoom.value}
        rule={stepCursor.value === undefined ? undefined : Number(stepCursor.value)}
        onZoom={(next) => {
          zoom.value = next;
        }}
      />
      {faulty && <p class="rb-notice">{`${faulty.run}: ${faulty.fault}`}</p>}
      <Legend
        label="Last medians"
        entries={lines.map(({ label, color, y }) => ({
          run: label,
          color,
          value: y.length > 0 ? formatValue(y[y.length - 1] ?? Number.NaN, 3) : "empty",
        }))}
        overview={formatCount(lines.length, "run")}
      />
    </>
  );
  const figure = { title: tag, xName: "Step", yName: "Value", lines, zoom: zoom.value };
  return (
    <Card info={info} place={place} busy={isPending(loaded)} actions={<SaveFigure figure={figure} />}>
      {runs.length === 0 ? <Empty title="No selected run has this tag" /> : <View of={loaded}>{content}</View>}
    </Card>
  );
}

export const mount = mountComponent(() => (
  <SummaryCards name="distributions" noun="histograms" examples={EXAMPLES} stepped>
    {(info, place) => <DistributionCard info={info} place={place} />}
  </SummaryCards>
));
