// The profile in view against another, op by op.

import {
  Choice,
  type Column,
  choiceSetting,
  Empty,
  formatCount,
  Icon,
  navigate,
  showing,
  Table,
  textSetting,
  useMemo,
  View,
} from "runboard";
import { formatMicros, formatShare } from "../format";
import type { ProfileRun } from "../frame/catalog";
import { inProfile, inTimeline, Link } from "../link";
import { Picker } from "../picker";
import { useProfile } from "../request";
import { hostSetting, type ViewProps } from "../settings";
import { countColumn, exactly, timeColumn } from "./columns";
import { Omitted, Panel, Sheet } from "./parts";
import { Legend, type Split, SplitBar } from "./split";

interface Side {
  step_count: number;
  damage: string | null;
  are_ops: boolean;
  mean?: Split;
}

interface Difference {
  name: string;
  category: string;
  device: "host" | "device";
  is_kernel: boolean;
  base_count: number;
  count: number;
  base_total_us: number;
  total_us: number;
  base_self_us: number;
  self_us: number;
}

interface Comparison {
  /** If not, one of the two has no steps, and the figures are sums. */
  is_per_step: boolean;
  omitted: number;
  base: Side;
  current: Side;
  rows: Difference[];
}

type Query = Record<"run" | "host" | "base_run" | "base_host", string>;

const GROUPS = { device: "Accelerator's ops", host: "Host's ops", kernel: "Kernels" };
const groupOf = (row: Difference) => (row.is_kernel ? "kernel" : row.device);

const baseRun = textSetting("profile.base_run");
const baseHost = hostSetting("profile.base_host");
const group = choiceSetting("profile.compare.of", ["device", "host", "kernel"]);
const measure = choiceSetting("profile.compare.by", ["self", "total"]);

const before = (row: Difference) => row[`base_${measure.value}_us`];
const after = (row: Difference) => row[`${measure.value}_us`];
const change = (row: Difference) => after(row) - before(row);

function Signed({ by, text }: { by: number; text: string }) {
  if (by === 0) return <>{text}</>;
  return <span class={by > 0 ? "analysis-slower" : "analysis-faster"}>{`${by > 0 ? "+" : "−"}${text}`}</span>;
}

function Relative({ from, to }: { from: number; to: number }) {
  return <Signed by={to - from} text={formatShare(from === to ? 0 : Math.abs(to / from - 1))} />;
}

/** An op that is gone has its events only in the baseline. */
function linkTo(row: Difference, query: Query, { base, current }: Comparison) {
  const isGone = row.count === 0;
  const { name, category } = row;
  const op = (isGone ? base : current).are_ops ? { op: name, category } : { search: exactly(name) };
  return {
    ...(isGone && inProfile(query.base_run, query.base_host)),
    ...inTimeline(row.is_kernel ? { kernel: name } : op),
  };
}

function columnsFor(query: Query, comparison: Comparison): Column<Difference>[] {
  return [
    {
      title: "Name",
      value: (row) => row.name,
      cell: (row) => <Link to={linkTo(row, query, comparison)}>{row.name}</Link>,
    },
    { title: "Category", width: 150, value: (row) => row.category },
    countColumn("Baseline calls", (row) => row.base_count),
    countColumn("Calls", (row) => row.count),
    timeColumn("Baseline time", before),
    timeColumn("Time", after),
    {
      ...timeColumn("Change", change),
      width: 100,
      cell: (row) => <Signed by={change(row)} text={formatMicros(Math.abs(change(row)))} />,
    },
    {
      title: "Relative",
      numeric: true,
      unit: "%",
      value: (row) => (before(row) > 0 ? (100 * change(row)) / before(row) : undefined),
      cell: (row) => {
        if (row.base_count === 0) return "new";
        return row.count === 0 ? "gone" : <Relative from={before(row)} to={after(row)} />;
      },
    },
  ];
}

