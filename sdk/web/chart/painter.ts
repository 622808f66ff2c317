// Paints charts out of sight, a slice of time at a go, so that thousands of lines never hold up scrolling or typing.

import { drawBands, drawLine, drawMarkers, fade, prepare } from "./draw";
import type { Frame } from "./frame";
import type { Line } from "./line";
import type { Marker } from "./markers";

/** Everything that one picture shows. */
export interface Scene {
  frame: Frame;
  lines: readonly Line[];
  markers: readonly Marker[];
}

const SLICE_MS = 10;
/** A canvas only records strokes until it is read. It is read this often, so that the clock sees their cost. */
const ROWS_PER_FLUSH = 2000;
/** Beyond this many lines they are drawn one device pixel wide, which is clearer, and many times cheaper. */
const MAX_BOLD_LINES = 12;

function* strokes(canvas: HTMLCanvasElement, { frame, lines, markers }: Scene): Generator<void> {
  const context = prepare(canvas, frame, { willReadFrequently: true });
  const hairline = 1 / devicePixelRatio;
  let rows = 0;
  function* pass(column: "faint" | "y", width: number): Generator<void> {
    for (const line of lines) {
      drawLine(context, frame, line, column, width);
      rows += line[column]?.length ?? 0;
      if (rows < ROWS_PER_FLUSH) continue;
      rows = 0;
      context.getImageData(0, 0, 1, 1);
      yield;
    }
  }
  yield* pass("faint", hairline);
  fade(context, frame);
  for (const line of lines.filter(({ bands }) => bands)) {
    drawBands(context, frame, line);
    yield;
  }
  yield* pass("y", lines.length <= MAX_BOLD_LINES ? 1.5 : hairline);
  drawMarkers(context, frame, markers);
}

/** Painters with work to do. The first has the scratch canvas. */
const queue = new Set<Painter>();
const scratch = document.createElement("canvas");
// Unlike a timer, a message is not delayed; unlike an animation frame, it can use all the time between frames.
const wakeUp = new MessageChannel();
let awake = false;

wakeUp.port1.onmessage = () => {
  const deadline = performance.now() + SLICE_MS;
  awake = false;
  try {
    for (const painter of queue) {
      while (queue.has(painter) && performance.now() < deadline && painter.step());
      if (performance.now() >= deadline) break;
    }
  } finally {
    wake();
  }
};

function wake(): void {
  if (awake || queue.size === 0) return;
  awake = true;
  wakeUp.port2.postMessage(null);
}

/** Paints one chart's scenes. `show` gets each finished picture, and must copy it before it returns. */
export class Painter {
  readonly #show: (scene: Scene, picture: HTMLCanvasElement) => void;
  #current: { scene: Scene; strokes: Generator<void> } | undefined;
  #next: Scene | undefined;

  constructor(show: (scene: Scene, picture: HTMLCanvasElement) => void) {
    this.#show = show;
  }

  /** A picture under way is finished first, or a chart that keeps changing would never show. */
  paint(scene: Scene): void {
    this.#next = scene;
    queue.add(this);
    wake();
  }

  stop(): void {
    queue.delete(this);
  }

  /** Does a little work. Returns whether the picture needs more. */
  step(): boolean {
    if (!this.#current && this.#next) {
      this.#current = { scene: this.#next, strokes: strokes(scratch, this.#next) };
      this.#next = undefined;
    }
    if (this.#current?.strokes.next().done === false) return true;
    const finished = this.#current;
    this.#current = undefined;
    queue.delete(this);
    if (this.#next) queue.add(this);
    if (finished) this.#show(finished.scene, scratch);
    return false;
  }
}
