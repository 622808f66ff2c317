// The instructions of a module that ran while it was profiled, the costliest first.

import { compilePattern, FilterInput, useMemo, VirtualRows } from "runboard";
import { formatMicros } from "../format";
import { inHlo, Link } from "../link";
import { filter, instruction } from "./settings";

export interface Measured {
  name: string;
  /** Its row of op_stats. */
  op: string;
  category: string;
  count: number;
  total_us: number;
}

const ROW_HEIGHT = 26;

export function InstructionList({ module, rows }: { module: string; rows: readonly Measured[] }) {
  const shown = useMemo(() => {
    const { matches } = compilePattern(filter.value);
    return rows.filter((row) => matches(row.name)).sort((a, b) => b.total_us - a.total_us);
  }, [rows, filter.value]);
  if (rows.length === 0) return <p class="rb-muted">Nothing of this module ran while it was profiled.</p>;
  const current = shown.findIndex((row) => row.name === instruction.value);
  return (
    <>
      <FilterInput label="Instructions" setting={filter} />
      <VirtualRows items={shown} rowHeight={ROW_HEIGHT} reveal={current < 0 ? undefined : current}>
        {({ name, total_us }, index) => (
          <Link
            key={name}
            to={inHlo(module, name)}
            class="hlo-row"
            title={name}
            aria-current={index === current ? "page" : undefined}
          >
            <span class="rb-name">{name}</span>
            <span class="rb-number rb-muted">{formatMicros(total_us)}</span>
          </Link>
        )}
      </VirtualRows>
    </>
  );
}