function Totals({ comparison: { is_per_step, base, current } }: { comparison: Comparison }) {
  if (!base.mean || !current.mean) return null;
  const longest = Math.max(base.mean.duration_us, current.mean.duration_us);
  const row = (name: string, { step_count }: Side, split: Split) => (
    <li>
      <span class="rb-name">
        {name} {step_count > 0 && <span class="rb-muted">{formatCount(step_count, "step")}</span>}
      </span>
      <span>
        <SplitBar split={split} longest={longest} />
      </span>
      <span class="rb-number">{formatMicros(split.duration_us)}</span>
    </li>
  );
  const aside = (
    <>
      <strong>
        <Relative from={base.mean.duration_us} to={current.mean.duration_us} />
      </strong>
      <Legend />
    </>
  );
  return (
    <Panel title={is_per_step ? "Mean step" : "Whole profile"} aside={aside}>
      <ul class="analysis-list" data-bars="true">
        {row("Baseline", base, base.mean)}
        {row("This profile", current, current.mean)}
      </ul>
    </Panel>
  );
}

function Differences({ query, comparison }: { query: Query; comparison: Comparison }) {
  const groups = useMemo(() => {
    const present = new Set<string>(comparison.rows.map(groupOf));
    return Object.fromEntries(Object.entries(GROUPS).filter(([name]) => present.has(name)));
  }, [comparison]);
  const shown = group.value in groups ? group.value : (Object.keys(groups)[0] ?? "");
  const view = useMemo(() => {
    const rows = comparison.rows.filter((row) => groupOf(row) === shown);
    rows.sort((a, b) => Math.abs(change(b)) - Math.abs(change(a)));
    return { rows, columns: columnsFor(query, comparison) };
  }, [comparison, shown, measure.value]);
  const shownGroup = showing(shown, (name) => {
    group.value = name as typeof group.value;
  });
  return (
    <>
      {comparison.base.damage && (
        <ul class="analysis-advice">
          <li data-tone="warning">
            <Icon name="warning" />
            <p>
              <strong>Only part of the baseline could be read.</strong> {comparison.base.damage}
            </p>
          </li>
        </ul>
      )}
      <Totals comparison={comparison} />
      <Table label="Comparison" address="profile.compare" {...view}>
        {Object.keys(groups).length > 1 && <Choice label="Rows" options={groups} setting={shownGroup} />}
        <Choice label="Time" options={{ self: "Self time", total: "Total time" }} setting={measure} />
        <span class="rb-muted">
          {comparison.is_per_step ? "For each step" : "Sums, as one of the two has no steps"}
        </span>
      </Table>
      <Omitted count={comparison.omitted} />
    </>
  );
}

function Against({ query }: { query: Query }) {
  const loaded = useProfile<Comparison>("analysis/compare", query);
  return <View of={loaded}>{(comparison) => <Differences query={query} comparison={comparison} />}</View>;
}

export function Compare({ run, host, runs }: ViewProps & { runs: readonly ProfileRun[] }) {
  const traced = runs.filter(({ hosts }) => hosts.length > 0);
  const base = traced.find(({ name }) => name === baseRun.value);
  const hosts = base?.hosts.map(({ name }) => name) ?? [];
  const likely = base?.name === run ? hosts.find((name) => name !== host) : hosts.find((name) => name === host);
  const base_host = baseHost.value ?? likely ?? hosts[0] ?? "";
  const query = base && { run, host, base_run: base.name, base_host };
  const pick = (name: string, of?: string) => navigate({ "profile.base_run": name, "profile.base_host": of });
  return (
    <Sheet>
      <div class="analysis-controls">
        <Picker label="Baseline run" names={traced.map(({ name }) => name)} value={base?.name} onPick={pick} />
        {base && (
          <>
            <Picker label="Baseline host" names={hosts} value={base_host} onPick={(name) => pick(base.name, name)} />
            <Link to={{ ...inProfile(base.name, base_host), "profile.base_run": run, "profile.base_host": host }}>
              Swap
            </Link>
          </>
        )}
      </div>
      {query ? (
        <Against key={JSON.stringify(query)} query={query} />
      ) : (
        <Empty title="Choose a baseline">This profile is then set against it, with the largest changes first.</Empty>
      )}
    </Sheet>
  );
}
