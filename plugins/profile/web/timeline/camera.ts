// Moves the window, which lives in the address.

import { batch, compilePattern } from "runboard";
import { type Lane, type Located, type Scene, spanOf } from "./scene";
import { collapsed, flat, laneFilter, pinned, select, visible } from "./settings";
import { centered, confined, lengthOf, padded, type Span, shifted, timeAt, zoomed } from "./time";

/** An event that takes less of the window than this is too thin to be seen as the one that was meant. */
const LEAST_SHARE = 0.004;
/** On each side of an event that the window goes to, in lengths of that event. */
const SURROUNDINGS = 6;

/** The track filter's test, which looks at a lane's name, process and host. */
export function laneTest(filter: string): (lane: Lane) => boolean {
  const { matches } = compilePattern(filter);
  return ({ name, context }) => matches(name) || matches(context);
}

export class Camera {
  constructor(readonly scene: Scene) {}

  /** Reading it subscribes. */
  get span(): Span {
    return confined(visible.value ?? this.scene.home, this.scene.bounds);
  }

  show(span: Span): void {
    visible.value = confined(span, this.scene.bounds);
  }

  /** By a part of the window's length. */
  pan(share: number): void {
    this.show(shifted(this.span, lengthOf(this.span) * share));
  }

  zoom(factor: number, fraction = 0.5): void {
    this.show(zoomed(this.span, factor, fraction));
  }

  /** Fills most of the window with it. An instant has no length to fill it with, and is put in the middle. */
  focus(span: Span): void {
    this.show(lengthOf(span) > 0 ? padded(span, 0.15) : centered(span.from, lengthOf(this.span) / 10));
  }

  /** Selects an event, and changes as little as it must for the event to be seen. */
  reveal(event: Located): void {
    batch(() => {
      this.#uncover(event);
      this.show(this.#spanShowing(spanOf(event)));
      select({ event: { id: event.place.id, host: event.source.host } });
    });
  }

  #spanShowing(target: Span): Span {
    const { span } = this;
    const share = lengthOf(target) / lengthOf(span);
    if (share > 1) return padded(target, 0.15);
    if (share > 0 && share < LEAST_SHARE) return padded(target, SURROUNDINGS);
    return target.from >= span.from && target.to <= span.to ? span : centered(timeAt(target, 0.5), lengthOf(span));
  }

  #uncover({ source, place }: Located): void {
    const lane = source.lanes.get(place.lane);
    if (!lane) return;
    if (place.row > 0 && collapsed.value.has(lane.key) !== flat.value) collapsed.toggle(lane.key);
    if (pinned.value.has(lane.key)) return;
    for (const key of [lane.groupKey, source.host]) if (collapsed.value.has(key)) collapsed.toggle(key);
    if (!laneTest(laneFilter.value)(lane)) laneFilter.value = "";
  }
}
