// Where each point lies, by the chosen method.

import { detail, getBytes, reasonOf, useEffect, useMemo, useState } from "runboard";
import { components, method, space, umapNeighbors } from "./settings";
import type { UmapQuestion, UmapReport } from "./umap";
import { type Address, type Components, ROUTES } from "./wire";

const MIN_UMAP_POINTS = 4;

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

type UmapOutcome = UmapReport | detail.SlowWork | string;

/** The server's progress with the neighbours, the latest report of the worker, or what went wrong. */
function useUmap(query: Address & { sphere?: 1 }, pca: Components): UmapOutcome | undefined {
  const [answer, setAnswer] = useState<{ key: object; outcome: UmapOutcome }>();
  const count = Math.min(Math.round(umapNeighbors.value), pca.points - 1);
  const key = useMemo(() => ({}), [method.value, space.value, count, pca]);
  useEffect(() => {
    if (method.value !== "umap") return;
    const report = (outcome: UmapOutcome) => setAnswer({ key, outcome });
    if (pca.points < MIN_UMAP_POINTS) return report(`UMAP needs at least ${MIN_UMAP_POINTS} points.`);
    const stopper = new AbortController();
    detail.onSlowWork(stopper.signal, report);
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
  slow?: detail.SlowWork;
  fault?: string;
}

/** Until UMAP has a picture, it is PCA's. */
export function useLayout(query: Address & { sphere?: 1 }, pca: Components): Layout {
  const axes = components.slice(0, space.value === "2d" ? 2 : 3).map((each) => Math.round(each.value));
  const positions = useMemo(() => pcaPositions(pca, axes), [pca, axes.join()]);
  const umap = useUmap(query, pca);
  const byPca = { positions, subject: positions };
  if (method.value !== "umap") return byPca;
  if (typeof umap === "string") return { ...byPca, fault: umap };
  if (umap === undefined) return { ...byPca, slow: { work: "Finding neighbours", progress: 0 } };
  if ("work" in umap) return { ...byPca, slow: umap };
  return { ...umap, subject: umap, slow: umap.share < 1 ? { work: "UMAP", progress: umap.share } : undefined };
}
