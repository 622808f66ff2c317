// Lays out one level: its flow in ranks from top to bottom, and the rest in columns beside it.

import { Graph, layout } from "@dagrejs/dagre";
import { type Box, centerOf, clamp, type Point, type Size } from "./geometry";
import { tooLong } from "./long-links";

export interface LayoutQuestion {
  sizes: Size[];
  /** At most one for each ordered pair of different boxes. A box without any stands outside the flow. */
  links: { from: number; to: number; labelWidth: number }[];
}

export interface Layout extends Size {
  boxes: Box[];
  /** One for each link. A link that was too costly to route has no points. */
  routes: { points: Point[]; label?: Point }[];
}

const GAP = 20;
const RANK_GAP = 26;
const LABEL_HEIGHT = 10;
/** How far from a box's corner an edge may attach. */
const CORNER = 14;
/** Above this many links, the best ranking costs seconds. */
const MANY_LINKS = 500;

/** Goes straight through each rank and bends only between ranks, so that no edge cuts through a tall neighbour. */
function route(from: Box, to: Box, bends: readonly Point[], rankHeights: ReadonlyMap<number, number>): Point[] {
  const sign = centerOf(to).y > centerOf(from).y ? 1 : -1;
  const reach = (y: number) => (sign * (rankHeights.get(Math.round(y)) ?? 0)) / 2;
  const end = (box: Box, toward: Point | undefined, side: number): Point[] => {
    const center = centerOf(box);
    const x = clamp(toward?.x ?? center.x, box.x + CORNER, box.x + box.width - CORNER);
    return [
      { x, y: center.y + (side * sign * box.height) / 2 },
      { x, y: center.y + side * reach(center.y) },
    ];
  };
  const inRanks = bends.filter(({ y }) => reach(y) !== 0);
  const middle = inRanks.flatMap(({ x, y }) => [
    { x, y: y - reach(y) },
    { x, y: y + reach(y) },
  ]);
  const [first, last] = [bends.slice(0, 1), bends.length > 1 ? bends.slice(-1) : []];
  const labelled = bends.length > 3 ? middle : bends.length === 3 ? [...first, ...middle, ...last] : first;
  const points = [...end(from, bends[0], 1), ...labelled, ...end(to, bends.at(-1), -1).reverse()];
  return points.filter((point, index) => Math.abs(point.y - (points[index - 1]?.y ?? Infinity)) > 0.01);
}

function layOutFlow({ sizes, links }: LayoutQuestion, boxes: Box[]): Omit<Layout, "boxes"> {
  if (links.length === 0) return { width: 0, height: 0, routes: [] };
  const graph = new Graph();
  const ranker = links.length > MANY_LINKS ? "tight-tree" : "network-simplex";
  // Edges that fan out run nearly level, and need more room to be told apart.
  const degrees = sizes.map((_, index) => links.filter(({ from, to }) => from === index || to === index).length);
  const ranksep = RANK_GAP + clamp((Math.max(...degrees) - 4) * 12, 0, 48);
  graph.setGraph({ nodesep: GAP, edgesep: 10, ranksep, ranker });
  const linked = [...new Set(links.flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  for (const index of linked) graph.setNode(`${index}`, { ...sizes[index] });
  const leftOut = tooLong(links);
  for (const { from, to, labelWidth } of links.filter((link) => !leftOut.has(link))) {
    const label = labelWidth ? { width: labelWidth, height: LABEL_HEIGHT, labelpos: "r", labeloffset: 5 } : {};
    graph.setEdge(`${from}`, `${to}`, label);
  }
  layout(graph);

  const rankHeights = new Map<number, number>();
  for (const index of linked) {
    const { x, y, width, height } = graph.node(`${index}`);
    boxes[index] = { x: x - width / 2, y: y - height / 2, width, height };
    rankHeights.set(Math.round(y), Math.max(height, rankHeights.get(Math.round(y)) ?? 0));
  }
  const routes = links.map((link) => {
    if (leftOut.has(link)) return { points: [] };
    const { from, to, labelWidth } = link;
    const { points, x, y } = graph.edge(`${from}`, `${to}`);
    return {
      points: route(boxes[from] as Box, boxes[to] as Box, points.slice(1, -1), rankHeights),
      label: labelWidth ? { x, y } : undefined,
    };
  });
  // dagre's own width leaves out edges that pass outside every box.
  const xs = routes.flatMap(({ points }) => points.map(({ x }) => x));
  const left = xs.reduce((a, b) => Math.min(a, b), 0);
  const right = xs.reduce((a, b) => Math.max(a, b), graph.graph().width);
  for (const index of linked) (boxes[index] as Box).x -= left;
  const shift = (point: Point) => ({ x: point.x - left, y: point.y });
  return {
    width: right - left,
    height: graph.graph().height,
    routes: routes.map(({ points, label }) => ({ points: points.map(shift), label: label && shift(label) })),
  };
}

export function layOut(question: LayoutQuestion): Layout {
  const boxes: Box[] = [];
  const flow = layOutFlow(question, boxes);
  const loose = [...question.sizes.entries()].filter(([index]) => !boxes[index]);
  const area = loose.reduce((sum, [, size]) => sum + (size.width + GAP) * (size.height + GAP), 0);
  const columnHeight = Math.max(flow.height, Math.sqrt(area) * 0.8);
  let { width, height } = flow;
  let x = width && width + GAP;
  let y = 0;
  for (const [index, size] of loose) {
    if (y > 0 && y + size.height > columnHeight) [x, y] = [width + GAP, 0];
    boxes[index] = { x, y, ...size };
    width = Math.max(width, x + size.width);
    height = Math.max(height, y + size.height);
    y += size.height + GAP;
  }
  return { width, height, boxes, routes: flow.routes };
}
