import "./source-view.css";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { VirtualRows } from "../controls/virtual-rows";

const LINE_HEIGHT = 19;

export interface SourceViewProps {
  lines: readonly string[];
  /** The number of a line, from 1, to light and to scroll into view. */
  current?: number | undefined;
  /** A short badge for some lines, by number. Those lines can be picked. */
  marks?: ReadonlyMap<number, string> | undefined;
  onPick?: ((line: number) => void) | undefined;
}

/** A source file of any length, with line numbers. It fills what is left of a flex column. */
export function SourceView({ lines, current, marks, onPick }: SourceViewProps) {
  const frame = useRef<HTMLDivElement>(null);
  const columns = useMemo(() => lines.reduce((widest, line) => Math.max(widest, line.length), 0), [lines]);

  // A line is read with its surroundings, so it goes to the middle, unless it is well in view already.
  useLayoutEffect(() => {
    const scroller = frame.current?.firstElementChild;
    if (!scroller || current === undefined) return;
    const top = (current - 1) * LINE_HEIGHT;
    const room = Math.min(top - scroller.scrollTop, scroller.scrollTop + scroller.clientHeight - top - LINE_HEIGHT);
    if (room < 2 * LINE_HEIGHT) scroller.scrollTop = top - (scroller.clientHeight - LINE_HEIGHT) / 2;
  }, [lines, current]);

  return (
    <div
      class="rb-source"
      ref={frame}
      style={{ "--digits": String(lines.length).length, "--columns": columns, "--badge": marks?.size ? 9 : 0 }}
    >
      <VirtualRows items={lines} rowHeight={LINE_HEIGHT} tabIndex={0} role="group" aria-label="Source code">
        {(text, index) => {
          const number = index + 1;
          const mark = marks?.get(number);
          const Line = mark === undefined ? "div" : "button";
          return (
            <Line
              key={number}
              class="rb-source-line"
              aria-current={number === current ? "location" : undefined}
              onClick={mark === undefined ? undefined : () => onPick?.(number)}
            >
              <span class="rb-source-number">{number}</span>
              <span class="rb-source-badge">{mark !== undefined && <span>{mark}</span>}</span>
              <code>{text}</code>
            </Line>
          );
        }}
      </VirtualRows>
    </div>
  );
}
