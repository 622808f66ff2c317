import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { sortByName } from "../names";
import { compilePattern } from "../state/pattern";
import { FilterInput } from "./filter-input";
import { VirtualRows } from "./virtual-rows";

const ROW_HEIGHT = 28;
const MAX_ROWS = 9;

/** A list of any number of names, with a filter, for a `Menu`. `children` draws the row of one name. */
export function NamePicker(props: {
  label: string;
  names: readonly string[];
  children(name: string): ComponentChildren;
}) {
  const { label, names, children } = props;
  const filter = useSignal("");
  const sorted = useMemo(() => sortByName(names, (name) => name), [names]);
  const shown = useMemo(() => sorted.filter(compilePattern(filter.value).matches), [sorted, filter.value]);
  return (
    <div class="rb-picker">
      <FilterInput label={label} setting={filter} />
      <div style={{ height: `${Math.min(Math.max(names.length, 1), MAX_ROWS) * ROW_HEIGHT}px` }}>
        <VirtualRows items={shown} rowHeight={ROW_HEIGHT}>
          {children}
        </VirtualRows>
      </div>
    </div>
  );
}

/** A row of a menu with a check box. */
export function CheckItem({ name, checked, onToggle }: { name: string; checked: boolean; onToggle(): void }) {
  return (
    <label class="rb-item" title={name}>
      <input type="checkbox" checked={checked} onChange={onToggle} />
      <span class="rb-name">{name}</span>
    </label>
  );
}
