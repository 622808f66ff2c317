// The scrolling grid of groups and cards. Only what is in view, or nearly, exists.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Icon } from "../controls/icon";
import { useSize } from "../controls/use-size";
import { formatInteger } from "../format";
import type { Group } from "./groups";
import { layOut, slotsBetween } from "./layout";

/** Cards this near the edge are made ready, which also gives the Tab key somewhere to go. */
const MARGIN = 120;

interface Props<T> {
  groups: readonly Group<T>[];
  closed: ReadonlySet<string>;
  onToggle(group: string): void;
  /** Something else is on top. The grid drops its cards, and keeps its place. */
  covered: boolean;
  /** When this changes the grid shows other things, so it returns to the top. */
  subject: string;
  children(item: T, width: number): ComponentChildren;
}

export function CardGrid<T extends { tag: string }>({
  groups,
  closed,
  onToggle,
  covered,
  subject,
  children,
}: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const layout = useMemo(() => layOut(groups, closed, { width, height }), [groups, closed, width, height]);

  // What the user is looking at stays put when cards appear above it: a pin, or a new tag.
  const shown = useRef({ layout, subject });
  const before = shown.current;
  shown.current = { layout, subject };
  let top = before.subject === subject ? scrollTop : 0;
  if (before.layout !== layout && top > 0) {
    const [anchor] = slotsBetween(before.layout.slots, top, top + height);
    const moved = layout.slots.find((slot) => slot.key === anchor?.key);
    if (anchor && moved) top += moved.top - anchor.top;
  }
  useLayoutEffect(() => {
    if (top === scrollTop || !scroller.current) return;
    scroller.current.scrollTop = top;
    setScrollTop(scroller.current.scrollTop);
  });

  const inView = width > 0 && !covered ? slotsBetween(layout.slots, top - MARGIN, top + height + MARGIN) : [];
  return (
    <div
      class="rb-grid"
      ref={scroller}
      inert={covered}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
    >
      <div style={{ height: `${layout.height}px` }}>
        {inView.map(({ key, group, item, ...box }) => (
          <div
            key={key}
            class="rb-slot"
            style={{ left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px`, height: `${box.height}px` }}
          >
            {item ? (
              children(item, box.width)
            ) : (
              <Heading group={group} open={!closed.has(group.key)} onToggle={onToggle} />
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

function Heading({ group, open, onToggle }: { group: Group<unknown>; open: boolean; onToggle(group: string): void }) {
  return (
    <h2 class="rb-group">
      <button type="button" aria-expanded={open} onClick={() => onToggle(group.key)}>
        <Icon name="chevron" />
        <span class="rb-name">{group.title}</span>
        <span class="rb-muted">{formatInteger(group.members.length)}</span>
      </button>
    </h2>
  );
}
