// The mouse, the wheel and a finger on the canvas.

import { useRef, useState } from "runboard";
import { TIME_AXIS_HEIGHT } from "./arrange";
import type { Camera } from "./camera";
import { type Frame, hitAt, type Point, timeOf } from "./frame";
import { type Area, select } from "./settings";
import { between, clamp } from "./time";

/** A press that moves less than this, in pixels, is a click. */
const LEAST_DRAG = 4;
const WHEEL_PER_DOUBLING = 160;
const WHEEL_LINE = 16;

interface Press {
  origin: Point;
  last: Point;
  time: number;
  /** Of the band that it began in. None on the time axis. */
  key?: string;
  pans: boolean;
  hasMoved: boolean;
}

const pointOf = ({ offsetX, offsetY }: MouseEvent): Point => ({ x: offsetX, y: offsetY });

function click(frame: Frame, point: Point): void {
  const hit = hitAt(frame, point);
  if (!hit || !("piece" in hit)) select({});
  else if (hit.band.lane.type === "steps")
    select({ area: { span: between(hit.piece.start, hit.piece.end), edges: [] } });
  else select({ event: { id: hit.piece.event, host: hit.band.lane.source.host } });
}

export function usePointer(frame: Frame, camera: Camera) {
  const press = useRef<Press | undefined>(undefined);
  const [hover, setHover] = useState<Point>();
  const [draft, setDraft] = useState<Area>();
  const { viewport, width } = frame;

  const keyAt = (y: number) =>
    (viewport.bandAt(Math.max(y, TIME_AXIS_HEIGHT)) ?? viewport.arrangement.bands.at(-1))?.key;
  const areaTo = ({ time, key }: Press, { x, y }: Point): Area => ({
    span: between(time, timeOf(frame, clamp(x, 0, width))),
    edges: key === undefined ? [] : [key, keyAt(y) ?? key],
  });
  const release = () => {
    press.current = undefined;
    setDraft(undefined);
  };

  const handlers = {
    onPointerDown(event: PointerEvent & { currentTarget: Element }) {
      if (event.button > 1) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      const point = pointOf(event);
      const pans = event.shiftKey || event.button === 1 || event.pointerType === "touch";
      const key = point.y < TIME_AXIS_HEIGHT ? undefined : keyAt(point.y);
      press.current = { origin: point, last: point, time: timeOf(frame, point.x), key, pans, hasMoved: false };
    },
    onPointerMove(event: PointerEvent) {
      const point = pointOf(event);
      const held = press.current;
      if (held) held.hasMoved ||= Math.hypot(point.x - held.origin.x, point.y - held.origin.y) >= LEAST_DRAG;
      setHover(held?.hasMoved ? undefined : point);
      if (!held?.hasMoved) return;
      if (held.pans) camera.pan((held.last.x - point.x) / width);
      else setDraft(areaTo(held, point));
      held.last = point;
    },
    onPointerUp(event: PointerEvent) {
      const held = press.current;
      if (held && !held.hasMoved) click(frame, held.origin);
      else if (held && !held.pans) select({ area: areaTo(held, pointOf(event)) });
      release();
    },
    onPointerCancel: release,
    onPointerLeave: () => setHover(undefined),
    onDblClick(event: MouseEvent) {
      const hit = hitAt(frame, pointOf(event));
      if (hit && "piece" in hit) camera.focus(between(hit.piece.start, hit.piece.end));
    },
    /** A pinch arrives as a wheel with Ctrl. A plain one is left to scroll. */
    onWheel(event: WheelEvent) {
      const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
      const [across, down] = [event.deltaX * scale, event.deltaY * scale];
      if (event.ctrlKey || event.metaKey) camera.zoom(2 ** (down / WHEEL_PER_DOUBLING), event.offsetX / width);
      else if (event.shiftKey || Math.abs(across) > Math.abs(down)) camera.pan((across || down) / width);
      else return;
      event.preventDefault();
    },
  };
  return { hover, draft, handlers };
}
