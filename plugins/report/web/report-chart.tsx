// The charts of a report.

import {
  Chart,
  categoryColor,
  detail,
  formatCount,
  formatValue,
  Legend,
  theme,
  useMemo,
  useState,
  type Zoom,
} from "runboard";
import { type ChartContents, colorOf, contents, type FamilyContents, labelOf, seriousOf, view } from "./contents";

const DASHES = [[], [6, 3], [1.5, 2.5], [8, 3, 1.5, 3]];

function linesOf({ title, axis, tags, answers }: ChartContents) {
  const mayLeave = !view.getAll("scalars.whole").includes(title);
  return answers.flatMap((ofTag, tagIndex) =>
    contents.lines.flatMap(({ name, jobs }, index) => {
      const answer = ofTag[index];
      if (!answer?.rows.length) return [];
      const isColoredByTag = tags.length > 1 && contents.lines.length === 1;
      const line = detail.groupLine(
        name,
        isColoredByTag ? categoryColor(tagIndex, theme.value) : colorOf(name),
        answer,
      );
      const marks = contents.annotations.flatMap(({ run, severity, step, text }) =>
        severity === "mark" && jobs.includes(run) && step !== null && axis === "step" ? { x: step, label: text } : [],
      );
      return {
        ...line,
        runs: answer.runs,
        cells: (row: number) => line.cells?.(row).slice(0, answer.runs > 1 ? undefined : 2) ?? [],
        label: tags.length > 1 ? `${labelOf(name)}: ${tags[tagIndex]}` : labelOf(name),
        dash: isColoredByTag ? undefined : DASHES[tagIndex % DASHES.length],
        marks: [...(line.marks ?? []), ...marks],
        mayLeave: mayLeave && jobs.flatMap(seriousOf).some(({ kind }) => kind !== "stall"),
      };
    }),
  );
}

function zoomOf(axis: string, title: string): Zoom {
  const ends = (view.get(`scalars.zoom.${axis}.${title}`) ?? "").split(",").map(Number.parseFloat);
  const rangeOf = ([min = Number.NaN, max = Number.NaN]: number[]) => (min < max ? { min, max } : undefined);
  return { x: rangeOf(ends), y: rangeOf(ends.slice(2)) };
}

export function ReportChart({ chart }: { chart: ChartContents }) {
  const lines = useMemo(() => linesOf(chart), [theme.value]);
  const [zoom, setZoom] = useState(zoomOf(chart.axis, chart.title));
  const along = detail.parseAxis(chart.axis) ?? "step";
  const most = Math.max(0, ...lines.map(({ runs }) => runs));
  const center = view.get("scalars.center") === "median" ? "median" : "mean";
  const remarks = [
    view.get("scalars.smoothing") && `smoothed by ${view.get("scalars.smoothing")}`,
    most > 1 &&
      detail
        .groupCaption(most, center, view.get("scalars.band") ?? "deviation")
        .replace(" of ", lines.every(({ runs }) => runs === most) ? " of " : " of up to "),
  ];
  const entries = lines.map(({ run = "", label, color, last }) => ({
    run,
    label,
    color,
    value: last === undefined ? "" : formatValue(last),
  }));
  return (
    <section class="rb-card" aria-label={chart.title}>
      <header>
        <h3 class="rb-name">
          {chart.title}
          <span class="rb-muted">{remarks.filter(Boolean).join("; ")}</span>
        </h3>
      </header>
      {along === "step" && lines.every(({ isOneValue }) => isOneValue) ? (
        <detail.Bars label={chart.title} lines={lines} isLessBetter={chart.is_less_better} />
      ) : (
        <>
          <Chart
            label={chart.title}
            lines={lines}
            xKind={detail.xKindOf(along)}
            xName={detail.axisName(along)}
            log={view.getAll("scalars.log").includes(chart.title)}
            logX={view.get("scalars.log_x") === "1"}
            ignoreOutliers={view.get("scalars.ignore_outliers") === "1"}
            columns={most > 1 ? ["Value", detail.axisName(along), "Band", "Runs"] : ["Value", detail.axisName(along)]}
            zoom={zoom}
            onZoom={setZoom}
          />
          <Legend label="Last values" entries={entries} overview={formatCount(lines.length, "line")} />
        </>
      )}
    </section>
  );
}

export function ReportFamily({ chart: { title, tags, run, family } }: { chart: FamilyContents }) {
  const log = view.getAll("scalars.log").includes(title);
  const drawing = useMemo(() => new detail.FamilyDrawing(family, log), []);
  const [zoom, setZoom] = useState(zoomOf("step", title));
  return (
    <section class="rb-card" aria-label={title}>
      <header>
        <h3 class="rb-name">
          {title}
          <span class="rb-muted">{`${formatCount(tags.length, "tag")} of ${labelOf(run)}`}</span>
        </h3>
      </header>
      <detail.FamilyChart family={title} members={tags} drawing={drawing} log={log} zoom={zoom} onZoom={setZoom} />
      <footer class="rb-footer">
        <detail.FamilyRamp drawing={drawing} />
      </footer>
    </section>
  );
}
