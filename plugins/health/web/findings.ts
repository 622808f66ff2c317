// What the route `findings` answers, in words, and the way to each.

import {
  type AddressChanges,
  type Damage,
  describeDamage,
  formatCount,
  formatDuration,
  formatInteger,
  formatTime,
  formatValue,
  getJson,
  type IconName,
  jobs,
  type Loaded,
  revisionOf,
  server,
  useLive,
} from "runboard";

/** NaN and the infinities come as strings. */
type Details =
  | {
      kind: "nonfinite";
      value: string;
      point: "main" | "repeated" | "abandoned";
      recovered: boolean;
      later_tags: number;
    }
  | { kind: "divergence"; best: number; level: number }
  | { kind: "spike"; value: number; usual: number }
  | { kind: "restart"; superseded: number }
  | { kind: "rerun"; wall_time: number }
  | { kind: "stall"; siblings_step: number; silent_seconds: number }
  | ({ kind: "damage" } & Damage);

/** Here `run` is the name of the attempt, which for the latest is that of the run. */
export type Finding = Details & {
  run: string;
  attempt: number;
  severity: "serious" | "notice";
  tag: string | null;
  step: number | null;
  moved_first?: { tag: string; step: number }[];
};
export type Kind = Finding["kind"];

/** The gravest first. */
export const KINDS: Record<Kind, { title: string; icon: IconName }> = {
  nonfinite: { title: "NaN or ∞", icon: "close" },
  divergence: { title: "Divergence", icon: "rise" },
  stall: { title: "Stall", icon: "pause" },
  damage: { title: "Damage", icon: "warning" },
  spike: { title: "Spike", icon: "pulse" },
  restart: { title: "Restart", icon: "restart" },
  rerun: { title: "Rerun", icon: "rerun" },
};
export const KIND_ORDER = Object.keys(KINDS) as Kind[];

const REST_MS = 1500;

function namedByAttempt(findings: readonly Finding[]): Finding[] {
  const attempts = new Map(jobs.peek().map((run) => [run.name, run.attempts]));
  return findings.map((each) => ({ ...each, run: attempts.get(each.run)?.[each.attempt - 1]?.name ?? each.run }));
}

/** It waits until the logs are read, and looks again only now and then, so that charts come first. */
export function useFindings(): Loaded<Finding[]> {
  const isReading = server.loading.value !== undefined;
  const loaded = useLive<Finding[] | undefined>(
    async (signal, previous) => {
      if (isReading) return previous;
      if (previous) await new Promise((resolve) => setTimeout(resolve, REST_MS));
      return namedByAttempt(await getJson("data/plugin/health/findings", {}, signal));
    },
    "findings",
    isReading || revisionOf(jobs.value),
  );
  return loaded.state === "ready" && !loaded.value ? { state: "loading" } : (loaded as Loaded<Finding[]>);
}

export function describe(finding: Finding): string {
  const moved = (finding.moved_first ?? []).map(({ tag, step }) => `${tag} at ${formatInteger(step)}`);
  return evidenceOf(finding) + (moved.length > 0 ? `. Moved first: ${moved.join(", ")}` : "");
}

function evidenceOf(finding: Finding): string {
  switch (finding.kind) {
    case "nonfinite": {
      const followers = finding.later_tags > 0 ? `; ${formatCount(finding.later_tags, "more tag")} followed` : "";
      const where = { main: "", repeated: " in another value of this step", abandoned: " before a restart" }[
        finding.point
      ];
      return `Became ${formatValue(Number(finding.value))}${where}${finding.recovered ? ", and is finite again" : ""}${followers}`;
    }
    case "divergence":
      return `Rose from ${formatValue(finding.best, 3)} to ${formatValue(finding.level, 3)}`;
    case "spike":
      return `Jumped to ${formatValue(finding.value, 4)} from about ${formatValue(finding.usual, 3)}`;
    case "restart":
      return `Resumed from this step, which abandoned ${formatCount(finding.superseded, "point")}`;
    case "rerun":
      return `Run from the beginning ${formatInteger(finding.attempt)} times, last at ${formatTime(finding.wall_time)}`;
    case "stall":
      return `Silent for ${formatDuration(finding.silent_seconds)}, while its siblings reached step ${formatInteger(finding.siblings_step)}`;
    case "damage":
      return describeDamage(finding);
  }
}

/** That run alone on that chart, about that step. What has no step leads to the run's charts, a rerun with all its attempts. */
export function wayTo({ kind, run, tag, step }: Finding): AddressChanges {
  const all = kind === "rerun" && jobs.peek().find(({ name }) => name === run)?.attempts;
  const only = all ? all.map(({ name }) => name) : run;
  const alone = {
    tab: "scalars",
    page: undefined,
    only,
    hide: undefined,
    runs: undefined,
    attempts: undefined,
    table: undefined,
  };
  if (tag === null || step === null) return alone;
  const reach = Math.max(Math.round(Math.abs(step) / 10), 10);
  return {
    ...alone,
    step: BigInt(step).toString(),
    "scalars.full": tag,
    "scalars.x": undefined,
    "scalars.center": "runs",
    "scalars.hide_abandoned": undefined,
    [`scalars.zoom.step.${tag}`]: `${step - reach},${step + reach}`,
  };
}
