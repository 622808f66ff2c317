// UMAP over a graph of neighbours that the server has found. It lays out the anchors, which are all points or a sample
// of 10,000, and sets every other point among the anchors nearest to it.

import { UMAP } from "umap-js";

const REPORT_MS = 150;

export interface UmapQuestion {
  /** The answer of the route `neighbor_graph`. */
  graph: ArrayBuffer;
  dimensions: 2 | 3;
}

export interface UmapReport {
  /** Three for each point. */
  positions: Float32Array;
  /** How much of the work is done. The last report has 1. */
  share: number;
}

/** The same embedding always gets the same picture. */
function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

function parseGraph(graph: ArrayBuffer) {
  const [words, reals] = [new Uint32Array(graph), new Float32Array(graph)];
  const [anchorCount = 0, anchorLinks = 0, otherCount = 0, otherLinks = 0] = words;
  let next = 4;
  const take = (count: number) => {
    next += count;
    return words.subarray(next - count, next);
  };
  const links = (points: Uint32Array, count: number) =>
    Array.from(points, (point) => {
      const places = Array.from({ length: count }, (_, index) => next + 2 * index);
      next += 2 * count;
      return { point, anchors: places.map((at) => words[at] ?? 0), distances: places.map((at) => reals[at + 1] ?? 0) };
    });
  const [anchors, others] = [take(anchorCount), take(otherCount)];
  return { anchors: links(anchors, anchorLinks), others: links(others, otherLinks), neighbors: anchorLinks };
}

type Graph = ReturnType<typeof parseGraph>;

function positionsOf({ anchors, others }: Graph, layout: readonly number[][]): Float32Array {
  const positions = new Float32Array(3 * (anchors.length + others.length));
  for (const [index, { point }] of anchors.entries()) positions.set(layout[index] ?? [], 3 * point);
  for (const { point, anchors: nearest, distances } of others) {
    const places = nearest.map((anchor) => layout[anchor] ?? []);
    const [home = []] = places;
    // An anchor that UMAP has put in another cluster would pull the point into the void between the two.
    const weights = places.map((place, index) => {
      const apart = Math.hypot(...place.map((value, axis) => value - (home[axis] ?? 0)));
      return Math.exp(-apart) / ((distances[index] ?? 0) + 1e-12);
    });
    const total = weights.reduce((sum, weight) => sum + weight);
    const mean = (axis: number) =>
      places.reduce((sum, place, index) => sum + (place[axis] ?? 0) * (weights[index] ?? 0), 0) / total;
    positions.set(
      home.map((_, axis) => mean(axis)),
      3 * point,
    );
  }
  return positions;
}

export function* runUmap({ graph: bytes, dimensions }: UmapQuestion): Generator<UmapReport> {
  const graph = parseGraph(bytes);
  const { anchors, others, neighbors } = graph;
  if (anchors.length <= neighbors) throw new Error("UMAP needs more points than neighbours");
  const nEpochs = anchors.length > 2500 ? 200 : 400;
  const umap = new UMAP({ nComponents: dimensions, nNeighbors: neighbors, nEpochs, random: seededRandom() });
  umap.setPrecomputedKNN(
    anchors.map((each) => each.anchors),
    anchors.map((each) => each.distances),
  );
  // With the neighbours given, the vectors are only counted.
  umap.initializeFit(anchors.map(() => []));
  // The more points there are, the longer a picture takes to draw.
  const pause = REPORT_MS + others.length / 50;
  for (let epoch = 1, reported = 0; epoch <= nEpochs; epoch++) {
    umap.step();
    if (epoch < nEpochs && performance.now() - reported < pause) continue;
    yield { positions: positionsOf(graph, umap.getEmbedding()), share: epoch / nEpochs };
    reported = performance.now();
  }
}
