// The names to the left of the lanes, with their buttons. Only those on screen exist.

import { formatCount, Icon, IconButton } from "runboard";
import { type Band, type Heading, type LaneBand, TIME_AXIS_HEIGHT, type Viewport } from "./arrange";
import { collapsed, labelsWidth, pinned } from "./settings";

function HeadingLabel({ band }: { band: Heading }) {
  const { name } = band.group;
  return (
    <button type="button" title={name} aria-expanded={!band.isCollapsed} onClick={() => collapsed.toggle(band.key)}>
      <Icon name="chevron" />
      <span class="rb-name">{name}</span>
    </button>
  );
}

function LaneLabel({ band }: { band: LaneBand }) {
  const { name, context, count, rows, type } = band.lane;
  const noun = { track: "event", steps: "step", counter: "sample", memory: "sample" }[type];
  const title = [name, context, formatCount(count, noun)].filter(Boolean).join("\n");
  const text = (
    <span class="rb-name">
      {name}
      {band.isPinned && context && <span class="rb-muted"> · {context}</span>}
    </span>
  );
  return (
    <>
      {rows > 1 ? (
        <button
          type="button"
          title={title}
          aria-expanded={!band.isCollapsed}
          onClick={() => collapsed.toggle(band.key)}
        >
          <Icon name="chevron" />
          {text}
        </button>
      ) : (
        <p title={title}>{text}</p>
      )}
      <IconButton icon="pin" label={`Pin ${name}`} pressed={band.isPinned} onClick={() => pinned.toggle(band.key)} />
    </>
  );
}

/** Says whose the topmost lane is, once its heading has scrolled away. */
export function Corner({ viewport }: { viewport: Viewport }) {
  const band = viewport.bandAt(viewport.fixedEnd);
  const context = band?.type === "lane" ? band.lane.context : "";
  return (
    <p class="timeline-corner" title={context}>
      <span class="rb-name">{context}</span>
    </p>
  );
}

/** The line between the names and the lanes, which can be dragged. */
export function Divider() {
  return (
    <div
      class="timeline-divider"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, offsetX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) labelsWidth.value += Math.round(offsetX);
      }}
    />
  );
}

export function Labels({ viewport }: { viewport: Viewport }) {
  const styleOf = (band: Band) => {
    const isFixed = viewport.isFixed(band);
    const bottom = Math.min(viewport.yOf(band) + band.height, viewport.height + TIME_AXIS_HEIGHT);
    // The name of a tall lane stays in sight while any of the lane does.
    const top = Math.max(viewport.yOf(band), isFixed ? 0 : Math.min(viewport.fixedEnd, bottom - TIME_AXIS_HEIGHT));
    return { top: `${top}px`, height: `${bottom - top}px`, zIndex: isFixed ? 1 : 0 };
  };
  return (
    <ul class="timeline-labels" aria-label="Tracks">
      {viewport.bands().map((band) => (
        <li key={band.key} data-type={band.type} style={styleOf(band)}>
          {band.type === "lane" ? <LaneLabel band={band} /> : <HeadingLabel band={band} />}
        </li>
      ))}
    </ul>
  );
}
