// A card of scalars: its chart, kept up to date, over a legend.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { Card, CardButton, type CardPlace, type TagInfo } from "../cards/card";
import { Legend, type LegendEntry } from "../cards/legend";
import { Chart } from "../chart/chart";
import { at, type Line } from "../chart/line";
import { SaveFigure } from "../chart/save-figure";
import { Empty, Loading, View } from "../controls/states";
import { formatCount } from "../format";
import type { Run } from "../state/changes";
import { stepCursor } from "../steps/cursor";
import { columnsFor, xKindOf } from "./lines";
import * as settings from "./settings";
import { type Summary, summarize } from "./summary";
import { SummaryTable, valueText } from "./summary-table";
import { type Curve, DASHES, type Drawn, useCurves } from "./use-curves";
import "./scalars.css";

const BAND_NAMES = { deviation: "± deviation", error: "± standard error", range: "Min to max" };

export interface ScalarCardProps {
  /** The plugin whose routes `chart` and `groups` are the SDK's `scalar_chart`. */
  plugin: string;
  /** The path of a route that is the SDK's `answer_scalars`. */
  download: string;
  info: TagInfo;
  place: CardPlace;
  /** By default, the card's own tag. */
  curves?: readonly Curve[];
  /** By default, the toolbar's. */
  axis?: settings.Axis;
  /** More buttons for the heading. */
  actions?: ComponentChildren;
  /** More rows for the menu that saves the chart, given the runs on it. */
  saving?(runs: readonly Run[]): ComponentChildren;
}

export function ScalarCard({ plugin, download, info, place, curves = [info], ...props }: ScalarCardProps) {
  const { tag } = info;
  const axis = settings.orderedTags.value.has(tag) ? "order" : (props.axis ?? settings.axis.value);
  const zoom = useMemo(() => settings.zoomSetting(`scalars.zoom.${axis}.${tag}`), [tag, axis]);
  const superseded = settings.supersededTags.value.has(tag);
  const view = { plugin, pixels: place.width, axis, range: zoom.value.x, superseded };
  const { loaded, drawn, along, settled, runs } = useCurves(curves, view);
  const summaries = useMemo(
    () => drawn.singles.map(({ series, ...who }) => summarize(who, series, along, zoom.value.x)),
    [drawn, zoom.value],
  );
  const chart = {
    lines: drawn.lines,
    xKind: xKindOf(along),
    log: settings.logTags.value.has(tag),
    ignoreOutliers: settings.ignoreOutliers.value,
    zoom: zoom.value,
  };
  const yName = curves.length === 1 ? (curves[0]?.tag ?? tag) : "Value";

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
      <CardButton hint="Logarithmic y axis" pressed={chart.log} onClick={() => settings.logTags.toggle(tag)}>
        Log
      </CardButton>
      {props.actions}
      <SaveFigure figure={{ ...chart, title: info.display_name || tag, xName: settings.axisName(along), yName }}>
        {props.saving?.(runs)}
      </SaveFigure>
    </>
  );
  const content = () => {
    if (drawn.lines.every(({ x }) => x.length === 0)) return settled ? <Empty title={whyEmpty(along)} /> : <Loading />;
    return (
      <>
        <Chart
          {...chart}
          label={tag}
          columns={drawn.groups.length > 0 ? groupColumns(along) : columnsFor(along, drawn.smoothed)}
          rule={along === "step" && stepCursor.value !== undefined ? Number(stepCursor.value) : undefined}
          onZoom={(next) => {
            zoom.value = next;
          }}
        />
        {drawn.hasDashes && <Dashes curves={curves} />}
        <Unplaced drawn={drawn} along={along} />
        <Footer tag={tag} drawn={drawn} summaries={summaries} />
        {place.fullSize && summaries.length > 0 && <SummaryTable download={download} summaries={summaries} />}
      </>
    );
  };
  return (
    <Card info={info} place={place} actions={actions} busy={!settled}>
      {runs.length === 0 ? <Empty title="No selected run has this tag" /> : <View of={loaded}>{content}</View>}
    </Card>
  );
}

function whyEmpty(along: settings.Axis): string {
  const xTag = settings.axisTag(along);
  return xTag === undefined ? "No points" : `These runs have no ${xTag} at these steps`;
}

function groupColumns(along: settings.Axis): string[] {
  const center = settings.groupCenter.value === "median" ? "Median" : "Mean";
  return [center, settings.axisName(along), BAND_NAMES[settings.groupBand.value], "Runs"];
}

function Dashes({ curves }: { curves: readonly Curve[] }) {
  return (
    <ul class="rb-dashes" aria-label="Tags">
      {curves.map(({ tag }, index) => (
        <li key={tag}>
          <svg aria-hidden="true">
            <path d="M0 4h22" stroke-dasharray={DASHES[index % DASHES.length]?.join(" ")} />
          </svg>
          <span class="rb-name">{tag}</span>
        </li>
      ))}
    </ul>
  );
}

function Unplaced({ drawn, along }: { drawn: Drawn; along: settings.Axis }) {
  const xTag = settings.axisTag(along);
  const missing = drawn.lines.filter(({ x }) => x.length === 0).length;
  if (xTag === undefined || missing === 0) return null;
  return <p class="rb-notice">{`${formatCount(missing, "line")} left out, for want of ${xTag} in the same run`}</p>;
}

const lastOf = ({ y }: Line) => (y.length > 0 ? at(y, y.length - 1) : undefined);

function Footer({ tag, drawn, summaries }: { tag: string; drawn: Drawn; summaries: readonly Summary[] }) {
  const ends = [...drawn.groups.map((line) => ({ ...line, run: line.run ?? "", last: lastOf(line) })), ...summaries];
  const entries: LegendEntry[] = ends.map(({ run, label, color, last }) => ({
    run,
    label,
    color,
    value: valueText(last),
  }));
  const values = ends.flatMap(({ last }) => (last !== undefined && Number.isFinite(last) ? last : []));
  values.sort((a, b) => a - b);
  const span = [...new Set([valueText(values[0]), valueText(values.at(-1))])].join(" to ");
  const noun = drawn.hasDashes ? "line" : drawn.groups.length > 0 ? "group" : "run";

  const restarts = drawn.singles.flatMap(({ series }) => series.restarts);
  const superseded = restarts.reduce((sum, restart) => sum + restart.superseded, 0);
  const byOrder = settings.orderedTags.value.has(tag);
  return (
    <Legend
      label="Last values"
      entries={entries}
      overview={`${formatCount(ends.length, noun)}${values.length > 0 ? `, last ${span}` : ""}`}
    >
      {(byOrder || restarts.some(({ repeats }) => repeats > 0)) && (
        <CardButton
          hint="Draw every point in the order in which it was written, for a tag that was logged without steps"
          pressed={byOrder}
          onClick={() => settings.orderedTags.toggle(tag)}
        >
          By order
        </CardButton>
      )}
      {superseded > 0 && !byOrder && (
        <CardButton
          hint={`Show the ${formatCount(superseded, "point")} that later ones for the same steps replaced`}
          pressed={settings.supersededTags.value.has(tag)}
          onClick={() => settings.supersededTags.toggle(tag)}
        >
          Show superseded
        </CardButton>
      )}
    </Legend>
  );
}
