// Scrolling through more than a browser lets an element be tall. Past that, the scroll bar is to a smaller scale.

import { useLayoutEffect, useRef, useState } from "runboard";

/** Firefox allows 17 million pixels, and Chromium 33 million, less when zoomed. */
const MAX_HEIGHT = 4_000_000;
const PIXELS_PER_LINE = 16;

/** `content` and `view` are heights in pixels. The scroller must hold one element of height `spacer`. */
export function useLongScroll(scroller: { current: HTMLElement | null }, content: number, view: number) {
  const spacer = Math.min(content, MAX_HEIGHT);
  const range = Math.max(0, content - view);
  const scale = content > MAX_HEIGHT ? range / (spacer - view) : 1;
  const [wanted, setWanted] = useState(0);
  const offset = Math.max(0, Math.min(wanted, range));

  /** Where the scroll bar was put for `offset`. It is too coarse to be read back. */
  const barTop = useRef(0);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    if (Math.abs(element.scrollTop - offset / scale) >= 1) element.scrollTop = offset / scale;
    barTop.current = element.scrollTop;
  }, [offset, scale]);

  return {
    offset,
    spacer,
    scrollTo: setWanted,
    onScroll() {
      const top = scroller.current?.scrollTop ?? 0;
      if (top !== barTop.current) setWanted(top * scale);
    },
    /** The wheel keeps its usual pace. */
    onWheel(event: WheelEvent) {
      if (scale === 1 || event.ctrlKey) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
      setWanted((before) => Math.max(0, Math.min(before, range)) + pixels);
    },
  };
}
