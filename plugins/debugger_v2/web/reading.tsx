// A tensor as far as the dump's mode tells of it: as a pill, and in words.

import { detail, formatCount, formatInteger, formatValue, type Health } from "runboard";
import type { Reading } from "./api";

/** By TensorFlow's number for each. */
const DTYPES = `invalid float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 bfloat16
  qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64`.split(/\s+/);

function hasCounts(reading: Reading): reading is Reading & Health {
  return reading.nan !== undefined;
}

function shapeOf({ shape, rank }: Reading): string | undefined {
  if (rank === 0) return "scalar";
  return shape && `[${[...((rank ?? 0) > shape.length ? ["…"] : []), ...shape].join(", ")}]`;
}

export function Pill({ reading }: { reading: Reading }) {
  if (hasCounts(reading)) return <detail.HealthPill health={reading} />;
  if (reading.finite === undefined) return <span class="rb-muted rb-number">{shapeOf(reading)}</span>;
  return <span class={`rb-number ${reading.finite ? "rb-muted" : "dump-bad"}`}>{faultsOf(reading) || "finite"}</span>;
}

/** `2 NaN, 1 -∞`, or nothing if there is no such element. */
export function faultsOf(reading: Reading): string {
  if (!hasCounts(reading)) return reading.finite === false ? "NaN or ∞" : "";
  return Object.entries({ NaN: reading.nan, "-∞": reading.negativeInfinity, "+∞": reading.positiveInfinity })
    .flatMap(([kind, count]) => (count > 0 ? [`${formatInteger(count)} ${kind}`] : []))
    .join(", ");
}

/** The rest: `1 zero, 4 positive · float32 · rank 2`. */
export function factsOf(reading: Reading): string {
  const { dtype, rank, size, negative, zero, positive } = reading;
  const signs = Object.entries({ negative, zero, positive }).flatMap(([sign, count]) =>
    count ? [`${formatInteger(count)} ${sign}`] : [],
  );
  const facts = [
    signs.join(", "),
    dtype !== undefined && (DTYPES[dtype] ?? `dtype ${dtype}`),
    shapeOf(reading) ?? (rank !== undefined && `rank ${rank}`),
    rank === undefined && size !== undefined && formatCount(size, "element"),
  ];
  return facts.filter(Boolean).join(" · ");
}

/** The first elements and the range, where the whole tensor was dumped. */
export function valuesOf({ values, size = 0, min, max, mean }: Reading): string {
  if (!values) return "";
  const first = values.map((value) => formatValue(Number(value))).join(", ");
  if (size <= values.length) return first;
  const range = Object.entries({ min, mean, max }).flatMap(([name, value]) =>
    value === undefined ? [] : [`${name} ${formatValue(Number(value))}`],
  );
  return [`${first}, …`, ...range].join(" · ");
}
