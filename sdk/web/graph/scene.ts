// Turns the opened levels into boxes and lines. Each level is laid out alone, from the inside out.

import { type Caption, captionOf, DETAIL_SIZE, edgeCaption, TITLE_SIZE, textWidth } from "./captions";
import { type Box, centerOf, type Point, pathThrough, type Size } from "./geometry";
import type { Layout } from "./layout";
import type { Layouter } from "./layouter";
import { ask, type Details, type Edge, type GraphSource, type Item, type Level, type Neighbor, ROOT } from "./wire";

export const HEADER_HEIGHT = 26;
export const TOGGLE_WIDTH = 22;
const PADDING = 16;
/** Keeps a request's address short. */
const LEVELS_PER_REQUEST = 30;

export interface SceneNode extends Box, Caption {
  item: Item;
  parent: string;
  depth: number;
  isOpen: boolean;
}

export interface SceneEdge {
  edge: Omit<Edge, "from" | "to">;
  from: string;
  to: string;
  path: string;
  label?: Point;
  depth: number;
  /** It was too costly to route, and may cross boxes. */
  isFaint?: boolean;
  /** It belongs to an item outside the flow, and shows only while one of its ends is selected. */
  aside: boolean;
}

export interface Scene extends Size {
  /** By id, each group ahead of what it holds. */
  nodes: ReadonlyMap<string, SceneNode>;
  edges: readonly SceneEdge[];
  /** The groups that are drawn open. */
  opened: readonly string[];
}

/** The levels fetched so far. An id that the server does not know maps to undefined. */
export type Levels = Map<string, Level | undefined>;

export async function fetchLevels(source: GraphSource, ids: Iterable<string>, levels: Levels, signal: AbortSignal) {
  const lacking = [ROOT, ...ids].filter((id) => !levels.has(id));
  const requests = [];
  while (lacking.length > 0) requests.push(lacking.splice(0, LEVELS_PER_REQUEST));
  await Promise.all(
    requests.map(async (id) => {
      const answer = await ask<{ levels: Level[] }>(source, "levels", { id }, signal);
      for (const asked of id) levels.set(asked, undefined);
      for (const level of answer.levels) levels.set(level.id, level);
    }),
  );
}

interface Arranged {
  level: Level;
  layout: Layout;
  /** The edges that the layout's routes belong to. */
  flow: Edge[];
  inner: (Arranged | undefined)[];
}

function sizeOf(item: Item, inner: Size | undefined): Size {
  const { title, detail } = captionOf(item);
  const titleWidth = textWidth(title, TITLE_SIZE, 600);
  const detailWidth = textWidth(detail, DETAIL_SIZE);
  if (inner) {
    return {
      width: Math.max(inner.width + 2 * PADDING, titleWidth + detailWidth + TOGGLE_WIDTH + 26),
      height: inner.height + HEADER_HEIGHT + 2 * PADDING,
    };
  }
  const width = Math.max(titleWidth, detailWidth, 32) + 20 + (item.opens ? TOGGLE_WIDTH - 6 : 0);
  return { width, height: detail ? 36 : 24 };
}

/** A bow to the right, for an edge that has no route. */
function bowBetween(from: Box, to: Box): string {
  const [a, b] = [centerOf(from), centerOf(to)];
  if (from === to) return `M${from.x + from.width} ${a.y + 6}c20 10 20 -22 0 -12`;
  const sideOf = (box: Box, other: Box) => (other.x + other.width < box.x ? -1 : 1);
  const [out, into] = [sideOf(from, to), sideOf(to, from)];
  const [x1, x2] = [a.x + (out * from.width) / 2, b.x + (into * to.width) / 2];
  return `M${x1} ${a.y}C${x1 + out * 40} ${a.y} ${x2 + into * 40} ${b.y} ${x2} ${b.y}`;
}

/** Edges are drawn within levels. These are a node's own across them, to the neighbours that are on show. */
export function crossingsOf(scene: Scene, details: Details): SceneEdge[] {
  const cross = (fromId: string, toId: string, { control, shape }: Neighbor): SceneEdge[] => {
    const [from, to] = [scene.nodes.get(fromId), scene.nodes.get(toId)];
    if (!from || !to || from.parent === to.parent || from.isOpen || to.isOpen) return [];
    const edge = { count: 1, control, shape };
    return [{ edge, from: fromId, to: toId, path: bowBetween(from, to), depth: 0, aside: true }];
  };
  return [
    ...details.inputs.flatMap((input) => cross(input.id, details.id, input)),
    ...details.outputs.flatMap((output) => cross(details.id, output.id, output)),
  ];
}

export async function buildScene(levels: Levels, opened: ReadonlySet<string>, layouter: Layouter): Promise<Scene> {
  async function arrange(level: Level): Promise<Arranged> {
    const { items } = level;
    const inner = await Promise.all(
      items.map((item) => {
        const inside = item.opens && opened.has(item.id) ? levels.get(item.id) : undefined;
        return inside && arrange(inside);
      }),
    );
    const flow = level.edges.filter(({ from, to }) => from !== to && !items[from]?.aside && !items[to]?.aside);
    const layout = await layouter.layOut({
      sizes: items.map((item, index) => sizeOf(item, inner[index]?.layout)),
      links: flow.map((edge) => ({
        from: edge.from,
        to: edge.to,
        labelWidth: textWidth(edgeCaption(edge), DETAIL_SIZE),
      })),
    });
    return { level, layout, flow, inner };
  }

  const nodes = new Map<string, SceneNode>();
  const edges: SceneEdge[] = [];
  function place({ level, layout, flow, inner }: Arranged, origin: Point, depth: number): void {
    const moved = <T extends Point>(point: T): T => ({ ...point, x: point.x + origin.x, y: point.y + origin.y });
    const placed = level.items.map((item, index) => {
      const box = moved(layout.boxes[index] as Box);
      const inside = inner[index];
      const node = { ...box, ...captionOf(item), item, parent: level.id, depth, isOpen: inside !== undefined };
      nodes.set(item.id, node);
      if (inside) {
        const x = box.x + (box.width - inside.layout.width) / 2;
        place(inside, { x, y: box.y + HEADER_HEIGHT + PADDING }, depth + 1);
      }
      return node;
    });
    const routes = new Map(flow.map((edge, index) => [edge, layout.routes[index]]));
    for (const edge of level.edges) {
      const [from, to, route] = [placed[edge.from], placed[edge.to], routes.get(edge)];
      if (!from || !to) continue;
      edges.push({
        edge,
        from: from.item.id,
        to: to.item.id,
        path: route?.points.length ? pathThrough(route.points.map(moved)) : bowBetween(from, to),
        isFaint: route?.points.length === 0,
        label: route?.label && moved(route.label),
        depth,
        aside: !route && from !== to,
      });
    }
  }

  const root = await arrange(levels.get(ROOT) ?? { id: ROOT, items: [], edges: [] });
  place(root, { x: PADDING, y: PADDING }, 0);
  return {
    width: root.layout.width + 2 * PADDING,
    height: root.layout.height + 2 * PADDING,
    nodes,
    edges,
    opened: [...nodes.values()].filter((node) => node.isOpen).map((node) => node.item.id),
  };
}
