// Moves the camera when the scene changes, so that the user does not lose their place.

import { type Signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Camera, fitted, panned, showing } from "./camera";
import type { Size } from "./geometry";
import type { Scene } from "./scene";

/** A wish to see a node. Each new object is followed once, as soon as the node is drawn. */
export interface Focus {
  id: string;
}

export function useCamera(scene: Scene, isCurrent: boolean, view: Size, focus: Focus | undefined): Signal<Camera> {
  const camera = useSignal<Camera>({ x: 0, y: 0, scale: 1 });
  const last = useRef<{ scene?: Scene; fit?: Camera; focus?: Focus }>({}).current;
  useLayoutEffect(() => {
    if (view.width === 0 || (!isCurrent && last.scene)) return;
    const wasFitted = !last.fit || last.fit === camera.peek();
    last.fit = fitted(scene, view);
    let next = wasFitted ? last.fit : camera.peek();
    const node = focus && focus !== last.focus ? scene.nodes.get(focus.id) : undefined;
    if (node) {
      const before = last.scene?.nodes.get(node.item.id);
      if (before && !wasFitted) next = panned(next, (before.x - node.x) * next.scale, (before.y - node.y) * next.scale);
      const shown = showing(next, node, view);
      if (shown.scale !== next.scale || !wasFitted) next = shown;
      last.focus = focus;
    }
    last.scene = scene;
    camera.value = next;
  }, [scene, isCurrent, view, focus]);
  return camera;
}
