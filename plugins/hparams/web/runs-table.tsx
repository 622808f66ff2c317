// A row for each run.

import {
  addressOfJob,
  annotations,
  attempts,
  baselineRun,
  type Column,
  type ComponentChildren,
  chosenColors,
  detail,
  formatDuration,
  formatInteger,
  formatTime,
  formatValue,
  IconButton,
  jobs,
  labelsOf,
  runColors,
  selection,
  Table,
  Toggle,
  useMemo,
} from "runboard";
import {
  type Columns,
  hasSeriousFinding,
  hparamOf,
  hparamsIn,
  lessIsBetter,
  metricOf,
  type Row,
  titleOf,
} from "./data";
import { SeriousSign } from "./serious-sign";
import { chosenMetrics, onlyDiffering } from "./settings";
import { ConditionInput, MetricMenu, SelectTop } from "./table-tools";

// That of a digit, since run names are full of them.
const CHARACTER_WIDTH = 8.3;
const MIN_RUN_WIDTH = 240;
/** About as wide as the margin before an earlier attempt. */
const INDENT = "  ";

export const widthFor = (texts: readonly string[], spare = 36) =>
  Math.round(
    Math.min(
      texts.reduce((most, text) => Math.max(most, text.length), 6),
      44,
    ) * CHARACTER_WIDTH,
  ) + spare;

export const sortedByBest = ([metric]: readonly string[]) =>
  metric ? `${lessIsBetter(metric) ? "" : "-"}${titleOf(metric)}` : "";

function RunCell({ row, label, isNested }: { row: Row; label: string; isNested: boolean }) {
  const { run, attempt, earlier_of: earlierOf } = row;
  const isBaseline = baselineRun.value === run;
  return (
    <span class="hparams-run" data-nested={isNested}>
      <input
        type="checkbox"
        aria-label={`Show ${run}`}
        checked={selection.isTicked(run)}
        onChange={() => selection.toggle(run)}
      />
      <input
        type="color"
        aria-label={`Colour of ${run}`}
        title="Choose its colour"
        value={runColors.value.get(run)}
        onChange={({ currentTarget }) => {
          chosenColors.value = new Map(chosenColors.value).set(run, currentTarget.value);
        }}
      />
      {isNested ? (
        <span class="rb-name rb-muted" title={run}>
          attempt {attempt}
        </span>
      ) : (
        <a class="rb-name" href={addressOfJob(earlierOf ?? run)} title={run}>
          {label}
        </a>
      )}
      <SeriousSign runs={[run]} />
      <IconButton
        icon="pin"
        label={`Keep ${run} in view as the baseline`}
        pressed={isBaseline}
        onClick={() => {
          baselineRun.value = isBaseline ? "" : run;
        }}
      />
    </span>
  );
}

/** With a baseline, also how far a value is from that run's. */
function MetricCell({ value, base, metric }: { value: number | undefined; base: number | undefined; metric: string }) {
  if (value === undefined) return "–";
  if (!Number.isFinite(value)) return <span class="hparams-bad">{formatValue(value)}</span>;
  const change = base === undefined ? Number.NaN : value - base;
  return (
    <>
      {formatValue(value)}
      {Number.isFinite(base) && (
        <span class="hparams-change" data-better={change === 0 ? undefined : change < 0 === lessIsBetter(metric)}>
          {change !== 0 && `${change > 0 ? "+" : "−"}${formatValue(Math.abs(change), 2)}`}
        </span>
      )}
    </>
  );
}

const STATUS_HINTS = {
  live: "It has logged lately",
  finished: "Its logs say that it came to its end",
  died: "Its logs say that it failed, or it fell silent short of its declared length or of its siblings",
  silent: "It has stopped logging, and its logs do not say why",
  "run again": "A later attempt has taken its place",
};

const statusOf = (row: Row) => (row.earlier_of === undefined ? row.status : "run again");

/** Another plugin's column, which knows rows by their names. */
function byName({ value, cell, penalty, ...rest }: Column<string>): Column<Row> {
  return {
    ...rest,
    value: ({ run }) => value(run),
    cell: cell && (({ run }) => cell(run)),
    penalty: penalty && (({ run }) => penalty(run)),
  };
}

/** A metric that nobody chose needs a value in some row. */
const isWorthShowing = (rows: readonly Row[], index: number) =>
  chosenMetrics.value !== undefined || rows.length === 0 || rows.some((row) => metricOf(row, index) !== undefined);

/** None where no log has times. */
function timeColumns(): Column<Row>[] {
  const timed = new Map(
    attempts
      .peek()
      .filter((each) => each.start_time > 0)
      .map((each) => [each.name, each.attempts?.at(-1) ?? each]),
  );
  const started = ({ run }: Row) => {
    const attempt = timed.get(run);
    return attempt && formatTime(attempt.start_time);
  };
  const duration = ({ run }: Row) => {
    const attempt = timed.get(run);
    return attempt && attempt.last_time - attempt.start_time;
  };
  const columns: Column<Row>[] = [
    { title: "Started", value: started, cell: (row) => started(row)?.slice(0, -":SS".length) ?? "–", width: 136 },
    {
      title: "Duration",
      unit: "s",
      hint: "From its first event to its last",
      value: duration,
      cell: (row) => (timed.has(row.run) ? formatDuration(duration(row) ?? 0) : "–"),
      numeric: true,
      width: 84,
    },
  ];
  return timed.size > 0 ? columns : [];
}

