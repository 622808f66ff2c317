// The latest value of every tensor that the program has sent.

import {
  Choice,
  compilePattern,
  detail,
  FilterInput,
  formatInteger,
  formatValue,
  TailName,
  useMemo,
  VirtualRows,
} from "runboard";
import { previewOf } from "../cards/cells";
import { order, select, tableFilter } from "../settings";
import { countsOf, formatShape, nameOf, type Tensor } from "../wire";

const ROW_HEIGHT = 24;
const ORDERS = { newest: "Newest", first: "First seen", unhealthy: "NaN or ∞" };

function arranged(tensors: readonly Tensor[], how: keyof typeof ORDERS): readonly Tensor[] {
  if (how === "first") return tensors;
  if (how === "newest") return [...tensors].sort((a, b) => b.pos - a.pos);
  return tensors.filter(({ pill }) => pill && detail.nonFiniteCount(countsOf(pill)) > 0).sort((a, b) => a.pos - b.pos);
}

/** The values of a small tensor, or the range of a larger one. */
function summaryOf(tensor: Tensor): string {
  if (typeof tensor.shape === "string") return "";
  if (tensor.values !== null) return previewOf(tensor.values, tensor.shape.length, tensor.dtype);
  const { min = Number.NaN, max = Number.NaN } = tensor.pill ? countsOf(tensor.pill) : {};
  return min <= max ? `${formatValue(min, 3)} … ${formatValue(max, 3)}` : "";
}

interface TableProps {
  tensors: readonly Tensor[];
  selected: Tensor | undefined;
  /** The number of the message that the program is stopped at. */
  pos: number | undefined;
  onSelect(): void;
}

export function TensorTable({ tensors, selected, pos, onSelect }: TableProps) {
  const rows = useMemo(() => {
    const { matches } = compilePattern(tableFilter.value);
    return arranged(tensors, order.value).filter((tensor) => matches(tensor.node_name));
  }, [tensors, order.value, tableFilter.value]);
  const selectedRow = selected ? rows.indexOf(selected) : -1;

  return (
    <section class="debugger-tensors" aria-label="Tensors">
      <div class="debugger-bar">
        <h2>
          Tensors <span class="rb-muted">{formatInteger(rows.length)}</span>
        </h2>
        <FilterInput label="Filter" setting={tableFilter} />
        <Choice label="Order" options={ORDERS} setting={order} />
        <detail.PillLegend />
      </div>
      <div class="debugger-tensor debugger-heading">
        {["Tensor", "Health", "Type", "Shape", "Value", "Count"].map((heading) => (
          <span key={heading}>{heading}</span>
        ))}
      </div>
      {tensors.length === 0 && <p class="debugger-hint">Tick Break or Watch beside a tensor, then step.</p>}
      {tensors.length > 0 && rows.length === 0 && <p class="debugger-hint">No tensor matches.</p>}
      <VirtualRows
        items={rows}
        rowHeight={ROW_HEIGHT}
        reveal={selected?.pos === pos && selectedRow >= 0 ? selectedRow : undefined}
      >
        {(tensor) => (
          <button
            key={tensor.watch_key}
            type="button"
            class="debugger-tensor"
            data-selected={tensor === selected}
            aria-current={tensor.pos === pos}
            onClick={() => {
              select(tensor);
              onSelect();
            }}
          >
            <TailName name={nameOf(tensor)} />
            <span>{tensor.pill && <detail.HealthPill health={countsOf(tensor.pill)} />}</span>
            <span class="rb-name">{tensor.dtype}</span>
            <span class="rb-name">{typeof tensor.shape === "string" ? "" : formatShape(tensor.shape)}</span>
            <span class="rb-name">{summaryOf(tensor)}</span>
            <span>{formatInteger(tensor.count)}</span>
          </button>
        )}
      </VirtualRows>
    </section>
  );
}
