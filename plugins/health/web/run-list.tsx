// Findings wherever their jobs are: badges in the run list, a column of the run table, marks on charts, and a job's page.

import {
  addressOf,
  annotations,
  type ChartMark,
  type Column,
  detail,
  formatInteger,
  Icon,
  type JobSection,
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
          navigate(detail.changesFor(first));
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

function Findings({ job }: { job: Run }) {
  const own = gravestFirst(findingsOf(job.name));
  const calm = annotations.failure.value ?? (annotations.pending.value ? "Looking…" : "None.");
  return (
    <div class="health-of-job">
      {own.length === 0 && <p class="rb-muted">{calm}</p>}
      {own.map((finding) => (
        <a key={finding.text} href={addressOf(finding)}>
          <KindName kind={finding.kind} severity={finding.severity} />
          <span>{finding.text}</span>
        </a>
      ))}
    </div>
  );
}

export const jobSections: JobSection[] = [{ title: "Findings", order: 10, Content: Findings }];
