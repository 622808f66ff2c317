// The page of a report. It draws what the file holds, and asks no server.

import { type Column, formatCount, formatInteger, formatTime, render, Swatch, Table } from "runboard";
import { colorOf, contents, labelOf, seriousOf } from "./contents";
import { ReportChart, ReportFamily } from "./report-chart";
import "./report.css";

const MAX_TABLE_ROWS = 20;
const MAX_SETTINGS = 12;

type Job = (typeof contents.jobs)[number];

const titleOf = (metric: string) =>
  metric.startsWith("last:") ? metric.slice("last:".length) : `${metric.replace(":", "(")})`;
const widthOf = (texts: readonly string[]) =>
  44 +
  7.5 *
    Math.min(
      texts.reduce((most, text) => Math.max(most, text.length), 6),
      48,
    );

function settingColumns(): Column<Job>[] {
  const settings = new Map(contents.jobs.map((job) => [job, new Map(Object.entries(job.hparams ?? {}))]));
  const valuesOf = (name: string) => new Set([...settings.values()].flatMap((each) => each.get(name) ?? []));
  const names = [...new Set([...settings.values()].flatMap((each) => [...each.keys()]))];
  return names
    .filter((name) => valuesOf(name).size > 1 && !/(dir|path|run_name)$/.test(name))
    .slice(0, MAX_SETTINGS)
    .map((name) => ({
      title: `${name} (hparam)`,
      heading: name,
      value: (job) => settings.get(job)?.get(name)?.toString(),
      width: widthOf([name, ...[...valuesOf(name)].map(String)]),
    }));
}

const columns: Column<Job>[] = [
  {
    title: "Job",
    value: ({ run }) => run,
    cell: ({ run }) => (
      <span class="rb-run">
        <Swatch color={colorOf(run)} />
        <span class="rb-name">{labelOf(run)}</span>
      </span>
    ),
    width: widthOf(contents.jobs.map(({ run }) => labelOf(run))),
  },
  ...contents.metrics.map(
    (metric, index): Column<Job> => ({
      title: titleOf(metric),
      value: ({ metrics }) => (metrics[index] === null ? undefined : Number(metrics[index])),
      numeric: true,
      penalty: ({ run }) => Number(seriousOf(run).length > 0),
      width: widthOf([titleOf(metric)]),
    }),
  ),
  {
    title: "Step",
    value: ({ step }) => step ?? undefined,
    cell: ({ step }) => (step === null ? "–" : formatInteger(step)),
    numeric: true,
  },
  { title: "Status", value: ({ status }) => status, width: 84 },
  { title: "Problem", value: ({ run }) => seriousOf(run)[0]?.text, width: 200 },
  ...settingColumns(),
];

function Remarks({
  title,
  items,
}: {
  title: string;
  items: readonly { run: string; text: string; severity?: string }[];
}) {
  if (items.length === 0) return null;
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      <ul>
        {items.map(({ run, text, severity }, index) => (
          <li key={index} data-severity={severity}>
            <b>{labelOf(run)}</b> {text}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Report() {
  const [lead] = contents.metrics;
  const { annotations } = contents;
  const marks = annotations
    .filter(({ severity }) => severity === "mark")
    .map((mark) => ({ ...mark, text: `Step ${formatInteger(mark.step ?? 0)}: ${mark.text}` }));
  const bySeverity = (wanted: string) => annotations.filter(({ severity }) => severity === wanted);
  return (
    <main class="report">
      <h1>{contents.title}</h1>
      <p class="rb-muted">{`${formatCount(contents.jobs.length, "job")}, as of ${formatTime(contents.time)}`}</p>
      <Table
        label="Jobs"
        address="table"
        rows={contents.jobs}
        columns={columns}
        initialSort={lead && `${contents.less_is_better ? "" : "-"}${titleOf(lead)}`}
        maxRows={MAX_TABLE_ROWS}
        runOf={({ run }) => run}
        plain
      />
      <Remarks title="Serious findings" items={bySeverity("serious")} />
      <Remarks
        title="Notes"
        items={[...Object.entries(contents.notes).map(([run, text]) => ({ run, text })), ...marks]}
      />
      <div class="report-charts">
        {contents.charts.map((chart) =>
          "family" in chart ? (
            <ReportFamily key={chart.title} chart={chart} />
          ) : (
            <ReportChart key={chart.title} chart={chart} />
          ),
        )}
      </div>
      {contents.charts_left_out > 0 && (
        <p class="rb-muted">{`Left out: ${formatCount(contents.charts_left_out, "more chart")}.`}</p>
      )}
      <Remarks title="Notices" items={bySeverity("notice")} />
    </main>
  );
}

document.title = contents.title;
render(<Report />, document.body);
