// What a debugger draws over a scene.

import { useMemo } from "preact/hooks";
import { describeElements, type Health, pillParts, sumOfCounts } from "../debug/element-counts";
import { pillColor } from "../debug/health-pill";
import type { Scene } from "./scene";
import type { Details } from "./wire";

const RING_GAP = 4;
const MIN_NON_FINITE_SHARE = 0.4;
const PILL = { width: 36, height: 6 };

/** Rings a node, or the closed group that hides it. */
export function CurrentRing({ scene, node }: { scene: Scene; node: Details }) {
  const shown = [node.id, ...node.ancestors]
    .map((id) => scene.nodes.get(id))
    .find((drawn) => drawn && (drawn.item.id === node.id || !drawn.isOpen));
  if (!shown) return null;
  return (
    <rect
      class="rb-graph-current"
      data-current={shown.item.id}
      x={shown.x - RING_GAP}
      y={shown.y - RING_GAP}
      width={shown.width + 2 * RING_GAP}
      height={shown.height + 2 * RING_GAP}
      rx={8}
      stroke-dasharray={shown.item.id === node.id ? undefined : "7 4"}
    />
  );
}

function withScopes(health: ReadonlyMap<string, Health>): ReadonlyMap<string, Health> {
  const all = new Map(health);
  for (const [id, own] of health) {
    for (const slash of id.matchAll(/\//g)) {
      const scope = id.slice(0, slash.index + 1);
      all.set(scope, sumOfCounts(own, all.get(scope)));
    }
  }
  return all;
}

/** A pill on the lower edge of each closed box that has one. */
export function Pills({ scene, health }: { scene: Scene; health: ReadonlyMap<string, Health> }) {
  const all = useMemo(() => withScopes(health), [health]);
  return (
    <g>
      {[...scene.nodes].map(([id, { x, y, width, height, isOpen }]) => {
        const own = !isOpen && all.get(id);
        if (!own) return null;
        const place = `translate(${x + (width - PILL.width) / 2} ${y + height - PILL.height / 2})`;
        return (
          <g key={id} data-pill={id} transform={place}>
            <title>{describeElements(own)}</title>
            <rect class="rb-graph-pill" {...PILL} fill="none" stroke-width={2} />
            {pillParts(own, MIN_NON_FINITE_SHARE).map(({ kind, start, share }) => (
              <rect
                key={kind}
                data-kind={kind}
                x={start * PILL.width}
                width={share * PILL.width}
                height={PILL.height}
                fill={pillColor(kind)}
              />
            ))}
          </g>
        );
      })}
    </g>
  );
}
