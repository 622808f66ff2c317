// The whole trace as a strip that shows how busy it is, and where the window lies. Drag to move or to set the window.

import { useLayoutEffect, useRef, useSize } from "runboard";
import type { Camera } from "./camera";
import { contextOf } from "./paint";
import type { Palette } from "./palette";
import { busySpanOf } from "./scene";
import { between, centered, clamp, fractionOf, lengthOf, type Span, shifted, timeAt } from "./time";

const LEAST_DRAG = 3;
const LEAST_BRUSH = 3;

export function Minimap({ camera, palette }: { camera: Camera; palette: Palette }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const press = useRef<{ x: number; grabbed?: Span } | undefined>(undefined);
  const { width, height } = useSize(canvas);
  const { sources, home } = camera.scene;
  const { span } = camera;
  const xOf = (time: number) => clamp(fractionOf(home, time), 0, 1) * width;
  const timeOf = (x: number) => timeAt(home, x / width);

  useLayoutEffect(() => {
    const context = contextOf(canvas.current, width, height);
    if (!context) return;
    context.fillStyle = palette.muted;
    context.globalAlpha = 0.5 / Math.sqrt(sources.length);
    for (const source of sources) {
      const { activity } = source.outline;
      const busy = busySpanOf(source);
      const most = Math.max(...activity, 1);
      context.beginPath();
      context.moveTo(xOf(busy.from), height);
      activity.forEach((count, index) => {
        const y = height - Math.sqrt(count / most) * (height - 4);
        for (const edge of [index, index + 1]) context.lineTo(xOf(timeAt(busy, edge / activity.length)), y);
      });
      context.lineTo(xOf(busy.to), height);
      context.fill();
    }
  }, [sources, palette, width, height]);

  const left = Math.min(xOf(span.from), width - LEAST_BRUSH);
  const brush = Math.max(xOf(span.to) - left, LEAST_BRUSH);
  const isWhole = brush >= width - 1;
  return (
    <div class="timeline-minimap">
      <canvas
        ref={canvas}
        aria-label="The whole trace"
        onPointerDown={({ currentTarget, pointerId, offsetX: x }) => {
          currentTarget.setPointerCapture(pointerId);
          const isOnBrush = !isWhole && x >= left - LEAST_DRAG && x <= left + brush + LEAST_DRAG;
          press.current = { x, grabbed: isOnBrush ? span : undefined };
        }}
        onPointerMove={({ offsetX }) => {
          if (!press.current) return;
          const { x, grabbed } = press.current;
          if (grabbed) camera.show(shifted(grabbed, timeOf(offsetX) - timeOf(x)));
          else if (Math.abs(offsetX - x) >= LEAST_DRAG) camera.show(between(timeOf(x), timeOf(offsetX)));
        }}
        onPointerUp={({ offsetX }) => {
          if (press.current?.x === offsetX) camera.show(centered(timeOf(offsetX), lengthOf(span)));
          press.current = undefined;
        }}
        onPointerCancel={() => {
          press.current = undefined;
        }}
      />
      {!isWhole && <div style={{ left: `${left}px`, width: `${brush}px` }} />}
    </div>
  );
}
