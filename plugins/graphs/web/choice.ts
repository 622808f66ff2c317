// Which of the logged graphs the address asks for.

import * as settings from "./settings";

interface TagInfo {
  tag: string;
  op_graph: boolean;
  conceptual_graph: boolean;
  profile: boolean;
}

export type Info = Record<string, { run: string; run_graph: boolean; tags: Record<string, TagInfo> }>;

/** A graph, and what could be chosen in its place. */
export interface Chosen {
  run: string;
  runs: string[];
  /** Empty for the run's own graph. */
  tag: string;
  tags: string[];
  isConceptual: boolean;
  hasBothKinds: boolean;
  /** The tag whose times and memory are shown, or empty. */
  stats: string;
  profiles: string[];
}

/** The parameters that name a graph to the server. */
export function queryOf({ run, tag, isConceptual }: Chosen) {
  return { run, tag: tag || undefined, conceptual: isConceptual ? "true" : undefined };
}

/** The graph's place among those of its name, from 0. Undefined for the last. */
export function chosenEntry(): number | undefined {
  return /^[1-9]\d{0,8}$/.test(settings.entry.value) ? Number(settings.entry.value) - 1 : undefined;
}

function graphsOf({ run_graph, tags }: Info[string]): TagInfo[] {
  const own = run_graph ? [{ tag: "", op_graph: true, conceptual_graph: false, profile: false }] : [];
  return [...own, ...Object.values(tags).filter((tag) => tag.op_graph || tag.conceptual_graph)];
}

/** Where the address names nothing that exists, the first that does stands in. */
export function choose(info: Info): Chosen | undefined {
  const runs = Object.values(info).filter((run) => graphsOf(run).length > 0);
  const run = runs.find(({ run }) => run === settings.run.value) ?? runs[0];
  const graphs = run ? graphsOf(run) : [];
  const graph = graphs.find(({ tag }) => tag === settings.tag.value) ?? graphs[0];
  if (!run || !graph) return undefined;
  const isConceptual = graph.conceptual_graph && (!graph.op_graph || settings.kind.value === "conceptual");
  const profiles = Object.values(run.tags).flatMap(({ tag, profile }) => (profile && !isConceptual ? [tag] : []));
  return {
    run: run.run,
    runs: runs.map(({ run }) => run),
    tag: graph.tag,
    tags: graphs.map(({ tag }) => tag),
    isConceptual,
    hasBothKinds: graph.op_graph && graph.conceptual_graph,
    stats: profiles.find((tag) => tag === settings.stats.value) ?? profiles[0] ?? "",
    profiles,
  };
}
