// Badges in the run list, each of which leads to the run's first finding of its kind.

import { formatInteger, Icon, navigate, type Run, signal, useEffect } from "runboard";
import { describe, type Finding, KIND_ORDER, KINDS, useFindings, wayTo } from "./findings";
import "./kinds.css";

const byRun = signal<ReadonlyMap<string, readonly Finding[]>>(new Map());

/** Draws nothing. It is the one part that is always mounted. */
export function Panel() {
  const loaded = useFindings();
  const findings = loaded.state === "ready" ? loaded.value : undefined;
  useEffect(() => {
    const grouped = new Map<string, Finding[]>();
    for (const finding of findings ?? []) grouped.set(finding.run, [...(grouped.get(finding.run) ?? []), finding]);
    byRun.value = grouped;
  }, [findings]);
  return null;
}

export function Badge({ run }: { run: Run }) {
  // The run list shows these two itself.
  const badges = KIND_ORDER.filter((kind) => kind !== "damage" && kind !== "rerun").map((kind) => {
    const [first, ...more] = byRun.value.get(run.name)?.filter((finding) => finding.kind === kind) ?? [];
    if (!first) return null;
    const others = more.length > 0 ? ` (and ${formatInteger(more.length)} more)` : "";
    return (
      <button
        key={kind}
        type="button"
        class="health-kind"
        data-kind={kind}
        data-severity={first.severity}
        tabIndex={-1}
        title={`${KINDS[kind].title} in ${first.tag} at step ${formatInteger(first.step ?? 0)}. ${describe(first)}${others}`}
        onClick={(event) => {
          event.stopPropagation();
          navigate(wayTo(first));
        }}
      >
        {kind === "nonfinite" ? "NaN" : <Icon name={KINDS[kind].icon} />}
      </button>
    );
  });
  return <>{badges}</>;
}
