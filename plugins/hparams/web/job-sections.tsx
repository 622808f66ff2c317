// A job's results and settings on its page, beside the baseline's.

import {
  attempts,
  baselineRun,
  flagSetting,
  formatInteger,
  formatValue,
  getJson,
  type Run,
  revisionOf,
  sortByName,
  Toggle,
  useLive,
  View,
} from "runboard";
import { hasSeriousFinding, knownColumns, lessIsBetter, minutes, ROUTES, type Value } from "./data";

const MAX_RESULTS = 200;
const FEW_SETTINGS = 12;

const showsSame = flagSetting("job.all_settings");

interface Details {
  status: string;
  step: number | null;
  hparams?: Record<string, Value>;
  metrics: Record<string, number | string | null>;
}

function useBesideBaseline(job: Run) {
  const runs = [job, ...attempts.value.filter(({ name }) => name === baselineRun.value && name !== job.name)];
  const ask = (run: Run, abort: AbortSignal) =>
    getJson<Details[]>(`${ROUTES}/runs`, { format: "json", runs: run.id }, abort);
  return useLive(
    async (abort) => (await Promise.all(runs.map((run) => ask(run, abort)))).map(([details]) => details),
    runs.map(({ id }) => id),
    `${revisionOf(runs)}/${minutes.value}`,
  );
}

function Comparison(props: {
  heading: string;
  hasBase: boolean;
  rows: { name: string; own: string; base: string; isBetter?: boolean }[];
}) {
  return (
    <div class="hparams-facts">
      <table>
        {props.hasBase && (
          <thead>
            <tr>
              <th>{props.heading}</th>
              <th>This job</th>
              <th title={baselineRun.value}>Baseline</th>
            </tr>
          </thead>
        )}
        <tbody>
          {props.rows.map(({ name, own, base, isBetter }) => (
            <tr key={name}>
              <th>{name}</th>
              <td data-better={isBetter}>{own}</td>
              {props.hasBase && <td class="rb-muted">{base}</td>}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Results({ job }: { job: Run }) {
  const content = ([own, base]: (Details | undefined)[]) => {
    if (!own) return <p class="rb-muted">It has logged nothing yet.</p>;
    const [results, baseResults] = [own, base].map(
      (each) => new Map(Object.entries(each?.metrics ?? {}).filter(([, value]) => value !== null)),
    );
    const usual = knownColumns.value?.usual_tags.filter((tag) => results?.has(tag)) ?? [];
    const tags = [...new Set([...usual, ...sortByName(results?.keys() ?? [], String)])];
    const rows = tags.slice(0, MAX_RESULTS).map((name) => {
      const [value, other] = [Number(results?.get(name)), Number(baseResults?.get(name))];
      const isJudged = usual.includes(name) && value !== other && Number.isFinite(value - other);
      return {
        name,
        own: formatValue(value),
        base: baseResults?.has(name) ? formatValue(other) : "–",
        isBetter: isJudged && !hasSeriousFinding(job.name) ? value < other === lessIsBetter(`last:${name}`) : undefined,
      };
    });
    return (
      <>
        <p>
          <span class="hparams-tally" data-status={own.status}>
            {own.status}
          </span>
          {own.step !== null && ` at step ${formatInteger(own.step)}`}
          <span class="rb-muted">
            {tags.length > MAX_RESULTS
              ? `. The last values of ${MAX_RESULTS} of its ${formatInteger(tags.length)} tags:`
              : ". Last values:"}
          </span>
        </p>
        <Comparison heading="Tag" hasBase={base !== undefined} rows={rows} />
      </>
    );
  };
  return <View of={useBesideBaseline(job)}>{content}</View>;
}

export function Settings({ job }: { job: Run }) {
  const content = ([own, base]: (Details | undefined)[]) => {
    const [values, baseValues] = [own, base].map((each) => new Map(Object.entries(each?.hparams ?? {})));
    if (!values?.size) return <p class="rb-muted">It has logged no settings, and its folder has no file of them.</p>;
    const all = sortByName(new Set([...values.keys(), ...(baseValues?.keys() ?? [])]), String).map((name) => ({
      name,
      own: String(values.get(name) ?? "–"),
      base: String(baseValues?.get(name) ?? "–"),
    }));
    // Without a baseline, those that tell it from other jobs say most.
    const varied = new Set(knownColumns.value?.all_but_seed);
    const telling = all.filter((row) => (base ? row.own !== row.base : varied.has(row.name) || /seed$/.test(row.name)));
    const isWhole = showsSame.value || (!base && (telling.length === 0 || all.length <= FEW_SETTINGS));
    return (
      <>
        <Comparison heading="Setting" hasBase={base !== undefined} rows={isWhole ? all : telling} />
        {telling.length < all.length && (showsSame.value || !isWhole) && (
          <Toggle
            label={`All ${formatInteger(all.length)}, and not only those that differ ${base ? "from the baseline's" : "between jobs"}`}
            setting={showsSame}
          />
        )}
      </>
    );
  };
  return <View of={useBesideBaseline(job)}>{content}</View>;
}
