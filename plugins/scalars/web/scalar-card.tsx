// One tag's card: its chart, kept up to date, over a legend.

import {
  Card,
  CardButton,
  type CardPlace,
  Chart,
  Empty,
  formatCount,
  Loading,
  type Run,
  revisionOf,
  runColors,
  type Setting,
  selection,
  server,
  stepCursor,
  type TagInfo,
  useLive,
  useMemo,
  useRunsOf,
  View,
  type Zoom,
} from "runboard";
import { Legend, RunTable } from "./legend";
import { columnsFor, linesOf, X_KINDS } from "./lines";
import { bucketCount, type ChartData, loadChart, type Query } from "./load";
import { axis, ignoreOutliers, logTags, smoothing, supersededTags, zoomSetting } from "./settings";
import { summarize } from "./summary";

export function ScalarCard({ info, place }: { info: TagInfo; place: CardPlace }) {
  const { tag } = info;
  const zoom = useMemo(() => zoomSetting(tag, axis.value), [tag, axis.value]);
  const runs = useRunsOf(info);
  // Unlike `runs`, this stays the same while they grow, so a run that logs other tags repaints nothing here.
  const names = useMemo(() => runs.map((run) => run.name), [selection.names.value, info.runs, server.catalog.value]);
  const revision = useMemo(() => revisionOf(runs), [runs]);
  const query: Query = {
    tag,
    width: bucketCount(place.width, runs.length),
    axis: axis.value,
    range: zoom.value.x,
    smoothing: smoothing.value,
    superseded: supersededTags.value.has(tag),
  };
  const data = useLive<ChartData>((signal, previous) => loadChart(query, runs, signal, previous), query, revision);

  const actions = (
    <>
      {(zoom.value.x || zoom.value.y) && (
        <CardButton
          hint="Show everything again (double-click the chart, or press 0)"
          onClick={() => {
            zoom.value = {};
          }}
        >
          Reset zoom
        </CardButton>
      )}
      <CardButton hint="Logarithmic y axis" pressed={logTags.value.has(tag)} onClick={() => logTags.toggle(tag)}>
        Log
      </CardButton>
    </>
  );
  const settled = data.state === "failed" || (data.state === "ready" && !data.stale && hasSeen(data.value, runs));
  return (
    <Card info={info} place={place} actions={actions} busy={!settled}>
      {runs.length === 0 ? (
        <Empty title="No selected run has this tag" />
      ) : (
        <View of={data}>
          {({ series }) => (
            <Curves tag={tag} names={names} series={series} zoom={zoom} fullSize={place.fullSize} settled={settled} />
          )}
        </View>
      )}
    </Card>
  );
}

function hasSeen({ seen }: ChartData, runs: readonly Run[]): boolean {
  return runs.every((run) => seen.has(run.id));
}

function Curves(props: {
  tag: string;
  names: readonly string[];
  series: ChartData["series"];
  zoom: Setting<Zoom>;
  fullSize: boolean;
  settled: boolean;
}) {
  const { tag, names, series, zoom, fullSize } = props;
  const along = axis.value;
  const shown = useMemo(
    () =>
      names.flatMap((run) => {
        const found = series.get(run);
        return found ? { run, series: found, color: runColors.value.get(run) ?? "gray" } : [];
      }),
    [series, names, runColors.value],
  );
  const smoothed = shown.some((each) => each.series.rows.smoothed.length > 0);
  const lines = useMemo(
    () => shown.flatMap(({ run, series, color }) => linesOf(run, series, { color, along, smoothed })),
    [shown, along],
  );
  const summaries = useMemo(
    () => shown.map(({ run, series, color }) => summarize(run, color, series, along, zoom.value.x)),
    [shown, along, zoom.value],
  );
  const superseded = shown
    .flatMap((each) => each.series.restarts)
    .reduce((sum, restart) => sum + restart.superseded, 0);

  if (shown.length === 0) return props.settled ? <Empty title="No points" /> : <Loading />;
  return (
    <>
      <Chart
        label={tag}
        lines={lines}
        xKind={X_KINDS[along]}
        log={logTags.value.has(tag)}
        ignoreOutliers={ignoreOutliers.value}
        columns={columnsFor(along, smoothed)}
        rule={along === "step" && stepCursor.value !== undefined ? Number(stepCursor.value) : undefined}
        zoom={zoom.value}
        onZoom={(next) => {
          zoom.value = next;
        }}
      />
      <footer class="scalars-footer">
        <Legend summaries={summaries} />
        {superseded > 0 && (
          <CardButton
            hint={`Show the ${formatCount(superseded, "point")} that later ones for the same steps replaced`}
            pressed={supersededTags.value.has(tag)}
            onClick={() => supersededTags.toggle(tag)}
          >
            Show superseded
          </CardButton>
        )}
      </footer>
      {fullSize && <RunTable tag={tag} summaries={summaries} />}
    </>
  );
}