function columnsOf(
  rows: readonly Row[],
  columns: Columns,
  metrics: readonly string[],
  baseline: Row | undefined,
  parentOf: (row: Row) => Row | undefined,
  added: readonly Column<string>[],
) {
  const allResults = metrics.map(
    (metric, index): Column<Row> => ({
      title: titleOf(metric),
      value: (row) => metricOf(row, index),
      cell: (row) => (
        <MetricCell value={metricOf(row, index)} base={baseline && metricOf(baseline, index)} metric={metric} />
      ),
      numeric: true,
      smallestFirst: lessIsBetter(metric),
      penalty: ({ run }) => Number(hasSeriousFinding(run)),
      width: Math.max(widthFor([titleOf(metric)]), baseline ? 140 : 0),
    }),
  );
  const results = allResults.filter((_, index) => isWorthShowing(rows, index));
  const fixed: Column<Row>[] = [
    {
      title: "Step",
      value: ({ step }) => step ?? undefined,
      cell: ({ step }) => (step === null ? "–" : formatInteger(step)),
      numeric: true,
    },
    {
      title: "Status",
      value: statusOf,
      cell: (row) => (
        <span class="hparams-status" data-status={statusOf(row)} title={STATUS_HINTS[statusOf(row)]}>
          {statusOf(row)}
        </span>
      ),
      width: 96,
    },
  ];
  const times = timeColumns();
  const taken = new Set(["Run", ...[...results, ...fixed, ...added, ...times].map(({ title }) => title)]);
  const hparams = hparamsIn(rows, columns)
    .filter(({ differs }) => differs || !onlyDiffering.value)
    .sort((a, b) => Number(b.differs) - Number(a.differs) || Math.sign(b.spread) - Math.sign(a.spread))
    .map(({ name, isNumeric }): Column<Row> => {
      const text = (row: Row) => hparamOf(row, name)?.toString();
      return {
        title: taken.has(name) ? `${name} (hparam)` : name,
        value: (row) => (isNumeric && text(row) !== undefined ? Number(hparamOf(row, name)) : text(row)),
        cell: (row) => text(row) ?? "–",
        numeric: isNumeric,
        smallestFirst: true,
        width: widthFor([name, ...rows.map((row) => text(row) ?? "")]),
      };
    });
  const labels = new Map(labelsOf(rows.map(({ run }) => run)).map((label, index) => [rows[index], label]));
  const labelOf = (row: Row) => labels.get(row) ?? labels.get(rows.find(({ run }) => run === row.run)) ?? row.run;
  const run: Column<Row> = {
    title: "Run",
    value: (row) => row.run,
    cell: (row) => (
      <RunCell row={row} label={labelOf(row)} isNested={row !== baseline && parentOf(row) !== undefined} />
    ),
  };
  return [
    {
      ...run,
      width: widthFor(
        rows.map((row) => (parentOf(row) ? `${INDENT}attempt ${row.attempt}` : labelOf(row))),
        116,
      ),
      minWidth: MIN_RUN_WIDTH,
    },
    ...results,
    ...fixed,
    ...added.map(byName),
    ...times,
    ...hparams,
  ];
}

export function RunsTable(props: {
  rows: readonly Row[];
  /** The baseline's, even if it is not among the rows. */
  baseline: Row | undefined;
  metrics: readonly string[];
  columns: Columns;
  children?: ComponentChildren;
}) {
  const { rows, baseline, metrics, columns } = props;
  const parentOf = useMemo(() => {
    const byName = new Map(rows.map((row) => [row.run, row]));
    return ({ earlier_of: run }: Row) => (run === undefined ? undefined : byName.get(run));
  }, [rows]);
  const added = detail.askExtensions(({ runColumns }) => runColumns?.());
  const addedValues = JSON.stringify(added.map(({ title, value }) => [title, rows.map(({ run }) => value(run))]));
  const shownColumns = useMemo(
    () => columnsOf(rows, columns, metrics, baseline, parentOf, added),
    [
      rows,
      columns,
      metrics,
      baseline,
      onlyDiffering.value,
      addedValues,
      annotations.all.value,
      detail.jobDescriptions.value,
    ],
  );
  const withParts = ({ run, hparams, part }: Row) => [
    run,
    ...(hparams && !part && run !== "."
      ? jobs.peek().flatMap(({ name }) => (name.startsWith(`${run}/`) ? name : []))
      : []),
  ];
  return (
    <Table
      label="Runs"
      address="table"
      rows={rows}
      columns={shownColumns}
      initialSort={sortedByBest(metrics.filter((_, index) => isWorthShowing(rows, index)))}
      pinned={baseline}
      parentOf={parentOf}
      runOf={(row) => row.run}
      filter={
        <>
          {props.children}
          <ConditionInput />
        </>
      }
    >
      {(shown) => (
        <>
          <MetricMenu columns={columns}>
            <Toggle label="Only hyperparameters that differ" setting={onlyDiffering} />
          </MetricMenu>
          <SelectTop
            allRuns={() => shown.flatMap(withParts)}
            runsOfRows={() => shown.filter((row) => !parentOf(row)).map(withParts)}
          />
        </>
      )}
    </Table>
  );
}
