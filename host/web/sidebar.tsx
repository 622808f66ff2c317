// The panel that holds the run list, and the handle that resizes it.

import { numberSetting } from "runboard";
import { RunList } from "./run-list";

const WIDTH = { min: 160, max: 800, usual: innerWidth < 1100 ? 208 : 264, keyStep: 16 };
/** In a narrower window the curves get all the room at first. */
const MIN_WINDOW_WIDTH = 720;

/** Zero when it is hidden. */
const width = numberSetting("sidebar", {
  initial: innerWidth < MIN_WINDOW_WIDTH ? 0 : WIDTH.usual,
  min: 0,
  max: WIDTH.max,
});

export function sidebarIsOpen(): boolean {
  return width.value > 0;
}

export function toggleSidebar(): void {
  width.value = sidebarIsOpen() ? 0 : WIDTH.usual;
}

function resize(pixels: number): void {
  width.value = Math.max(Math.round(pixels), WIDTH.min);
}

export function Sidebar() {
  if (!sidebarIsOpen()) return null;
  return (
    <aside class="sidebar" aria-label="Runs" style={{ width: `${width.value}px` }}>
      <RunList />
      <hr
        tabIndex={0}
        aria-label="Width of the run list"
        aria-orientation="vertical"
        aria-valuenow={width.value}
        aria-valuemin={WIDTH.min}
        aria-valuemax={WIDTH.max}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={(event) => {
          if (event.currentTarget.hasPointerCapture(event.pointerId)) resize(event.clientX);
        }}
        onKeyDown={({ key }) => {
          if (key === "ArrowLeft") resize(width.value - WIDTH.keyStep);
          if (key === "ArrowRight") resize(width.value + WIDTH.keyStep);
        }}
      />
    </aside>
  );
}
