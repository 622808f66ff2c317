// The memory viewer: what a compiled program holds as it goes, and at its peak.

import { type Column, formatBytes, theme, useMemo } from "runboard";
import { type Buffer, heapOf } from "./heap";
import { fieldsOf, isObject, textOf } from "./json";
import { Curves, colorOf, Facts, PercentBar, Rows, Section } from "./parts";

export const isMemoryViewer = (json: unknown) => isObject(fieldsOf(json).bufferAssignment);

function columnsOf(peak: number): Column<Buffer>[] {
  return [
    { title: "Instruction", value: (row) => row.instruction },
    { title: "Bytes", numeric: true, value: (row) => row.bytes, cell: (row) => formatBytes(row.bytes) },
    {
      title: "Of the peak",
      numeric: true,
      width: 160,
      value: (row) => row.bytes / peak,
      cell: (row) => <PercentBar of={row.bytes / peak} />,
    },
    { title: "Role", width: 110, value: (row) => row.role },
    { title: "Shape", value: (row) => row.shape },
    { title: "Op", value: (row) => row.opName },
  ];
}

export function MemoryViewer({ json }: { json: unknown }) {
  const { sizes, peakPlace, lastingBytes, atPeak } = useMemo(() => heapOf(json), [json]);
  const peak = sizes[peakPlace] ?? 0;
  const columns = useMemo(() => columnsOf(peak), [peak]);
  const lines = useMemo(
    () => [
      {
        label: "In use",
        color: colorOf(0),
        x: sizes.map((_, place) => place),
        y: sizes.map((bytes) => bytes / 1e6),
        marks: [{ x: peakPlace, label: "Peak" }],
      },
    ],
    [sizes, theme.value],
  );
  return (
    <>
      <Facts
        large
        of={[
          ["Module", textOf(fieldsOf(fieldsOf(json).hloModule).name)],
          ["Peak", formatBytes(peak)],
          ["Held throughout", formatBytes(lastingBytes)],
        ]}
      />
      {sizes.length > 1 && <Curves title="Memory (MB), in program order" lines={lines} />}
      <Section title="Buffers at the peak">
        <Rows label="Buffers" rows={atPeak} columns={columns} />
      </Section>
    </>
  );
}
