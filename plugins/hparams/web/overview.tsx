// The cards that say how it is going: the best jobs so far, and which are live or have gone wrong.

import {
  addressOf,
  addressOfJob,
  annotations,
  Card,
  type CardPlace,
  type ComponentChildren,
  detail,
  Empty,
  formatIdRanges,
  formatInteger,
  formatValue,
  getJson,
  isPending,
  labelsOf,
  lighting,
  revisionOf,
  runColors,
  Swatch,
  selectedAttempts,
  type TagInfo,
  useLive,
  View,
  VirtualRows,
} from "runboard";
import {
  hasSeriousFinding,
  knownColumns,
  lessIsBetter,
  metricOf,
  metricsFor,
  minutes,
  ROUTES,
  type Row,
  titleOf,
} from "./data";

const PAUSE_MS = 1500;
const RANK_HEIGHT = 26;
const NEWS_HEIGHT = 42;
const STATUSES = ["live", "finished", "died", "silent"] as const;

interface Props {
  info: TagInfo;
  place: CardPlace;
}

function useSelectedRows(metrics: readonly string[]) {
  const selected = selectedAttempts.value.filter(({ earlier }) => !earlier);
  const query = { metric: metrics, hparams: 0, runs: formatIdRanges(selected.map(({ id }) => id)) };
  const load = async (abort: AbortSignal, previous: unknown) => {
    // Charts come first.
    if (previous) await detail.sleep(PAUSE_MS);
    return { metrics, rows: await getJson<Row[]>(`${ROUTES}/table`, query, abort) };
  };
  return useLive(load, query, `${revisionOf(selected)}/${minutes.value}`);
}

function labelsByName(rows: readonly Row[]): Map<string | undefined, string> {
  const names = rows.map(({ run }) => run);
  return new Map(labelsOf(names).map((label, index) => [names[index], label]));
}

function JobLink({ run, href, children }: { run: string; href: string; children: ComponentChildren }) {
  return (
    <a class="rb-item hparams-job" href={href} title={run} {...lighting(run)}>
      <Swatch color={runColors.value.get(run)} />
      {children}
    </a>
  );
}

function Ranking({ rows, metrics }: { rows: readonly Row[]; metrics: readonly string[] }) {
  const counts = metrics.map((_, each) => rows.filter((row) => metricOf(row, each) !== undefined).length);
  const index = counts.findIndex((count) => count > Math.max(...counts) / 2);
  const metric = metrics[index];
  if (metric === undefined) return <Empty title="These jobs have no result in common" />;
  const resultOf = (row: Row) => metricOf(row, index) ?? Number.NaN;
  const sign = lessIsBetter(metric) ? 1 : -1;
  // A loss of exactly 0 was not computed.
  const measured = rows.filter(
    (row) => metricOf(row, index) !== undefined && !(resultOf(row) === 0 && /loss/i.test(metric)),
  );
  const ranked = measured.filter((row) => Number.isFinite(resultOf(row)) && !hasSeriousFinding(row.run));
  ranked.sort((a, b) => sign * (resultOf(a) - resultOf(b)));
  const labels = labelsByName(rows);
  const reasons = [
    [measured.length - ranked.length, "with serious findings"],
    [rows.length - measured.length, "without a value"],
  ] as const;
  const leftOut = reasons.flatMap(([count, reason]) => (count > 0 ? `${formatInteger(count)} ${reason}` : []));
  return (
    <>
      <p class="rb-card-run">
        <span class="rb-name">{`By ${metric.startsWith("last:") ? "the last " : ""}${titleOf(metric)}, ${sign > 0 ? "lowest" : "highest"} first`}</span>
      </p>
      <VirtualRows items={ranked} rowHeight={RANK_HEIGHT}>
        {(row) => (
          <JobLink key={row.run} run={row.run} href={addressOfJob(row.run)}>
            <span class="rb-name" data-is-best={row === ranked[0]}>
              {labels.get(row.run)}
            </span>
            <span class="rb-number">{formatValue(resultOf(row))}</span>
          </JobLink>
        )}
      </VirtualRows>
      {leftOut.length > 0 && <p class="rb-footer rb-muted">{`Left out: ${leftOut.join(", and ")}`}</p>}
    </>
  );
}

export function BestCard({ info, place }: Props) {
  const loaded = useSelectedRows(knownColumns.value ? metricsFor(knownColumns.value) : []);
  return (
    <Card info={info} place={place} busy={isPending(loaded) || annotations.pending.value}>
      <View of={loaded}>{(answer) => <Ranking {...answer} />}</View>
    </Card>
  );
}

function News({ rows }: { rows: readonly Row[] }) {
  const labels = labelsByName(rows);
  const troubled = rows.flatMap(({ run }) => annotations.seriousOf(run).slice(0, 1));
  const live = rows.filter(({ run, status }) => status === "live" && !hasSeriousFinding(run));
  const notices = rows.flatMap(({ run }) =>
    annotations
      .of(run)
      .filter(({ severity }) => severity === "notice")
      .slice(0, 1),
  );
  const news = [
    ...troubled.map((finding) => ({ ...finding, href: addressOf(finding), isBad: true })),
    ...live.map(({ run, step }) => ({
      run,
      text: `Live, at step ${formatInteger(step ?? 0)}.`,
      href: addressOfJob(run),
      isBad: false,
    })),
    ...notices.map((finding) => ({ ...finding, href: addressOf(finding), isBad: false })),
  ];
  const counts = STATUSES.map((status) => ({ status, count: rows.filter((row) => row.status === status).length }));
  const calm =
    annotations.failure.value ??
    (annotations.pending.value ? "Looking for findings…" : "No job is live, and none has a finding");
  return (
    <>
      <p class="rb-card-run">
        {counts
          .filter(({ count }) => count > 0)
          .map(({ status, count }) => (
            <span key={status} class="hparams-tally" data-status={status}>{`${formatInteger(count)} ${status}`}</span>
          ))}
      </p>
      {news.length === 0 ? (
        <Empty title={calm} />
      ) : (
        <VirtualRows items={news} rowHeight={NEWS_HEIGHT}>
          {({ run, text, href, isBad }) => (
            <JobLink key={`${run}\n${text}`} run={run} href={href}>
              <span class="rb-name">
                {labels.get(run)}
                <span class="rb-name hparams-news" data-is-bad={isBad} title={text}>
                  {text}
                </span>
              </span>
            </JobLink>
          )}
        </VirtualRows>
      )}
    </>
  );
}

export function StatusCard({ info, place }: Props) {
  const loaded = useSelectedRows([]);
  return (
    <Card info={info} place={place} busy={isPending(loaded) || annotations.pending.value}>
      <View of={loaded}>{({ rows }) => <News rows={rows} />}</View>
    </Card>
  );
}
