// The layer above a chart's lines: the hovered run, and the cursor. Hovering redraws this and nothing else.

import { useLayoutEffect, useRef } from "preact/hooks";
import { hoveredRun } from "../state/runs";
import { drawDot, drawFlags, drawLine, fade, prepare } from "./draw";
import { placeLabels } from "./flags";
import { LANE_Y } from "./frame";
import type { Hit } from "./nearest";
import type { Scene } from "./painter";

function drawCursor(
  context: CanvasRenderingContext2D,
  { frame }: Scene,
  hits: readonly Hit[],
  style: CSSStyleDeclaration,
) {
  const { top, height } = frame.plot;
  if (!hits[0]) return;
  context.fillStyle = style.getPropertyValue("--muted");
  context.fillRect(hits[0].left - 0.25, top, 0.5, height);
  for (const hit of [...hits].reverse()) {
    if (hit.top < LANE_Y || hit.top > top + height) continue;
    const radius = hit === hits[0] ? 4 : 2.5;
    context.fillStyle = style.getPropertyValue("--surface");
    drawDot(context, hit.left, hit.top, radius + 1.5);
    context.fillStyle = hit.line.color;
    drawDot(context, hit.left, hit.top, radius);
  }
}

export function Highlight({ scene, hits }: { scene: Scene; hits: readonly Hit[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { frame, lines, flags } = scene;
  const run = hoveredRun.value;
  const lit = run === undefined ? [] : lines.filter((line) => line.run === run);
  const litFlags = flags.filter((flag) => lit.includes(flag.line));

  useLayoutEffect(() => {
    if (!canvas.current) return;
    const context = prepare(canvas.current, frame);
    for (const line of lit) drawLine(context, frame, line, "faint", 1);
    fade(context, frame);
    for (const line of lit) drawLine(context, frame, line, "y", 2);
    drawFlags(context, frame, litFlags);
    drawCursor(context, scene, hits, getComputedStyle(canvas.current));
  });

  return (
    <>
      {(lit.length > 0 || hits.length > 0) && (
        <canvas class="rb-highlight" ref={canvas} data-dims={lit.length > 0 && lit.length < lines.length} />
      )}
      {placeLabels(litFlags.length > 0 ? litFlags : flags, frame).map(({ flag, text, left, width, align }) => (
        <span
          key={left}
          class={`rb-flag rb-flag-${flag.kind}`}
          title={`${flag.line.label}: ${text}`}
          style={{ left: `${left}px`, width: `${width}px`, textAlign: align }}
        >
          {text}
        </span>
      ))}
    </>
  );
}
