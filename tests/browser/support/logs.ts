// Writes real event files, record for record as PyTorch does.

import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";

/** The wall time of step 0, unless a test says otherwise. Steps are a second apart. */
export const EPOCH = 1.7e9;

const CRC_TABLE = Array.from({ length: 256 }, (_, byte) => {
  let entry = byte;
  for (let bit = 0; bit < 8; bit++) entry = (entry >>> 1) ^ (entry & 1 ? 0x82f63b78 : 0);
  return entry;
});

function packed(size: number, write: (buffer: Buffer) => void): Buffer {
  const buffer = Buffer.allocUnsafe(size);
  write(buffer);
  return buffer;
}

function maskedCrc(data: Buffer): Buffer {
  const crc = ~data.reduce((state, byte) => (CRC_TABLE[(state ^ byte) & 0xff] ?? 0) ^ (state >>> 8), ~0);
  return packed(4, (buffer) => buffer.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0));
}

function varint(value: number | bigint): Buffer {
  const bytes = [];
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

/** A length-delimited protobuf field. */
export function field(number: number, ...parts: (Buffer | string)[]): Buffer {
  const payload = Buffer.concat(parts.map((part) => (typeof part === "string" ? Buffer.from(part) : part)));
  return Buffer.concat([varint((number << 3) | 2), varint(payload.length), payload]);
}

function record(payload: Buffer): Buffer {
  const length = packed(8, (buffer) => buffer.writeBigUInt64LE(BigInt(payload.length)));
  return Buffer.concat([length, maskedCrc(length), payload, maskedCrc(payload)]);
}

function event(wallTime: number, ...fields: Buffer[]): Buffer {
  return record(Buffer.concat([Buffer.of(0x09), packed(8, (buffer) => buffer.writeDoubleLE(wallTime)), ...fields]));
}

/** A file of records, with each payload passed through `edit`. */
export function editRecords(file: Buffer, edit: (payload: Buffer) => Buffer): Buffer {
  const records = [];
  for (let at = 0; at < file.length; ) {
    const end = at + 12 + Number(file.readBigUInt64LE(at));
    records.push(record(edit(file.subarray(at + 12, end))));
    at = end + 4;
  }
  return Buffer.concat(records);
}

export interface ScalarOptions {
  wallTime?: number;
  displayName?: string;
  /** Markdown. */
  description?: string;
}

/** The record of one point. */
export function scalar(tag: string, step: number | bigint, value: number, options: ScalarOptions = {}): Buffer {
  const { wallTime = EPOCH + Number(step), displayName = "", description = "" } = options;
  const simpleValue = [Buffer.of(0x15), packed(4, (buffer) => buffer.writeFloatLE(value))];
  const metadata =
    displayName || description
      ? [field(9, field(1, field(1, "scalars")), field(2, displayName), field(3, description))]
      : [];
  return event(wallTime, Buffer.of(0x10), varint(step), field(5, field(1, field(1, tag), ...simpleValue, ...metadata)));
}

export interface TensorSeries {
  /** The name of the summary's type. */
  plugin: string;
  tag: string;
  content?: string | Buffer;
}

/** A protobuf field that holds a whole number. */
export function integerField(number: number, value: number | bigint): Buffer {
  return Buffer.concat([varint(number << 3), varint(value)]);
}

function tensorRecord(series: TensorSeries, step: number, dtype: number, shape: readonly number[], data: Buffer[]) {
  const value = [
    field(1, series.tag),
    field(8, integerField(1, dtype), field(2, ...shape.map((size) => field(2, integerField(1, size)))), ...data),
    field(9, field(1, field(1, series.plugin), field(2, series.content ?? ""))),
  ];
  return event(EPOCH + step, integerField(2, step), field(5, field(1, ...value)));
}

/** The record of one tensor of doubles. */
export function numbers(
  series: TensorSeries,
  step: number,
  shape: readonly number[],
  values: Iterable<number>,
): Buffer {
  return tensorRecord(series, step, 2, shape, [field(4, Buffer.from(Float64Array.from(values).buffer))]);
}

/** The record of one matrix of doubles. */
export function tensor(series: TensorSeries, step: number, rows: readonly (readonly number[])[]): Buffer {
  return numbers(series, step, [rows.length, rows[0]?.length ?? 0], rows.flat());
}

/** The record of one tensor of strings, which is how text, images and audio are logged. */
export function strings(
  series: TensorSeries,
  step: number,
  shape: readonly number[],
  values: readonly (string | Buffer)[],
): Buffer {
  return tensorRecord(
    series,
    step,
    7,
    shape,
    values.map((value) => field(8, value)),
  );
}

/** The record of a run's graph, from a serialized GraphDef. */
export function graphDef(bytes: Buffer): Buffer {
  return event(EPOCH, field(4, bytes));
}

/** The records of the steps from `from` up to, but not including, `to`. */
export function curve(
  tag: string,
  steps: { from?: number; to: number; start?: number },
  value: (step: number) => number,
): Buffer {
  const { from = 0, to, start = EPOCH } = steps;
  const stepAt = (index: number) => from + index;
  return Buffer.concat(
    Array.from({ length: to - from }, (_, index) =>
      scalar(tag, stepAt(index), value(stepAt(index)), { wallTime: start + stepAt(index) }),
    ),
  );
}

export class EventFile {
  readonly path: string;

  /** Starts a file in a run. Files of one run count in the order of their `start`. */
  constructor(logdir: string, run: string, start = EPOCH) {
    mkdirSync(join(logdir, run), { recursive: true });
    this.path = join(logdir, run, `events.out.tfevents.${start}.test`);
    this.append(event(start, field(3, "brain.Event:2")));
  }

  append(...records: Buffer[]): this {
    appendFileSync(this.path, Buffer.concat(records));
    return this;
  }
}
