// The views of the tab, and which of them a run has.

import type { ComponentChildren } from "runboard";
import { Compare } from "../analysis/compare";
import { InputPipeline } from "../analysis/input";
import { Kernels } from "../analysis/kernels";
import { Memory } from "../analysis/memory";
import { Ops } from "../analysis/ops";
import { Overview } from "../analysis/overview";
import { Ranks } from "../analysis/ranks";
import { HloView } from "../hlo/hlo-view";
import type { ViewProps } from "../settings";
import { Timeline } from "../timeline/timeline";
import type { About, ProfileRun } from "./catalog";

export interface ViewKind {
  id: string;
  title: string;
  /** Of a view of a trace. The others are legacy tools, with files of their own. */
  Page?(props: ViewProps & { runs: readonly ProfileRun[] }): ComponentChildren;
  /** Whether its tab is worth showing. */
  suits?(run: ProfileRun, about: About | undefined): boolean;
}

const isModern = (run: ProfileRun) => run.hosts.some(({ format }) => format !== "legacy");

const TRACE_VIEWS: readonly ViewKind[] = [
  { id: "overview", title: "Overview", Page: Overview, suits: isModern },
  { id: "timeline", title: "Timeline", Page: Timeline },
  { id: "ops", title: "Ops", Page: Ops },
  { id: "kernels", title: "Kernels", Page: Kernels, suits: (_, about) => Boolean(about?.has_kernels) },
  { id: "input", title: "Input", Page: InputPipeline, suits: isModern },
  { id: "memory", title: "Memory", Page: Memory, suits: isModern },
  { id: "ranks", title: "Ranks", Page: Ranks, suits: (run) => isModern(run) && run.hosts.length > 1 },
  { id: "compare", title: "Compare", Page: Compare },
  { id: "hlo", title: "HLO graph", Page: HloView, suits: (_, about) => Boolean(about?.hlo_modules.length) },
];

const LEGACY_VIEWS: readonly ViewKind[] = [
  { id: "overview_page", title: "Overview page" },
  { id: "trace_viewer@", title: "Remote trace" },
  { id: "input_pipeline_analyzer", title: "Input analyzer" },
  { id: "op_profile", title: "Op profile" },
  { id: "memory_viewer", title: "Memory viewer" },
  { id: "pod_viewer", title: "Pod viewer" },
  { id: "google_chart_demo", title: "Chart data" },
];

export function hostsOf(run: ProfileRun, view: ViewKind): readonly string[] {
  return view.Page ? run.hosts.map(({ name }) => name) : (run.tools[view.id] ?? []);
}

/** The views for which a run has a file. */
export function viewsOf(run: ProfileRun): ViewKind[] {
  const all = isModern(run) ? [...TRACE_VIEWS, ...LEGACY_VIEWS] : [...LEGACY_VIEWS, ...TRACE_VIEWS];
  return all.filter((view) => hostsOf(run, view).length > 0);
}

/** The one that the address asks for, or else the first that suits the run. */
export function chosenView(run: ProfileRun, id: string): ViewKind | undefined {
  const views = viewsOf(run);
  return views.find((view) => view.id === id) ?? views.find((view) => view.suits?.(run, undefined) ?? true);
}
