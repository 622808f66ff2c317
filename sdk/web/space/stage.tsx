import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Failed } from "../controls/states";
import { useSize } from "../controls/use-size";
import { reasonOf } from "../data/reason";
import { Orbit } from "./orbit";
import type { SpaceViewProps } from "./props";

const CLICK_SLACK = 4;
const CAPTION = { height: 16, characterWidth: 6.4, maxWidth: 240 };

/** The captions that are in view and clear of those before them. */
function placeCaptions(orbit: Orbit, captions: ReadonlyMap<number, string>) {
  const placed: { point: number; text: string; left: number; top: number; right: number }[] = [];
  for (const [point, text] of captions) {
    const [left, top] = orbit.placeOf(point);
    const right = left + Math.min(text.length * CAPTION.characterWidth + 8, CAPTION.maxWidth);
    const isClear = placed.every(
      (other) => Math.abs(other.top - top) > CAPTION.height || other.right < left || right < other.left,
    );
    if (left >= 0 && isClear) placed.push({ point, text, left, top, right });
  }
  return placed;
}

export function Stage(props: SpaceViewProps) {
  const { label, shape, flat = false, fieldOfView = 35, subject, captions = new Map(), describe, onPick } = props;
  const element = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const pressed = useRef<PointerEvent>(undefined);
  const { width, height } = useSize(element);
  const [orbit, setOrbit] = useState<Orbit>();
  const [fault, setFault] = useState<string>();
  const [pictures, setPictures] = useState(0);
  const [hovered, setHovered] = useState<number>();

  useLayoutEffect(() => {
    if (!element.current || !canvas.current) return;
    try {
      const made = new Orbit(element.current, canvas.current, () => setPictures((count) => count + 1));
      setOrbit(made);
      return () => made.dispose();
    } catch (error) {
      setFault(reasonOf(error));
    }
  }, []);
  useLayoutEffect(() => orbit?.show(shape), [orbit, shape]);
  useLayoutEffect(() => orbit?.fit(flat, fieldOfView), [orbit, subject, flat, fieldOfView]);
  useLayoutEffect(() => orbit?.draw(), [width, height]);

  if (fault) return <Failed reason={fault} />;
  const at = ([left, top]: readonly number[]) => ({ left: `${left}px`, top: `${top}px` });
  return (
    <div
      class="rb-space"
      ref={element}
      role="application"
      aria-label={label}
      aria-busy={pictures === 0}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys pan it, and turn it with Shift.
      tabIndex={0}
      onWheelCapture={(event) => {
        if (props.inScrollingPage && !event.ctrlKey) event.stopPropagation();
      }}
      onPointerDown={(event) => {
        pressed.current = event;
      }}
      onPointerUp={(event) => {
        const { x, y } = pressed.current ?? event;
        if (event.button === 0 && Math.hypot(event.x - x, event.y - y) < CLICK_SLACK) onPick?.(orbit?.pointAt(event));
      }}
      onPointerMove={(event) => {
        if (describe) setHovered(event.buttons === 0 ? orbit?.pointAt(event) : undefined);
      }}
      onPointerLeave={() => setHovered(undefined)}
      onDblClick={() => orbit?.fit(flat, fieldOfView)}
    >
      <canvas ref={canvas} />
      {orbit &&
        pictures > 0 &&
        placeCaptions(orbit, captions).map(({ point, text, left, top }) => (
          <span key={point} class="rb-name" style={at([left, top])}>
            {text}
          </span>
        ))}
      {orbit && hovered !== undefined && (
        <span class="rb-name" role="tooltip" style={at(orbit.placeOf(hovered))}>
          {describe?.(hovered)}
        </span>
      )}
    </div>
  );
}
