// The lanes on their canvas, with the names beside them.

import { Failed, theme, useLayoutEffect, useMemo, useRef, useSize, useState } from "runboard";
import { type Arrangement, ROW_HEIGHT, Viewport } from "./arrange";
import type { Camera } from "./camera";
import { type Frame, hitAt } from "./frame";
import { Corner, Divider, Labels } from "./labels";
import { Minimap } from "./minimap";
import { contextOf, paint } from "./paint";
import { readPalette } from "./palette";
import { type Located, spanOf } from "./scene";
import { hideFlows, labelsWidth, laneFilter, type Query, select, selectedArea } from "./settings";
import { formatLength, lengthOf } from "./time";
import { Tooltip } from "./tooltip";
import { useKeys } from "./use-keys";
import { usePointer } from "./use-pointer";
import type { Search } from "./use-search";
import { useSlabs } from "./use-slabs";
import type { EventDetails } from "./wire";

interface StageProps {
  camera: Camera;
  arrangement: Arrangement;
  selected: Located<EventDetails> | undefined;
  /** Only one that the server has accepted. */
  query: Query;
  step: Search["step"];
  focusSearch(): void;
}

/** How far to scroll for an event to be on screen. */
function distanceTo(viewport: Viewport, { source, place }: Located): number {
  const lane = source.lanes.get(place.lane);
  const band = lane && viewport.arrangement.ofLane.get(lane);
  if (!band || viewport.isFixed(band)) return 0;
  const y = viewport.yOfRow(band, place.row);
  return y >= viewport.fixedEnd && y + ROW_HEIGHT <= viewport.height
    ? 0
    : y - (viewport.fixedEnd + viewport.height) / 2;
}

export function Stage({ camera, arrangement, selected, query, step, focusSearch }: StageProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const { height } = useSize(scroller);
  const { width } = useSize(canvas);
  const palette = useMemo(() => readPalette(theme.value), [theme.value]);
  const viewport = useMemo(() => new Viewport(arrangement, scrollTop, height), [arrangement, scrollTop, height]);
  const { span, scene } = camera;
  const { slabs, isCurrent, fault, retry } = useSlabs(scene, viewport, span, width, query);

  const showsFlows = !hideFlows.value;
  const frame: Frame = {
    viewport,
    span,
    width,
    slabs,
    palette,
    selected,
    showsFlows,
    isSearching: query !== undefined,
  };
  const { hover, draft, handlers } = usePointer(frame, camera);
  const area = draft ?? selectedArea.value;
  const hit = hover && hitAt(frame, hover);

  useLayoutEffect(() => {
    const context = contextOf(canvas.current, width, height);
    if (context) paint(context, { ...frame, area });
  }, [viewport, span.from, span.to, width, slabs, palette, selected, showsFlows, frame.isSearching, area]);

  useLayoutEffect(() => {
    if (selected && height > 0) scroller.current?.scrollBy(0, distanceTo(viewport, selected));
  }, [selected, height]);

  const go = (place: Located["place"] | undefined) => selected && place && camera.reveal({ ...selected, place });
  useKeys({
    camera,
    anchor: () => (hover ? hover.x / width : 0.5),
    commands: {
      "0": () => camera.show(scene.home),
      "/": focusSearch,
      "[": () => go(selected?.place.flows_in.ends[0]),
      "]": () => go(selected?.place.flows_out.ends[0]),
      ...(selected && {
        arrowup: () => go(selected.place.parent),
        arrowdown: () => go(selected.place.child),
        arrowleft: () => go(selected.place.previous),
        arrowright: () => go(selected.place.next),
      }),
      escape: () => select({}),
      f: () => camera.focus(area?.span ?? (selected ? spanOf(selected) : span)),
      n: ({ shiftKey }) => step(shiftKey ? "previous" : "next"),
    },
  });

  const hasHiddenFlows = showsFlows && [...slabs.values()].some((slab) => slab.too_many_flows);
  return (
    <div class="timeline-stage" aria-busy={!isCurrent} style={{ "--labels-width": `${labelsWidth.value}px` }}>
      <Divider />
      <div class="timeline-top">
        <p class="rb-muted">
          <span>{formatLength(lengthOf(span))} in view</span>
          {hasHiddenFlows && <span>Zoom in to see flow arrows</span>}
        </p>
        <Minimap camera={camera} palette={palette} />
      </div>
      <div
        class="timeline-scroller"
        ref={scroller}
        onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
      >
        <div style={{ height: `${Math.max(arrangement.height, height)}px` }}>
          <div class="timeline-screen" style={{ height: `${height}px` }}>
            <Corner viewport={viewport} />
            <Labels viewport={viewport} />
            <div class="timeline-plot">
              <canvas ref={canvas} aria-label="Timeline" data-over={hit && "piece" in hit} {...handlers} />
              {hover && hit && <Tooltip frame={frame} hit={hit} at={hover} />}
              {laneFilter.value && arrangement.ofLane.size === 0 && (
                <p class="rb-state">No track matches the filter.</p>
              )}
              {fault && <Failed reason={fault} retry={retry} />}
            </div>
          </div>
        </div>
      </div>
    </div>
  );
}
