// Findings wherever their jobs are: badges in the run list, a column of the run table, and marks on charts.

import {
  addressOf,
  annotations,
  type ChartMark,
  type Column,
  changesFor,
  formatInteger,
  Icon,
  navigate,
  type Run,
} from "runboard";
import { findings, findingsOf, gravestFirst, lookOf } from "./findings";
import { KindName } from "./kind-name";

/** Each leads to the run's first finding of its kind. */
export function Badge({ run }: { run: Run }) {
  // The run list shows these two itself.
  const own = gravestFirst(findingsOf(run.name)).filter(({ kind }) => kind !== "damage" && kind !== "rerun");
  const badges = [...new Set(own.map(({ kind }) => kind))].map((kind) => {
    const [first, ...more] = own.filter((finding) => finding.kind === kind);
    if (!first) return null;
    return (
      <button
        key={kind}
        type="button"
        class="health-kind"
        data-kind={kind}
        data-severity={first.severity}
        tabIndex={-1}
        title={first.text + (more.length > 0 ? ` (And ${formatInteger(more.length)} more.)` : "")}
        onClick={(event) => {
          event.stopPropagation();
          navigate(changesFor(first));
        }}
      >
        {kind === "nonfinite" ? "NaN" : <Icon name={lookOf(kind).icon} />}
      </button>
    );
  });
  return <>{badges}</>;
}

const gravestOf = (run: string) => gravestFirst(annotations.seriousOf(run))[0];

const SERIOUS_COLUMN: Column<string> = {
  title: "Problem",
  hint: "Its gravest serious finding. Such jobs come last in a ranking.",
  value: (run) => gravestOf(run) && lookOf(gravestOf(run)?.kind ?? "").title,
  cell(run) {
    const finding = gravestOf(run);
    return (
      finding && (
        <a class="health-link" href={addressOf(finding)} title={finding.text}>
          <KindName kind={finding.kind} severity={finding.severity} />
        </a>
      )
    );
  },
  width: 116,
};

export const runColumns = () => (findings.value.some(({ severity }) => severity === "serious") ? [SERIOUS_COLUMN] : []);

export function chartMarks(run: string, tag: string): ChartMark[] {
  return findingsOf(run).flatMap(({ kind, step, tag: own }) => {
    const { mark } = lookOf(kind);
    return mark && own === tag && step !== null ? { step, label: `${mark} at ${formatInteger(step)}` } : [];
  });
}
