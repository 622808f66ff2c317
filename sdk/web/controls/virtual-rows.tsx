import type { ComponentChildren, HTMLAttributes } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "./use-size";

const SPARE_ROWS = 8;

interface Props<T> extends Omit<HTMLAttributes<HTMLDivElement>, "children" | "class"> {
  items: readonly T[];
  /** In CSS pixels. Rows get it as the variable `--row-height`. */
  rowHeight: number;
  /** The index of a row to scroll into view, whenever it changes. */
  reveal?: number;
  children(item: T, index: number): ComponentChildren;
}

/** A scrolling list of any length, of which only the rows in view exist. Other attributes go to its element. */
export function VirtualRows<T>({ items, rowHeight, reveal, children, ...attributes }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [topRow, setTopRow] = useState(0);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element || reveal === undefined) return;
    const top = reveal * rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
  }, [reveal]);

  const count = Math.ceil(height / rowHeight) + 2 * SPARE_ROWS;
  const first = Math.max(0, Math.min(topRow - SPARE_ROWS, items.length - count));
  return (
    <div
      {...attributes}
      class="rb-rows"
      ref={scroller}
      onScroll={(event) => setTopRow(Math.floor(event.currentTarget.scrollTop / rowHeight))}
    >
      <div
        style={{
          "--row-height": `${rowHeight}px`,
          height: `${items.length * rowHeight}px`,
          paddingTop: `${first * rowHeight}px`,
        }}
      >
        {items.slice(first, first + count).map((item, index) => children(item, first + index))}
      </div>
    </div>
  );
}
