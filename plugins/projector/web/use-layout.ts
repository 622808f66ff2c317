// Where each point lies, by the chosen method.

import { getBytes, getJson, reasonOf, useEffect, useMemo, useState } from "runboard";
import { components, method, space, umapNeighbors } from "./settings";
import type { UmapQuestion, UmapReport } from "./umap";
import { type Address, type Components, ROUTES } from "./wire";

const POLL_MS = 400;
const MIN_UMAP_POINTS = 4;

export interface Progress {
  work: string;
  share: number;
}

/** What the server is doing with an embedding, while `waiting`. */
export function useServerProgress({ run, name }: Address, waiting: boolean): Progress | undefined {
  const [progress, setProgress] = useState<Progress>();
  useEffect(() => {
    if (!waiting) return setProgress(undefined);
    const stopper = new AbortController();
    const ask = () =>
      getJson<Progress>(`${ROUTES}/progress`, { run, name }, stopper.signal).then(setProgress, () => {});
    const timer = setInterval(ask, POLL_MS);
    return () => {
      clearInterval(timer);
      stopper.abort();
    };
  }, [run, name, waiting]);
  return waiting ? (progress ?? { work: "Reading", share: 0 }) : undefined;
}

function pcaPositions({ points, variance, scores }: Components, axes: readonly number[]): Float32Array {
  const positions = new Float32Array(3 * points);
  for (const [axis, component] of axes.entries()) {
    if (component > variance.length) continue;
    for (let point = 0; point < points; point++) {
      positions[3 * point + axis] = scores[point * variance.length + component - 1] ?? 0;
    }
  }
  return positions;
}

/** The latest report, or what went wrong. */
function useUmap(query: Address & { sphere?: 1 }, pca: Components): UmapReport | string | undefined {
  const [answer, setAnswer] = useState<{ key: object; outcome: UmapReport | string }>();
  const count = Math.min(Math.round(umapNeighbors.value), pca.points - 1);
  const key = useMemo(() => ({}), [method.value, space.value, count, pca]);
  useEffect(() => {
    if (method.value !== "umap") return;
    const report = (outcome: UmapReport | string) => setAnswer({ key, outcome });
    if (pca.points < MIN_UMAP_POINTS) return report(`UMAP needs at least ${MIN_UMAP_POINTS} points.`);
    const stopper = new AbortController();
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => report(data);
    worker.onerror = () => report("The worker for UMAP did not run.");
    getBytes(`${ROUTES}/neighbor_graph`, { ...query, count }, stopper.signal).then(
      (graph) =>
        worker.postMessage({ graph, dimensions: space.value === "2d" ? 2 : 3 } satisfies UmapQuestion, [graph]),
      (error) => stopper.signal.aborted || report(reasonOf(error)),
    );
    return () => {
      stopper.abort();
      worker.terminate();
    };
  }, [key]);
  return answer?.key === key ? answer.outcome : undefined;
}

export interface Layout {
  positions: Float32Array;
  /** Changes when the view should be fitted again. */
  subject: unknown;
  progress?: Progress;
  fault?: string;
}

/** Until UMAP has a picture, it is PCA's. */
export function useLayout(query: Address & { sphere?: 1 }, pca: Components): Layout {
  const axes = components.slice(0, space.value === "2d" ? 2 : 3).map((each) => Math.round(each.value));
  const positions = useMemo(() => pcaPositions(pca, axes), [pca, axes.join()]);
  const umap = useUmap(query, pca);
  const progress = useServerProgress(query, method.value === "umap" && umap === undefined);
  if (typeof umap !== "object") return { positions, subject: positions, progress, fault: umap };
  return { ...umap, subject: umap, progress: umap.share < 1 ? { work: "UMAP", share: umap.share } : undefined };
}
