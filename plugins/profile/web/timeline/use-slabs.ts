// Keeps what is on screen fetched. The last answer stays until the next one comes, and is drawn at any scale.

import { reasonOf, useEffect, useMemo, useState } from "runboard";
import { fetchProfile } from "../request";
import { isCounter, type Viewport } from "./arrange";
import { localTime, type Scene, type Source } from "./scene";
import type { Query } from "./settings";
import { lengthOf, type Span } from "./time";
import { decodePieces, decodeSamples, type Piece, type Sample, type WireWindow } from "./wire";

/** So much beyond each edge is fetched too, in pixels, so that a pan or a scroll finds something to draw. */
const MARGIN = 200;
const SCALES_PER_DOUBLING = 4;

/** One host's answer, in the page's times. */
export interface Slab extends Pick<WireWindow, "flows" | "too_many_flows"> {
  /** By lane, and then by row. */
  pieces: Map<number, Map<number, Piece[]>>;
  samples: Map<number, Sample[]>;
}

export type Slabs = ReadonlyMap<Source, Slab>;
type Questions = Map<Source, Record<string, string | number>>;

function slabOf(source: Source, { lanes, names, flows, too_many_flows }: WireWindow): Slab {
  const slab: Slab = { pieces: new Map(), samples: new Map(), flows, too_many_flows };
  for (const { id, first_row, rows } of lanes) {
    const lane = source.lanes.get(id);
    if (lane && isCounter(lane)) slab.samples.set(id, decodeSamples(rows[0] ?? [], source.offset));
    else slab.pieces.set(id, new Map(rows.map((row, at) => [first_row + at, decodePieces(row, names, source.offset)])));
  }
  return slab;
}

/** Scale and edges are rounded, so that a small move asks nothing new. */
function questionsFor(viewport: Viewport, span: Span, width: number, query: Query): Questions {
  const level = Math.floor(Math.log2(lengthOf(span) / width) * SCALES_PER_DOUBLING);
  const pixel = Math.max(Math.floor(2 ** (level / SCALES_PER_DOUBLING)), 1);
  const stride = pixel * MARGIN;
  const from = Math.floor(span.from / stride - 0.5) * stride;
  const to = Math.ceil(span.to / stride + 0.5) * stride;

  const lanes = new Map<Source, string[]>();
  for (const band of viewport.bands(MARGIN)) {
    if (band.type !== "lane") continue;
    const { source, id } = band.lane;
    const { first, end } = viewport.rows(band, MARGIN);
    lanes.set(source, [...(lanes.get(source) ?? []), `${id}:${first}:${end - first}`]);
  }
  return new Map(
    [...lanes].map(([source, asked]) => {
      const window = { from: localTime(source, from), to: localTime(source, to), pixel };
      return [source, { run: source.run, host: source.host, ...window, lanes: asked.join(), ...query }];
    }),
  );
}

export interface Fed {
  slabs: Slabs;
  /** Of the questions that `slabs` or `fault` answer. */
  key?: string;
  fault?: string;
}

/** Asks one question at a time, always the latest, so that the server never falls behind the hand. */
class Feed {
  readonly #stopper = new AbortController();
  #next: { key: string; questions: Questions } | undefined;
  #isBusy = false;

  constructor(readonly report: (change: Partial<Fed>) => void) {}

  async ask(key: string, questions: Questions): Promise<void> {
    this.#next = { key, questions };
    if (this.#isBusy) return;
    this.#isBusy = true;
    const { signal } = this.#stopper;
    while (this.#next && !signal.aborted) {
      const asked = this.#next;
      this.#next = undefined;
      const answers = [...asked.questions].map(async ([source, question]) => {
        return [source, slabOf(source, await fetchProfile("timeline/window", question, signal))] as const;
      });
      const change = await Promise.all(answers).then(
        (slabs) => ({ slabs: new Map(slabs), fault: undefined }),
        (error) => ({ fault: reasonOf(error) }),
      );
      if (!signal.aborted) this.report({ ...change, key: asked.key });
    }
    this.#isBusy = false;
  }

  stop(): void {
    this.#stopper.abort();
  }
}

export function useSlabs(scene: Scene, viewport: Viewport, span: Span, width: number, query: Query) {
  const [fed, setFed] = useState<Fed>({ slabs: new Map() });
  const [attempt, setAttempt] = useState(0);
  const feed = useMemo(() => new Feed((change) => setFed((last) => ({ ...last, ...change }))), [scene]);
  const questions: Questions = width > 0 ? questionsFor(viewport, span, width, query) : new Map();
  const key = JSON.stringify([attempt, ...questions.values()]);
  useEffect(() => () => feed.stop(), [feed]);
  useEffect(() => void feed.ask(key, questions), [feed, key]);
  return { ...fed, isCurrent: width > 0 && fed.key === key, retry: () => setAttempt(attempt + 1) };
}
