// A card of scalars: its chart, kept up to date, over a legend.

import { batch } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Card, CardButton } from "../cards/card";
import type { CardPlace, TagInfo } from "../cards/tag-info";
import { Chart } from "../chart/chart";
import { leavingLines } from "../chart/extent";
import type { Line } from "../chart/line";
import { SaveFigure } from "../chart/save-figure";
import { Empty, Loading, View } from "../controls/states";
import type { Parameters } from "../data/requests";
import { formatCount } from "../format";
import type { Run } from "../state/changes";
import { stepCursor } from "../steps/cursor";
import { Bars, barFigure } from "./bars";
import { Footer } from "./footer";
import { BAND_NAMES } from "./groups";
import { columnsFor, xKindOf } from "./lines";
import * as settings from "./settings";
import { summarize } from "./summary";
import { SummaryTable } from "./summary-table";
import { type Curve, DASHES, type Drawn, useCurves } from "./use-curves";
import "./scalars.css";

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
  /** More rows for the menu that saves the chart, given the runs on it, and a query for the SDK's `answer_points`. */
  saving?(runs: readonly Run[], points: () => Parameters): ComponentChildren;
}

export function ScalarCard({ plugin, download, info, place, curves = [info], ...props }: ScalarCardProps) {
  const { tag } = info;
  const [repeatsSteps, setRepeatsSteps] = useState(false);
  const asked = props.axis ?? settings.axis.value;
  // A link to some steps is a wish to see steps.
  const stepZoom = useMemo(() => settings.zoomSetting(`scalars.zoom.step.${tag}`), [tag]);
  const mayGoByOrder = asked === "step" && !settings.steppedTags.value.has(tag) && !stepZoom.value.x;
  const axis = settings.orderedTags.value.has(tag) || (repeatsSteps && mayGoByOrder) ? "order" : asked;
  const zoom = useMemo(() => settings.zoomSetting(`scalars.zoom.${axis}.${tag}`), [tag, axis]);
  const superseded = !settings.tagsWithoutAbandoned.value.has(tag);
  const view = { plugin, pixels: place.width, axis, range: zoom.value.x, superseded };
  const { loaded, drawn, along, settled, runs, pointsQuery } = useCurves(curves, view);
  useLayoutEffect(() => {
    if (settled) setRepeatsSteps(drawn.repeatsSteps);
  }, [settled, drawn.repeatsSteps]);
  const isTurning = drawn.repeatsSteps && mayGoByOrder && along === "step";
  const toggleOrder = () =>
    batch(() => {
      if (settings.orderedTags.value.has(tag) || asked !== "step" || !drawn.repeatsSteps) {
        settings.orderedTags.toggle(tag);
      } else if (mayGoByOrder || settings.steppedTags.value.has(tag)) {
        settings.steppedTags.toggle(tag);
      }
      stepZoom.value = {};
    });
  const summaries = useMemo(
    () => drawn.singles.map(({ series, ...who }) => summarize(who, series, along, zoom.value.x)),
    [drawn, zoom.value],
  );
  const isWhole = settings.wholeTags.value.has(tag);
  const lines = useMemo(
    () => (isWhole ? drawn.lines.map((line) => ({ ...line, mayLeave: false })) : drawn.lines),
    [drawn, isWhole],
  );
  const asBars = along === "step" && !zoom.value.x && hasOneValueEach(drawn);
  const chart = {
    lines,
    xName: settings.axisName(along),
    logX: settings.logX.value,
    xKind: xKindOf(along),
    log: settings.logTags.value.has(tag),
    ignoreOutliers: settings.ignoreOutliers.value,
    zoom: zoom.value,
  };
  const yName = curves.length === 1 ? (curves[0]?.tag ?? tag) : "Value";

  const title = info.display_name || tag;
  const isLessBetter = info.is_less_better ?? false;

  const actions = (
    <>
      {(zoom.value.x || zoom.value.y) && (
        <CardButton
          hint="Show everything again (double-click the chart, or press 0)"
          pressed
          onClick={() => {
            zoom.value = {};
          }}
        >
          Reset zoom
        </CardButton>
      )}
      {leavingLines(drawn.lines).length > 0 && (
        <CardButton
          hint="Fit the axis to diverged runs too"
          pressed={isWhole}
          onClick={() => settings.wholeTags.toggle(tag)}
        >
          Fit all
        </CardButton>
      )}
      {!asBars && (
        <CardButton hint="Logarithmic y axis" pressed={chart.log} onClick={() => settings.logTags.toggle(tag)}>
          Log
        </CardButton>
      )}
      {props.actions}
      <SaveFigure figure={asBars ? barFigure(title, lines, isLessBetter) : { ...chart, title, yName }}>
        {props.saving?.(runs, pointsQuery)}
      </SaveFigure>
    </>
  );
  const content = () => {
    if (isTurning) return <Loading />;
    if (drawn.lines.every(hasNoPlace)) return settled ? <Empty title={whyEmpty(along)} /> : <Loading />;
    const table = place.fullSize && summaries.length > 0 && <SummaryTable download={download} summaries={summaries} />;
    if (asBars) return [<Bars key="bars" label={tag} lines={lines} isLessBetter={isLessBetter} />, table];
    return (
      <>
        <Chart
          {...chart}
          label={tag}
          columns={drawn.groups.length > 0 ? groupColumns(along) : columnsFor(along, drawn)}
          rule={along === "step" && stepCursor.value !== undefined ? Number(stepCursor.value) : undefined}
          onZoom={(next) => {
            zoom.value = next;
          }}
        />
        {drawn.hasDashes && <Dashes curves={curves} />}
        <Unplaced drawn={drawn} along={along} />
        <Footer
          tag={tag}
          drawn={drawn}
          summaries={summaries}
          byOrder={axis === "order"}
          toggleOrder={asked === "order" ? undefined : toggleOrder}
        />
        {table}
      </>
    );
  };
  return (
    <Card info={info} place={place} actions={actions} busy={!settled || isTurning}>
      {runs.length === 0 ? <Empty title="No selected run has this tag" /> : <View of={loaded}>{content}</View>}
    </Card>
  );
}

const hasNoPlace = ({ x }: Line) => Array.prototype.every.call(x, Number.isNaN);
const hasOneValueEach = ({ singles, groups }: Drawn) =>
  singles.every(({ series }) => series.count === 1) &&
  2 * singles.filter(({ series }) => series.total > 1).length < Math.max(singles.length, 1) &&
  groups.every((group) => group.isOneValue);
const isTime = (along: settings.Axis) => along === "wall" || along === "relative";

function whyEmpty(along: settings.Axis): string {
  const xTag = settings.axisTag(along);
  if (isTime(along)) return "These logs have no times";
  return xTag === undefined ? "No points" : `These runs have no ${xTag} at these steps`;
}

function groupColumns(along: settings.Axis): string[] {
  const center = settings.groupCenter.value === "median" ? "Median" : "Mean";
  return [center, settings.axisName(along), BAND_NAMES[settings.groupBand.value] ?? "", "Runs"];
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
  const missing = drawn.lines.filter(hasNoPlace).length;
  if ((xTag === undefined && !isTime(along)) || missing === 0) return null;
  const reason = xTag === undefined ? "whose logs have no times" : `for want of ${xTag} in the same run`;
  return <p class="rb-notice">{`${formatCount(missing, "line")} left out, ${reason}`}</p>;
}
