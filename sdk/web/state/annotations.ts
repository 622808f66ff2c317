// The findings and marks of all plugins, as the host carries them.

import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { LiveRequest, type Loaded } from "../data/live-request";
import { getJson } from "../data/requests";
import { sleep } from "../data/sleep";
import { jobs } from "./jobs";
import { server } from "./server";

export interface Annotation {
  /** The name of the attempt, which for the latest is that of the job. */
  run: string;
  attempt: number;
  kind: string;
  /** A mark says that nothing is wrong. The other two are findings. */
  severity: "mark" | "notice" | "serious";
  tag: string | null;
  step: number | null;
  text: string;
  /** The plugin that made it. */
  source: string;
}

interface Answer {
  annotations: Annotation[];
  revision: string;
  pending: boolean;
  failure: string;
}

/** Charts come first. */
const PAUSE_MS = 700;
/** A job dies by time alone. */
const RECHECK_MS = 30_000;

const loaded = signal<Loaded<Answer>>({ state: "loading" });
const NONE: readonly Annotation[] = [];
/** The very same list while they stay the same, so that nothing is redrawn. */
const all = computed(() => (loaded.value.state === "ready" ? loaded.value.value.annotations : NONE));

const byRun = computed(() => {
  const grouped = new Map<string, Annotation[]>();
  for (const each of all.value) {
    if (!grouped.has(each.run)) grouped.set(each.run, []);
    grouped.get(each.run)?.push(each);
  }
  return grouped;
});

export const annotations = {
  all: all as ReadonlySignal<readonly Annotation[]>,
  /** Whether some may be missing, because the logs are still being read or searched. */
  pending: computed(
    () => loaded.value.state === "loading" || (loaded.value.state === "ready" && loaded.value.value.pending),
  ),
  /** Why some are missing, if a plugin or the request has failed. */
  failure: computed(() => {
    const now = loaded.value;
    return (now.state === "ready" ? now.value.failure : now.state === "failed" && now.reason) || undefined;
  }),
  of: (run: string): readonly Annotation[] => byRun.value.get(run) ?? [],
  /** The findings that say that a job's results cannot be used. */
  seriousOf: (run: string): Annotation[] => annotations.of(run).filter(({ severity }) => severity === "serious"),
};

async function load(abort: AbortSignal, previous: Answer | undefined): Promise<Answer> {
  if (previous) await sleep(PAUSE_MS);
  const answer = await getJson<Answer>("data/annotations", { known: previous?.revision }, abort);
  if (previous?.revision === answer.revision) return { ...answer, annotations: previous.annotations };
  const attempts = new Map(jobs.peek().map((job) => [job.name, job.attempts]));
  for (const each of answer.annotations) each.run = attempts.get(each.run)?.[each.attempt - 1]?.name ?? each.run;
  const isSame = previous && JSON.stringify(previous.annotations) === JSON.stringify(answer.annotations);
  return isSame ? { ...answer, annotations: previous.annotations } : answer;
}

/** Keeps `annotations` up to date. The shell calls it, once. */
export function followAnnotations(): void {
  const request = new LiveRequest(load, (answer) => {
    loaded.value = answer;
    if (answer.state === "ready" && answer.value.pending) setTimeout(refresh);
  });
  const refresh = () => {
    if (server.instance.peek() && !server.loading.peek() && !document.hidden) request.refresh();
  };
  server.version.subscribe(refresh);
  setInterval(refresh, RECHECK_MS);
}
