// The health dashboard: every finding, the gravest first, each a link to its step on its chart.

import {
  addressWith,
  type Column,
  Empty,
  formatCount,
  formatInteger,
  Icon,
  matchingAttempts,
  mountComponent,
  runColors,
  Swatch,
  setSetting,
  sortByName,
  Table,
  TailName,
  useMemo,
  View,
} from "runboard";
import { describe, type Finding, KIND_ORDER, KINDS, type Kind, useFindings, wayTo } from "./findings";
import "./kinds.css";
import "./health.css";

const chosenKinds = setSetting("health.kind");

function KindName({ kind, severity }: { kind: Kind; severity?: string }) {
  return (
    <span class="health-kind" data-kind={kind} data-severity={severity}>
      <Icon name={KINDS[kind].icon} />
      {KINDS[kind].title}
    </span>
  );
}

const COLUMNS: Column<Finding>[] = [
  {
    title: "Kind",
    value: ({ kind }) => KINDS[kind].title,
    cell: ({ kind, severity }) => <KindName kind={kind} severity={severity} />,
    width: 120,
    minWidth: 108,
  },
  {
    title: "Run",
    value: ({ run }) => run,
    cell: ({ run }) => (
      <span class="rb-run">
        <Swatch color={runColors.value.get(run)} />
        <TailName name={run} />
      </span>
    ),
    width: 220,
    minWidth: 130,
  },
  { title: "Tag", value: ({ tag }) => tag ?? undefined, width: 150, minWidth: 90 },
  {
    title: "Step",
    value: ({ step }) => step ?? undefined,
    cell: ({ step }) => (step === null ? "–" : formatInteger(step)),
    numeric: true,
    smallestFirst: true,
    width: 80,
    minWidth: 76,
  },
  { title: "Severity", value: ({ severity }) => severity, width: 80, minWidth: 76 },
  {
    title: "What happened",
    value: describe,
    cell: (finding) => (
      <a href={addressWith(wayTo(finding))} title={describe(finding)}>
        {describe(finding)}
      </a>
    ),
  },
];

function Findings({ all }: { all: readonly Finding[] }) {
  const runCount = matchingAttempts.value.filter(({ earlier }) => !earlier).length;
  const names = JSON.stringify(matchingAttempts.value.map(({ name }) => name));
  const findings = useMemo(() => {
    const matching = new Set<string>(JSON.parse(names));
    const byRun = sortByName(
      all.filter(({ run }) => matching.has(run)),
      ({ run }) => run,
    );
    const isNotice = ({ severity }: Finding) => Number(severity === "notice");
    return byRun.sort((a, b) => isNotice(a) - isNotice(b) || KIND_ORDER.indexOf(a.kind) - KIND_ORDER.indexOf(b.kind));
  }, [all, names]);
  const shown = useMemo(
    () => findings.filter(({ kind }) => chosenKinds.value.size === 0 || chosenKinds.value.has(kind)),
    [findings, chosenKinds.value],
  );
  if (findings.length === 0) {
    return (
      <Empty title={`Nothing went wrong in ${formatCount(runCount, "run")}`}>
        <p>
          Every scalar is watched for NaN, infinities, divergence and spikes, and every run for restarts, reruns, stalls
          and damaged files.
        </p>
      </Empty>
    );
  }
  const runOf = new Map(matchingAttempts.value.map(({ name, earlier }) => [name, earlier?.run ?? name]));
  return (
    <div class="health">
      <div class="health-counts">
        {KIND_ORDER.map((kind) => {
          const ofKind = findings.filter((finding) => finding.kind === kind);
          return (
            <button
              key={kind}
              type="button"
              aria-pressed={chosenKinds.value.has(kind)}
              disabled={ofKind.length === 0 && !chosenKinds.value.has(kind)}
              onClick={() => chosenKinds.toggle(kind)}
            >
              <KindName kind={kind} />
              <span>
                <b>{formatInteger(ofKind.length)}</b>
                {ofKind.length > 0 &&
                  ` in ${formatInteger(new Set(ofKind.map(({ run }) => runOf.get(run))).size)} of ${formatCount(runCount, "run")}`}
              </span>
            </button>
          );
        })}
      </div>
      <Table label="Findings" address="health" rows={shown} columns={COLUMNS} runOf={({ run }) => run} />
    </div>
  );
}

export const mount = mountComponent(() => <View of={useFindings()}>{(all) => <Findings all={all} />}</View>);
