// A line chart, in three layers: the axes, the lines, and the highlight.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useSize } from "../controls/use-size";
import { theme } from "../state/theme";
import { showAxes } from "./axes";
import { prepare } from "./draw";
import { makeFrame } from "./frame";
import { CursorMarks, Highlight, Rule } from "./highlight";
import { moveCursor, zoomByKey } from "./keys";
import { at, type Line, type Range, type XAxisKind, type Zoom } from "./line";
import { markersInView } from "./markers";
import { Painter, type Scene } from "./painter";
import { pixelRatio } from "./pixel-ratio";
import { PlotArea } from "./plot-area";
import { hasRoom, tidy } from "./scale";
import type { Tick } from "./ticks";
import { TOOLTIP_ROWS, Tooltip } from "./tooltip";
import { useCursor } from "./use-cursor";
import "./chart.css";

export interface ChartProps {
  /** What a screen reader calls it. */
  label: string;
  /** The chart is repainted when this is another array, so keep it the same while its lines are. */
  lines: readonly Line[];
  xKind?: XAxisKind;
  /** Written under the x axis. */
  xName?: string;
  /** A logarithmic x axis, unless it is one of wall times. */
  logX?: boolean;
  /** Labels for the x axis, where x stands for something else, such as a category. Keep the array the same. */
  xTicks?: readonly Tick[];
  /** A logarithmic y axis. Values of zero or less then get a marker, and are not drawn. */
  log?: boolean;
  /** Fits the y axis to the bulk of each line, and lets the rest leave the chart. */
  ignoreOutliers?: boolean;
  /** The tooltip's headings, over each line's `cells`. */
  columns?: readonly string[];
  /** Give both to own the zoom, say to fetch detail or keep it in the address. Else the chart keeps its own. */
  zoom?: Zoom;
  onZoom?(zoom: Zoom): void;
  /** Draws a rule at this x, such as the step cursor's. */
  rule?: number;
  /** Called with the x of the row under the pointer on a click, or of the keyboard's row on Enter. */
  onPick?(x: number): void;
}

/** Paints a scene. Returns the one on screen, which lags while a large one is painted; axes and lines change as one. */
function usePainted(wanted: Scene | undefined) {
  const axes = useRef<HTMLCanvasElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const [scene, setScene] = useState<Scene>();

  const painter = useMemo(
    () =>
      new Painter((painted, picture) => {
        const { frame } = painted;
        if (!canvas.current || !axes.current) return;
        showAxes(axes.current, frame);
        prepare(canvas.current, frame).drawImage(picture, 0, 0, frame.width, frame.height);
        setScene(painted);
      }),
    [],
  );
  useLayoutEffect(() => {
    if (wanted) painter.paint(wanted);
  }, [wanted]);
  useLayoutEffect(() => () => painter.stop(), []);
  return { scene, axes, canvas };
}

/**
 * Draws any number of lines, and fills the space that a column layout leaves it. Dragging zooms and a double click
 * undoes it; so do `+`, `-` and `0`. Hovering or the arrow keys read values, and light that run in every chart.
 */
export function Chart(props: ChartProps) {
  const { label, lines, xKind = "integer", log = false, ignoreOutliers = false, columns = ["Value", "Step"] } = props;
  const [ownZoom, setOwnZoom] = useState<Zoom>({});
  const { zoom = ownZoom, onZoom = setOwnZoom, xName, xTicks, logX } = props;
  const element = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(element);

  const wanted = useMemo(() => {
    if (width === 0 || height === 0) return undefined;
    const frame = makeFrame(lines, {
      width,
      height,
      xKind,
      xTicks,
      hasXName: !!xName,
      zoom,
      log,
      logX,
      ignoreOutliers,
    });
    return { frame, lines, markers: markersInView(lines, frame) };
  }, [
    lines,
    width,
    height,
    xKind,
    xTicks,
    xName,
    JSON.stringify(zoom),
    log,
    logX,
    ignoreOutliers,
    theme.value,
    pixelRatio.value,
  ]);

  const zoomTo = ({ x, y }: Zoom) => {
    const whole = (range: Range) => ({
      min: Math.max(Math.floor(range.min), logX ? 1 : -Infinity),
      max: Math.ceil(range.max),
    });
    const next = { x: x ? (xKind === "integer" ? whole : tidy)(x) : zoom.x, y: y && tidy(y) };
    if ([next.x, next.y].every((range) => !range || hasRoom(range))) onZoom(next);
  };
  const { scene, axes, canvas } = usePainted(wanted);
  const [hits, setCursor] = useCursor(scene);
  const [nearest, ...others] = hits;

  const pick = () => nearest && props.onPick?.(at(nearest.line.x, nearest.row));
  const onPointerMove = (event: PointerEvent) => {
    const box = element.current?.getBoundingClientRect();
    const dragging = event.pointerType === "mouse" && event.buttons !== 0;
    setCursor(box && !dragging ? { left: event.clientX - box.left, top: event.clientY - box.top } : undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (!scene || event.ctrlKey || event.metaKey || event.altKey) return;
    const hit = moveCursor(scene.frame, scene.lines, nearest, event);
    const x = zoomByKey(scene.frame, nearest, event.key);
    if (hit) setCursor({ hit });
    else if (x) zoomTo({ x });
    else if (event.key === "0") onZoom({});
    else if (event.key === "Enter") pick();
    else return;
    event.preventDefault();
  };

  return (
    <div
      class="rb-chart"
      ref={element}
      role="application"
      aria-roledescription="chart"
      aria-label={label}
      aria-busy={!scene || scene !== wanted}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: an application handles its own keys.
      tabIndex={0}
      onPointerMove={onPointerMove}
      onPointerLeave={() => setCursor(undefined)}
      onBlur={() => setCursor(undefined)}
      onPointerUp={pick}
      onDblClick={() => onZoom({})}
      onKeyDown={onKeyDown}
    >
      <canvas class="rb-axes" ref={axes} width={0} height={0} />
      {scene && <PlotArea frame={scene.frame} onSelect={zoomTo} />}
      <canvas
        class="rb-lines"
        ref={canvas}
        style={{ width: `${scene?.frame.width ?? 0}px`, height: `${scene?.frame.height ?? 0}px` }}
      />
      {scene && xName && (
        <span
          class="rb-x-name rb-name"
          style={{ left: `${scene.frame.plot.left}px`, width: `${scene.frame.plot.width}px` }}
        >
          {xName}
        </span>
      )}
      {scene && <Highlight scene={scene} />}
      {scene && props.rule !== undefined && <Rule frame={scene.frame} x={props.rule} />}
      {scene && nearest && <CursorMarks frame={scene.frame} hits={[nearest, ...others.slice(0, TOOLTIP_ROWS - 1)]} />}
      {nearest && <Tooltip hits={[nearest, ...others]} columns={columns} />}
    </div>
  );
}
