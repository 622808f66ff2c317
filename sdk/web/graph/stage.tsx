// The area in which the drawing is panned, zoomed and clicked.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../controls/buttons";
import { useSize } from "../controls/use-size";
import { type Camera, fitted, panned, zoomed } from "./camera";
import type { Point } from "./geometry";
import { Minimap } from "./minimap";
import { ARROWS, neighborOf } from "./neighbor";
import type { Paint } from "./paint";
import type { Scene } from "./scene";
import { type Focus, useCamera } from "./use-camera";

const ZOOM_STEP = 1.4;
const PAN_STEP = 80;
/** A press that moves less than this is a click. */
const DRAG_PIXELS = 4;

interface StageProps {
  scene: Scene;
  /** False while the next scene is being laid out. */
  isCurrent: boolean;
  paint: Paint;
  selected: string;
  focus: Focus | undefined;
  select(id: string): void;
  reveal(id: string): void;
  toggle(id: string): void;
  children: ComponentChildren;
}

/** Only this is rendered again as the camera moves. */
function Lens({ camera, children }: { camera: Signal<Camera>; children: ComponentChildren }) {
  const { x, y, scale } = camera.value;
  return <g transform={`translate(${x} ${y}) scale(${scale})`}>{children}</g>;
}

function idAt(event: Event): string {
  const data = (event.target as Element).closest<SVGElement>("[data-id], [data-pill]")?.dataset;
  return data?.id ?? data?.pill ?? "";
}

const isOnToggle = (event: Event) => (event.target as Element).closest("[data-toggle]") !== null;

export function Stage({ scene, isCurrent, paint, selected, focus, select, reveal, toggle, children }: StageProps) {
  const element = useRef<HTMLDivElement>(null);
  const view = useSize(element);
  const camera = useCamera(scene, isCurrent, view, focus);
  const drag = useRef({ pointers: new Map<number, Point>(), moved: false }).current;

  const pointOf = (event: MouseEvent): Point => {
    const corner = element.current?.getBoundingClientRect();
    return { x: event.clientX - (corner?.x ?? 0), y: event.clientY - (corner?.y ?? 0) };
  };
  const zoom = (factor: number, around = { x: view.width / 2, y: view.height / 2 }) => {
    camera.value = zoomed(camera.value, factor, around);
  };
  const fit = () => {
    camera.value = fitted(scene, view);
  };

  function onPointerMove(event: PointerEvent): void {
    const [from, to] = [drag.pointers.get(event.pointerId), pointOf(event)];
    if (!from || event.buttons === 0) return;
    if (!drag.moved && Math.hypot(to.x - from.x, to.y - from.y) < DRAG_PIXELS) return;
    drag.moved = true;
    (event.currentTarget as Element).setPointerCapture(event.pointerId);
    drag.pointers.set(event.pointerId, to);
    const other = [...drag.pointers.values()].find((point) => point !== to);
    const spread = (point: Point) => Math.hypot(point.x - (other?.x ?? 0), point.y - (other?.y ?? 0)) || 1;
    if (other) zoom(spread(to) / spread(from), other);
    else camera.value = panned(camera.value, to.x - from.x, to.y - from.y);
  }

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    // A touchpad reports a pinch as a wheel with the control key, in small steps.
    zoom(Math.exp(-event.deltaY * pixels * (event.ctrlKey ? 0.008 : 0.002)), pointOf(event));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const arrow = ARROWS[key];
    if (arrow && event.shiftKey) camera.value = panned(camera.value, -arrow.x * PAN_STEP, -arrow.y * PAN_STEP);
    else if (arrow) reveal(neighborOf(scene, selected, arrow)?.item.id ?? selected);
    else if (key === "Enter" || key === " ") toggle(selected);
    else if (key === "Backspace") toggle(scene.nodes.get(selected)?.parent ?? "");
    else if (key === "Escape") select("");
    else if (key === "+" || key === "=") zoom(ZOOM_STEP);
    else if (key === "-") zoom(1 / ZOOM_STEP);
    else if (key === "f") fit();
    else return;
    event.preventDefault();
  }

  return (
    <div class="rb-graph-stage" ref={element} aria-busy={!isCurrent || view.width === 0}>
      <div
        class="rb-graph-canvas"
        role="application"
        aria-label="Graph"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it handles its own keys
        tabIndex={0}
        onPointerDown={(event) => {
          if (event.isPrimary) drag.pointers.clear();
          if (event.button === 0) drag.pointers.set(event.pointerId, pointOf(event));
          drag.moved = false;
        }}
        onPointerMove={onPointerMove}
        onPointerUp={(event) => drag.pointers.delete(event.pointerId)}
        onClick={(event) => {
          if (drag.moved || event.detail > 1) return;
          if (isOnToggle(event)) toggle(idAt(event));
          else select(idAt(event));
        }}
        onDblClick={(event) => isOnToggle(event) || toggle(idAt(event))}
        onWheel={onWheel}
        onKeyDown={onKeyDown}
      >
        <svg role="presentation">{view.width > 0 && <Lens camera={camera}>{children}</Lens>}</svg>
      </div>
      <div class="rb-graph-zoom">
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="fit" label="Fit the graph" onClick={fit} />
      </div>
      {view.width > 0 && <Minimap {...{ scene, paint, camera, view }} />}
    </div>
  );
}
