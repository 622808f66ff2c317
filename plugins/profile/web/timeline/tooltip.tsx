// Says what is under the pointer.

import { formatCount } from "runboard";
import { type Frame, formatLevel, type Hit, type Point } from "./frame";
import { formatLength } from "./time";

const DISTANCE = 14;

function wordsFor(hit: Hit): [figure: string, name: string] {
  if ("sample" in hit) {
    const { lane } = hit.band;
    const { low, high } = hit.sample;
    return [[...new Set([low, high])].map((value) => formatLevel(lane, value)).join(" to "), lane.name];
  }
  const { start, end, count, name } = hit.piece;
  if (count > 1) return [formatCount(count, "event"), `${name}, …`];
  return [start === end ? "Instant" : formatLength(end - start), name];
}

export function Tooltip({ frame, hit, at }: { frame: Frame; hit: Hit; at: Point }) {
  const [figure, name] = wordsFor(hit);
  const { width, viewport } = frame;
  const style = {
    ...(at.x < width * 0.6 ? { left: at.x + DISTANCE } : { right: width - at.x + DISTANCE }),
    ...(at.y < viewport.height - 60 ? { top: at.y + DISTANCE } : { bottom: viewport.height - at.y + DISTANCE }),
  };
  const inPixels = Object.fromEntries(Object.entries(style).map(([side, distance]) => [side, `${distance}px`]));
  return (
    <div class="timeline-tooltip" role="tooltip" style={inPixels}>
      <b>{figure}</b> <span class="rb-name">{name}</span>
    </div>
  );
}
