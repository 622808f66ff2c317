// The health dashboard: every finding, the gravest first, each a link to its step on its chart.

import {
  type Annotation,
  addressOf,
  annotations,
  type Column,
  detail,
  Empty,
  Failed,
  formatCount,
  formatInteger,
  Loading,
  mountComponent,
  runColors,
  Swatch,
  setSetting,
  sortByName,
  Table,
  TailName,
  useMemo,
} from "runboard";
import { findings as allFindings, gravestFirst, kinds, lookOf } from "./findings";
import { KindName } from "./kind-name";
import "./health.css";

const chosenKinds = setSetting("health.kind");

const COLUMNS: Column<Annotation>[] = [
  {
    title: "Kind",
    value: ({ kind }) => lookOf(kind).title,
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
    value: ({ text }) => text,
    cell: (finding) => (
      <a href={addressOf(finding)} title={finding.text}>
        {finding.text}
      </a>
    ),
  },
];

function Findings() {
  const all = allFindings.value;
  const runCount = detail.matchingAttempts.value.filter(({ earlier }) => !earlier).length;
  const names = JSON.stringify(detail.matchingAttempts.value.map(({ name }) => name));
  const findings = useMemo(() => {
    const matching = new Set<string>(JSON.parse(names));
    const byRun = sortByName(
      all.filter(({ run }) => matching.has(run)),
      ({ run }) => run,
    );
    return gravestFirst(byRun);
  }, [all, names]);
  const shown = useMemo(
    () => findings.filter(({ kind }) => chosenKinds.value.size === 0 || chosenKinds.value.has(kind)),
    [findings, chosenKinds.value],
  );
  const failure = annotations.failure.value;
  if (findings.length === 0) {
    if (annotations.pending.value) return <Loading />;
    if (failure) return <Failed reason={failure} />;
    return (
      <Empty title={`Nothing went wrong in ${formatCount(runCount, "run")}`}>
        <p>
          Every scalar is watched for NaN, infinities, divergence and spikes, and every run for restarts, reruns, an
          early end and damaged files.
        </p>
      </Empty>
    );
  }
  const runOf = new Map(detail.matchingAttempts.value.map(({ name, earlier }) => [name, earlier?.run ?? name]));
  return (
    <div class="health">
      {failure && <p role="alert">Findings are missing, since {failure}</p>}
      <div class="health-counts">
        {kinds.value.map((kind) => {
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
      <Table
        label="Findings"
        address="health"
        rows={shown}
        columns={COLUMNS}
        runOf={({ run }) => run}
        linkOf={addressOf}
        tall
      />
    </div>
  );
}

export const mount = mountComponent(Findings);
