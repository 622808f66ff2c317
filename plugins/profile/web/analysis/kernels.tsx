// The table of a GPU's kernels.

import { type Column, Empty, Table, useMemo, View } from "runboard";
import { inTimeline, Link } from "../link";
import { useProfile } from "../request";
import type { ViewProps } from "../settings";
import { countColumn, shareColumn, sumOf, timeColumn } from "./columns";
import { Omitted, Sheet } from "./parts";

interface Kernel {
  name: string;
  count: number;
  total_us: number;
  min_us: number;
  max_us: number;
  grid?: string;
  block?: string;
  registers?: string;
  occupancy?: string;
}

interface KernelTable {
  omitted: number;
  rows: Kernel[];
}

const hint = "Of one launch. Others may differ.";
const numberIn = (text: string | undefined) => (text === undefined ? undefined : Number(text));

const LAUNCH_COLUMNS: Column<Kernel>[] = [
  { title: "Grid", hint, width: 104, value: (kernel) => kernel.grid },
  { title: "Block", hint, width: 84, value: (kernel) => kernel.block },
  { title: "Registers", hint, numeric: true, value: (kernel) => numberIn(kernel.registers) },
  {
    title: "Occupancy",
    hint,
    numeric: true,
    unit: "%",
    width: 104,
    value: (kernel) => numberIn(kernel.occupancy),
    cell: ({ occupancy }) => (occupancy === undefined ? "–" : `${Math.round(Number(occupancy))}%`),
  },
];

function columnsFor(kernels: readonly Kernel[]): Column<Kernel>[] {
  const all = sumOf(kernels, (kernel) => kernel.total_us);
  return [
    {
      title: "Kernel",
      value: ({ name }) => name,
      cell: ({ name }) => <Link to={inTimeline({ kernel: name })}>{name}</Link>,
    },
    countColumn("Calls", (kernel) => kernel.count),
    timeColumn("Mean", (kernel) => kernel.total_us / kernel.count),
    timeColumn("Min", (kernel) => kernel.min_us),
    timeColumn("Max", (kernel) => kernel.max_us),
    timeColumn("Total", (kernel) => kernel.total_us, "A kernel has nothing inside it, so this is its self time too."),
    shareColumn("Share", (kernel) => kernel.total_us / all, "Of all kernels' time."),
    ...LAUNCH_COLUMNS.filter((column) => kernels.some((kernel) => column.value(kernel))),
  ];
}

function Rows({ table: { rows, omitted } }: { table: KernelTable }) {
  const columns = useMemo(() => columnsFor(rows), [rows]);
  if (rows.length === 0) {
    return <Empty title="This profile has no GPU kernels">Profile a program on a GPU, with device tracing on.</Empty>;
  }
  return (
    <Sheet>
      <Table label="Kernels" address="profile.kernels" initialSort="-Total" rows={rows} columns={columns} />
      <Omitted count={omitted} />
    </Sheet>
  );
}

export function Kernels({ run, host }: ViewProps) {
  const loaded = useProfile<KernelTable>("analysis/kernels", { run, host });
  return <View of={loaded}>{(table) => <Rows table={table} />}</View>;
}
