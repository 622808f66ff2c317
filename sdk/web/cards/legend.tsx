// The line under a chart that says which colour is which.

import type { ComponentChildren } from "preact";
import { Swatch } from "../controls/swatch";
import { hoveredRun } from "../state/runs";

export const MAX_ENTRIES = 4;

export interface LegendEntry {
  /** The run or group that is lit while the pointer is on the entry. */
  run: string;
  label?: string;
  /** What stands for the label, where the entries before it have said the rest. */
  brief?: string;
  color: string | undefined;
  value?: string;
}

/** Handlers that light a run while the pointer is on an element. */
export function lighting(run: string) {
  const light = (name: string | undefined) => () => {
    hoveredRun.value = name;
  };
  return { onPointerEnter: light(run), onPointerLeave: light(undefined) };
}

/** A card's footer. It lists a few entries; of more, it gives the `overview`, or the one that is lit. */
export function Legend(props: {
  label: string;
  entries: readonly LegendEntry[];
  overview: string;
  /** Buttons for the footer's end. */
  children?: ComponentChildren;
}) {
  const { label, entries, overview, children } = props;
  const few = entries.length <= MAX_ENTRIES;
  const listed = few ? entries : entries.filter(({ run }) => run === hoveredRun.value).slice(0, 2);
  return (
    <footer class="rb-footer">
      <ul class="rb-legend" aria-label={label}>
        {listed.map(({ run, label = run, brief = label, color, value }) => (
          <li key={label} title={label} {...(few && lighting(run))}>
            <Swatch color={color} />
            <span class="rb-name rb-muted">
              <bdi>{few ? brief : label}</bdi>
            </span>
            <span class="rb-number">{value}</span>
          </li>
        ))}
        {listed.length === 0 && (
          <li>
            <span class="rb-name rb-muted">{overview}</span>
          </li>
        )}
      </ul>
      <span class="rb-legend-end">{children}</span>
    </footer>
  );
}
