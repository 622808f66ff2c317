// What lies above a chart's lines: the hovered run, the markers' labels, and the cursor. Hovering redraws only these.

import { useLayoutEffect, useRef } from "preact/hooks";
import { hoveredRun } from "../state/runs";
import { drawBands, drawLine, drawMarkers, fade, prepare } from "./draw";
import { type Frame, LANE_Y } from "./frame";
import { placeLabels } from "./markers";
import type { Hit } from "./nearest";
import type { Scene } from "./painter";

export function Highlight({ scene }: { scene: Scene }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { frame, lines, markers } = scene;
  const run = hoveredRun.value;
  const lit = run === undefined ? [] : lines.filter((line) => line.run === run);
  const litMarkers = markers.filter((marker) => lit.includes(marker.line));

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const context = prepare(canvas.current, frame);
    if (lit.some((line) => line.faint)) {
      for (const line of lit) drawLine(context, frame, line, "faint", 1 / devicePixelRatio);
      fade(context, frame);
    }
    for (const line of lit) drawBands(context, frame, line);
    for (const line of lit) drawLine(context, frame, line, "y", 2);
    drawMarkers(context, frame, litMarkers);
  }, [scene, run]);

  return (
    <>
      {lit.length > 0 && <canvas class="rb-highlight" ref={canvas} data-dims={lit.length < lines.length} />}
      {placeLabels(litMarkers.length > 0 ? litMarkers : markers, frame).map(({ marker, text, left, width, align }) => (
        <span
          key={left}
          class={`rb-marker rb-marker-${marker.kind}`}
          title={`${marker.line.label}: ${text}`}
          style={{ left: `${left}px`, width: `${width}px`, textAlign: align }}
        >
          {text}
        </span>
      ))}
    </>
  );
}

/** A rule through the nearest hit, and a dot on each. They are elements, so moving them repaints no line. */
export function CursorMarks({ frame: { plot }, hits }: { frame: Frame; hits: readonly [Hit, ...Hit[]] }) {
  const inPlot = hits.filter((hit) => hit.top >= LANE_Y && hit.top <= plot.top + plot.height);
  return (
    <>
      <span
        class="rb-cursor-rule"
        style={{ translate: `${hits[0].left}px ${plot.top}px`, height: `${plot.height}px` }}
      />
      {inPlot.map((hit, index) => (
        <span
          key={index}
          class="rb-cursor-dot"
          data-nearest={hit === hits[0]}
          style={{ translate: `${hit.left}px ${hit.top}px`, background: hit.line.color }}
        />
      ))}
    </>
  );
}

/** A rule that stays at one x. */
export function Rule({ frame, x }: { frame: Frame; x: number }) {
  if (x < frame.x.min || x > frame.x.max) return null;
  const { top, height } = frame.plot;
  return (
    <span class="rb-cursor-rule rb-rule" style={{ translate: `${frame.left(x)}px ${top}px`, height: `${height}px` }} />
  );
}
