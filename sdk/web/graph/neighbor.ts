// Where an arrow key leads.

import { centerOf, type Point } from "./geometry";
import type { Scene, SceneNode } from "./scene";

export const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** An open group counts as being where its title is. */
const placeOf = (node: SceneNode): Point => (node.isOpen ? { x: centerOf(node).x, y: node.y } : centerOf(node));

/** The nearest node in a direction, preferring those straight ahead. With nothing selected, the topmost. */
export function neighborOf(scene: Scene, id: string, direction: Point): SceneNode | undefined {
  const start = scene.nodes.get(id);
  const distanceTo = (node: SceneNode) => {
    if (!start) return node.y;
    const [from, to] = [placeOf(start), placeOf(node)];
    const [x, y] = [to.x - from.x, to.y - from.y];
    const ahead = x * direction.x + y * direction.y;
    return ahead > 1 ? ahead + 2 * Math.abs(x * direction.y - y * direction.x) : Infinity;
  };
  let nearest: SceneNode | undefined;
  for (const node of scene.nodes.values()) {
    if (distanceTo(node) < (nearest ? distanceTo(nearest) : Infinity)) nearest = node;
  }
  return nearest;
}
