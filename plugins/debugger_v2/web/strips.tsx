// Both timelines from end to end, with their alerts marked. Choosing a point on one lists that timeline.

import { formatInteger } from "runboard";
import { type Dump, type Place, TIMELINES, type TimelineName, type TimelineOverview } from "./api";
import { moveTo } from "./settings";

/** The least height of a mark, so that one alert among a million steps is seen. */
const MIN_MARK = 0.4;

function marksOf({ buckets: bins, size }: TimelineOverview): string {
  const stepsPerBin = size / bins.length;
  return bins
    .map((alerts, at) => {
      const height = Math.min(1, MIN_MARK + ((1 - MIN_MARK) * alerts) / stepsPerBin);
      return alerts > 0 ? `M${at} 1h1v-${height.toFixed(2)}h-1z` : "";
    })
    .join("");
}

function Strip(props: { timeline: TimelineName; of: TimelineOverview; current: number | undefined }) {
  const { timeline, of, current } = props;
  const scrub = (event: PointerEvent & { currentTarget: HTMLElement }) => {
    if (event.type === "pointerdown") event.currentTarget.setPointerCapture(event.pointerId);
    if (of.size === 0 || !event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const index = Math.floor(((event.clientX - left) / width) * of.size);
    moveTo({ timeline, index: Math.max(0, Math.min(index, of.size - 1)) });
  };
  return (
    <>
      <button
        type="button"
        aria-pressed={current !== undefined}
        disabled={of.size === 0}
        onClick={() => {
          if (current === undefined) moveTo({ timeline, index: 0 });
        }}
      >
        {TIMELINES[timeline]} <span class="rb-number">{formatInteger(of.size)}</span>
      </button>
      <div class="dump-strip" data-timeline={timeline} onPointerDown={scrub} onPointerMove={scrub}>
        <svg
          viewBox={`0 0 ${of.buckets.length || 1} 1`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`${formatInteger(of.alerts)} with a NaN or an infinity`}
        >
          <path d={marksOf(of)} />
        </svg>
        {current !== undefined && current < of.size && <i style={{ left: `${((current + 0.5) / of.size) * 100}%` }} />}
      </div>
    </>
  );
}

export function Strips({ dump, place }: { dump: Dump; place: Place }) {
  return (
    <div class="dump-strips">
      {(["graph", "eager"] as const).map((timeline) => (
        <Strip
          key={timeline}
          timeline={timeline}
          of={dump.overview[timeline]}
          current={place.timeline === timeline ? place.index : undefined}
        />
      ))}
    </div>
  );
}
