// The area between the axes, where a drag draws a box and zooms to it.

import { useRef, useState } from "preact/hooks";
import { type Box, dragBox, type Point, zoomOf } from "./drag";
import type { Frame } from "./frame";
import type { Zoom } from "./line";

const styleOf = ({ left, top, width, height }: Box) => ({
  left: `${left}px`,
  top: `${top}px`,
  width: `${width}px`,
  height: `${height}px`,
});

function pointOf(event: PointerEvent & { currentTarget: Element }): Point {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  return { left: event.clientX - left, top: event.clientY - top };
}

export function PlotArea({ frame, onSelect }: { frame: Frame; onSelect(zoom: Zoom): void }) {
  const start = useRef<Point | undefined>(undefined);
  const [box, setBox] = useState<Box>();
  const boxTo = (point: Point) => start.current && dragBox(frame.plot, start.current, point);
  return (
    <div
      class="rb-plot"
      style={styleOf(frame.plot)}
      onPointerDown={(event) => {
        // A finger scrolls the page.
        if (event.button !== 0 || event.pointerType === "touch") return;
        start.current = pointOf(event);
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        const selected = boxTo(pointOf(event));
        setBox(selected);
        // The chart would drop its cursor, and a click by an unsteady hand would pick nothing.
        if (start.current && !selected) event.stopPropagation();
      }}
      onPointerUp={(event) => {
        const selected = boxTo(pointOf(event));
        if (!selected) return;
        // The end of a drag picks no row.
        event.stopPropagation();
        onSelect(zoomOf(frame, selected));
      }}
      onLostPointerCapture={() => {
        start.current = undefined;
        setBox(undefined);
      }}
    >
      {box && <div class="rb-drag-box" style={styleOf(box)} />}
    </div>
  );
}
