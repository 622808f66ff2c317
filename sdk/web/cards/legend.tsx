// The line under a chart that says which colour is which.

import type { ComponentChildren } from "preact";
import { Menu } from "../controls/menu";
import { Swatch } from "../controls/swatch";
import { VirtualRows } from "../controls/virtual-rows";
import { formatInteger } from "../format";
import { labelsOf } from "../state/descriptions";
import { hoveredRun, selectedLabels } from "../state/runs";

export const MAX_ENTRIES = 10;
const ALWAYS_LISTED = 6;
/** More would take over four lines from the chart. */
const MAX_CHARACTERS = 200;
const VALUE_CHARACTERS = 10;
const ROW_HEIGHT = 28;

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

function AllEntries({ entries, overview }: { entries: readonly LegendEntry[]; overview: string }) {
  const names = labelsOf(entries.map(({ run, label = run }) => label));
  return (
    <div class="rb-legend-list">
      <p class="rb-muted">{overview}</p>
      <VirtualRows items={entries} rowHeight={ROW_HEIGHT}>
        {({ run, label = run, color, value }, index) => (
          <div key={label} class="rb-item" title={label} {...lighting(run)}>
            <Swatch color={color} />
            <span class="rb-name">{names[index]}</span>
            <span class="rb-number">{value}</span>
          </div>
        )}
      </VirtualRows>
    </div>
  );
}

/** A card's footer. Of many entries it lists the one that is lit and the first few, and has all in a menu. */
export function Legend(props: {
  label: string;
  entries: readonly LegendEntry[];
  /** Heads that menu. */
  overview: string;
  /** Buttons for the footer's end. */
  children?: ComponentChildren;
}) {
  const { label, entries, overview, children } = props;
  const first = entries.slice(0, MAX_ENTRIES);
  const characters =
    labelsOf(first.map(({ run, label = run }) => label)).join("").length + first.length * VALUE_CHARACTERS;
  const few = entries.length <= ALWAYS_LISTED || (entries.length <= MAX_ENTRIES && characters <= MAX_CHARACTERS);
  const lit = few ? undefined : entries.find(({ run }) => run === hoveredRun.value);
  const listed = lit ? [lit, ...first.filter((entry) => entry !== lit)] : first;
  const names = labelsOf(listed.map(({ run, label = run }) => label));
  return (
    <footer class="rb-footer">
      <ul class="rb-legend" aria-label={label} data-is-part={!few}>
        {listed.map(({ run, label = run, brief, color, value }, index) => (
          <li key={label} title={label} {...(few && lighting(run))}>
            <Swatch color={color} />
            <span class="rb-name rb-muted">
              <bdi>{(few && brief) || (!few && selectedLabels.value.get(label)) || names[index]}</bdi>
            </span>
            <span class="rb-number">{value}</span>
          </li>
        ))}
      </ul>
      <span class="rb-legend-end">
        {!few && (
          <Menu label={overview} look="rb-quiet" face={`All ${formatInteger(entries.length)}`}>
            {() => <AllEntries entries={entries} overview={overview} />}
          </Menu>
        )}
        {children}
      </span>
    </footer>
  );
}
