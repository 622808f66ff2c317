// The table of ops, one by one or by category.

import { Choice, type Column, choiceSetting, Empty, Table, useMemo, View } from "runboard";
import { inHlo, Link } from "../link";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { countColumn, exactly, OpLink, shareColumn, sumOf, timeColumn } from "./columns";
import { Omitted, Sheet } from "./parts";

export interface OpRow {
  name: string;
  category: string;
  device: "host" | "device";
  count: number;
  total_us: number;
  self_us: number;
  launched_us: number;
  module?: string;
  instruction?: string;
}

interface OpTable {
  /** If not, the rows are the names of events. */
  are_ops: boolean;
  omitted: number;
  rows: OpRow[];
}

const side = choiceSetting("profile.ops.on", ["device", "host"]);
const grouping = choiceSetting("profile.ops.by", ["op", "category"]);

function byCategory(ops: readonly OpRow[]): OpRow[] {
  const sums = new Map<string, OpRow>();
  for (const op of ops) {
    const sum = sums.get(op.category) ?? { ...op, count: 0, self_us: 0, launched_us: 0 };
    sum.count += op.count;
    sum.self_us += op.self_us;
    sum.launched_us += op.launched_us;
    sums.set(op.category, sum);
  }
  return [...sums.values()];
}

const CALLS = countColumn<OpRow>("Calls", (op) => op.count);
const CATEGORY: Column<OpRow> = { title: "Category", width: 170, value: (op) => op.category };
const HLO: Column<OpRow> = {
  title: "Graph",
  width: 64,
  value: (op) => op.instruction,
  cell: (op) => op.module && op.instruction && <Link to={inHlo(op.module, op.instruction)}>HLO</Link>,
};

function selfColumns(ops: readonly OpRow[]): Column<OpRow>[] {
  const all = sumOf(ops, (op) => op.self_us);
  const columns: Column<OpRow>[] = [
    timeColumn("Self", (op) => op.self_us, "Without the ops inside it."),
    shareColumn("Share", (op) => op.self_us / all, "Of all self time in this table."),
  ];
  const hint = "The accelerator's time for the kernels and copies that it launched itself.";
  if (ops.some((op) => op.launched_us > 0)) columns.push(timeColumn("On accelerator", (op) => op.launched_us, hint));
  return columns;
}

function opColumns(ops: readonly OpRow[], areOps: boolean): Column<OpRow>[] {
  const cell = (op: OpRow) => <OpLink name={op.name} category={op.category} isOp={areOps} />;
  return [
    { title: areOps ? "Op" : "Event", value: (op) => op.name, cell },
    ...(areOps ? [CATEGORY] : []),
    CALLS,
    timeColumn("Mean", (op) => op.total_us / op.count, "Total time for each call."),
    timeColumn("Total", (op) => op.total_us, "With the ops inside it."),
    ...selfColumns(ops),
    ...(ops.some((op) => op.instruction) ? [HLO] : []),
  ];
}

/** A category has no total time: its ops may lie inside each other. */
function categoryColumns(ops: readonly OpRow[]): Column<OpRow>[] {
  const cell = ({ category }: OpRow) => (
    <Link to={{ "profile.ops.by": undefined, "profile.ops.filter": exactly(category) }}>{category || "(none)"}</Link>
  );
  return [{ title: "Category", value: (op) => op.category, cell }, CALLS, ...selfColumns(ops)];
}

function Rows({ table }: { table: OpTable }) {
  const hasBothSides = useMemo(() => new Set(table.rows.map((op) => op.device)).size > 1, [table]);
  const isGrouped = table.are_ops && grouping.value === "category";
  const view = useMemo(() => {
    const ops = table.rows.filter((op) => !hasBothSides || op.device === side.value);
    if (isGrouped) return { rows: byCategory(ops), columns: categoryColumns(ops) };
    return { rows: ops, columns: opColumns(ops, table.are_ops) };
  }, [table, side.value, isGrouped]);
  if (table.rows.length === 0) return <Empty title="This profile has no ops" />;
  return (
    <Sheet>
      <Table label="Ops" address="profile.ops" initialSort="-Self" {...view}>
        {hasBothSides && <Choice label="Ops on" options={{ device: "Accelerator", host: "Host" }} setting={side} />}
        {table.are_ops && <Choice label="Rows" options={{ op: "By op", category: "By category" }} setting={grouping} />}
      </Table>
      <Omitted count={table.omitted} />
    </Sheet>
  );
}

export function Ops({ run, host }: ViewProps) {
  return <View of={useProfile<OpTable>("analysis/ops", { run, host })}>{(table) => <Rows table={table} />}</View>;
}
