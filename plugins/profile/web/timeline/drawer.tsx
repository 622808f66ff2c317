// The panel below the timeline, which tells about the selection. Its upper edge can be dragged.

import { type ComponentChildren, signal } from "runboard";
import { select } from "./settings";
import { clamp } from "./time";
import "./drawer.css";

const LEAST_HEIGHT = 80;
const height = signal(250);

interface DrawerProps {
  title: string;
  onZoom?(): void;
  children: ComponentChildren;
}

export function Drawer({ title, onZoom, children }: DrawerProps) {
  return (
    <aside class="timeline-drawer" aria-label="Selection" style={{ height: `${height.value}px` }}>
      <div
        class="timeline-grip"
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={({ currentTarget, pointerId, offsetY }) => {
          if (!currentTarget.hasPointerCapture(pointerId)) return;
          height.value = clamp(height.value - offsetY, LEAST_HEIGHT, innerHeight * 0.6);
        }}
      />
      <header>
        <h2 class="rb-name" title={title}>
          {title}
        </h2>
        {onZoom && (
          <button type="button" class="rb-quiet" title="Zoom to the selection (F)" onClick={onZoom}>
            Zoom to it
          </button>
        )}
        <button type="button" class="rb-quiet" title="Select nothing (Esc)" onClick={() => select({})}>
          Close
        </button>
      </header>
      {children}
    </aside>
  );
}
