// The whole drawing in small, with a frame around what is on screen. Dragging in it pans.

import type { Signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { type Camera, centeredOn } from "./camera";
import type { Size } from "./geometry";
import type { Paint } from "./paint";
import type { Scene } from "./scene";

const LONGEST_SIDE = 160;
const SHORTEST_SIDE = 40;

export function Minimap(props: { scene: Scene; paint: Paint; camera: Signal<Camera>; view: Size }) {
  const { scene, paint, camera, view } = props;
  const boxes = useMemo(
    () => (
      <g>
        {[...scene.nodes].map(([id, { x, y, width, height, item, isOpen }]) => (
          <rect key={id} {...{ x, y, width, height }} fill={paint.tintOf(item).stroke} opacity={isOpen ? 0.15 : 0.8} />
        ))}
      </g>
    ),
    [scene, paint],
  );
  const { x, y, scale } = camera.value;
  const showsAll = x >= 0 && y >= 0 && x + scene.width * scale <= view.width && y + scene.height * scale <= view.height;
  if (showsAll) return null;

  const shrink = LONGEST_SIDE / Math.max(scene.width, scene.height);
  const follow = (event: PointerEvent) => {
    const map = event.currentTarget as SVGSVGElement;
    if (event.type === "pointerdown") map.setPointerCapture(event.pointerId);
    if (!map.hasPointerCapture(event.pointerId)) return;
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM()?.inverse());
    camera.value = centeredOn(point, scale, view);
  };
  return (
    <svg
      class="rb-graph-minimap"
      role="img"
      aria-label="Minimap"
      width={Math.max(scene.width * shrink, SHORTEST_SIDE)}
      height={Math.max(scene.height * shrink, SHORTEST_SIDE)}
      viewBox={`0 0 ${scene.width} ${scene.height}`}
      onPointerDown={follow}
      onPointerMove={follow}
    >
      {boxes}
      <rect
        class="rb-graph-frame"
        x={-x / scale}
        y={-y / scale}
        width={view.width / scale}
        height={view.height / scale}
      />
    </svg>
  );
}
