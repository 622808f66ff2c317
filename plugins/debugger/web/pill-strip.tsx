// A tensor's health over time: one upright pill for each step or time index.

import { detail, formatInteger, type Health, useState } from "runboard";

const WIDTH = 1000;
/** So that one bad step among many is seen. */
const MIN_COLUMN = 4;
const MIN_NON_FINITE_SHARE = 0.5;

export interface Moment {
  at: number;
  health: Health;
}

interface StripProps {
  /** Ascending. Each stands until the next, and the last until `until`. */
  moments: readonly Moment[];
  until?: number;
  /** The ends of the strip, both included. */
  first: number;
  last: number;
  /** What `at` counts, such as "Step". */
  unit: string;
  picked?: number;
  pick?(at: number): void;
}

function scaleOf({ first, last }: StripProps): (at: number) => number {
  return (at) => ((at - first) / (last - first + 1)) * WIDTH;
}

/** One outline for each kind, with the non-finite kinds last so that nothing covers them. */
function outlinesOf(props: StripProps): [detail.ElementKind, string][] {
  const { moments, last, until = last } = props;
  const xOf = scaleOf(props);
  const order: detail.ElementKind[] = [
    "negative",
    "zero",
    "positive",
    "finite",
    "negativeInfinity",
    "positiveInfinity",
    "nan",
  ];
  const outlines = new Map(order.map((kind) => [kind, ""]));
  moments.forEach(({ at, health }, index) => {
    const width = Math.max(xOf(moments[index + 1]?.at ?? until + 1) - xOf(at), MIN_COLUMN);
    const x = Math.min(xOf(at), WIDTH - width);
    for (const { kind, start, share } of detail.pillParts(health, MIN_NON_FINITE_SHARE)) {
      outlines.set(kind, `${outlines.get(kind)}M${x} ${1 - start}h${width}v${-share}h${-width}z`);
    }
  });
  return [...outlines].filter(([, outline]) => outline);
}

export function PillStrip(props: StripProps) {
  const { moments, first, last, unit, picked, pick } = props;
  const [hovered, setHovered] = useState<Moment>();
  const xOf = scaleOf(props);
  const momentAt = (at: number) => moments.filter((moment) => moment.at <= at).at(-1) ?? moments[0];
  const momentUnder = (event: MouseEvent) => {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    return momentAt(first + ((event.clientX - box.left) / box.width) * (last - first + 1));
  };
  const choose = (moment: Moment | undefined) => moment && pick?.(moment.at);
  const onKeyDown = (event: KeyboardEvent) => {
    const now = picked ?? last;
    if (event.key === "ArrowLeft") choose(momentAt(now - 1));
    else if (event.key === "ArrowRight") choose(moments.find(({ at }) => at > now));
    else if (event.key === "Home") choose(moments[0]);
    else if (event.key === "End") choose(moments.at(-1));
    else return;
    event.preventDefault();
  };
  const asSlider = pick && {
    role: "slider" as const,
    tabIndex: 0,
    "aria-label": `Health by ${unit.toLowerCase()}`,
    "aria-valuemin": first,
    "aria-valuemax": last,
    "aria-valuenow": picked ?? last,
    onKeyDown,
    onClick: (event: MouseEvent) => choose(momentUnder(event)),
  };

  return (
    <div
      class="debugger-strip"
      title={hovered && `${unit} ${formatInteger(hovered.at)}\n${detail.describeElements(hovered.health)}`}
      onPointerMove={(event) => setHovered(momentUnder(event))}
      {...asSlider}
    >
      <svg viewBox={`0 0 ${WIDTH} 1`} preserveAspectRatio="none" aria-hidden="true">
        {outlinesOf(props).map(([kind, outline]) => (
          <path key={kind} data-kind={kind} d={outline} fill={detail.pillColor(kind)} />
        ))}
      </svg>
      {picked !== undefined && picked >= first && picked <= last && (
        <span style={{ left: `${(xOf(picked + 0.5) / WIDTH) * 100}%` }} />
      )}
    </div>
  );
}
