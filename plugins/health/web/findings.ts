// The kinds of findings, and the findings themselves, of Health and of any other plugin.

import { type Annotation, annotations, computed, type IconName } from "runboard";

interface KindLook {
  title: string;
  icon: IconName;
  /** Its mark on a chart. A NaN and a restart have markers there anyway, and a spike shows by itself. */
  mark?: string;
}

/** The gravest first. */
const KINDS = new Map<string, KindLook>([
  ["nonfinite", { title: "NaN or ∞", icon: "close" }],
  ["divergence", { title: "Divergence", icon: "rise", mark: "diverged" }],
  ["stall", { title: "Died", icon: "pause", mark: "died" }],
  ["damage", { title: "Damage", icon: "warning" }],
  ["spike", { title: "Spike", icon: "pulse" }],
  ["restart", { title: "Restart", icon: "restart" }],
  ["rerun", { title: "Rerun", icon: "rerun" }],
]);

export const lookOf = (kind: string): KindLook => KINDS.get(kind) ?? { title: kind, icon: "info", mark: kind };

const isFinding = ({ severity }: Annotation) => severity !== "mark";
export const findings = computed(() => annotations.all.value.filter(isFinding));
export const findingsOf = (run: string) => annotations.of(run).filter(isFinding);

/** Ours, and then those of other plugins. */
export const kinds = computed(() => [...new Set([...KINDS.keys(), ...findings.value.map(({ kind }) => kind)])]);

export function gravestFirst(some: readonly Annotation[]): Annotation[] {
  const isNotice = ({ severity }: Annotation) => Number(severity === "notice");
  const rank = ({ kind }: Annotation) => kinds.value.indexOf(kind);
  return [...some].sort((a, b) => isNotice(a) - isNotice(b) || rank(a) - rank(b));
}
