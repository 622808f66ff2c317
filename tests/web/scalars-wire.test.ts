import assert from "node:assert/strict";
import { test } from "node:test";
import { applyUpdate, decodeUpdates } from "../../sdk/web/scalars/wire";

function body(series: object[], ...columns: ArrayBufferView[]): ArrayBuffer {
  const header = Buffer.from(JSON.stringify({ series }));
  const parts = [Uint32Array.of(header.length), header, ...columns];
  return Uint8Array.from(parts.flatMap((part) => [...new Uint8Array(part.buffer, part.byteOffset, part.byteLength)]))
    .buffer;
}

function zigzags(...deltas: bigint[]): Uint8Array {
  const bytes = [];
  for (const delta of deltas) {
    let rest = delta < 0n ? -2n * delta - 1n : 2n * delta;
    for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    bytes.push(Number(rest));
  }
  return Uint8Array.from(bytes);
}

const header = (fields: object) => ({
  run: 0,
  cursor: "c",
  count: 2,
  origin: 1,
  keep: 0,
  wide: false,
  restart_count: 0,
  restarts: [],
  ...fields,
});

test("narrow rows are sums of deltas that may be negative and exceed 32 bits", () => {
  const steps = zigzags(-(2n ** 53n) + 1n, 2n ** 53n - 1n);
  const times = zigzags(1_700_000_000_500_000n, -250_000n);
  const [update] = decodeUpdates(
    body([header({ rows: 2 })], steps, times, Float32Array.of(1.5, Number.NaN, 1, 2)),
    true,
  );
  assert.deepEqual(update?.change?.rows, {
    steps: [-(2 ** 53) + 1, 0],
    wallTimes: [1_700_000_000.5, 1_700_000_000.25],
    values: [1.5, Number.NaN],
    smoothed: [1, 2],
  });
});

test("wide rows are exact, and a restart's smoothed column and a spread come after all lines", () => {
  const restart = { step: "9223372036854775807", wall_time: "NaN", superseded: 1, repeats: 0, rows: 1, wide: false };
  const spread = { count: 5, bucket: 1, keep: 0, rows: 1, wide: false };
  const series = [
    { run: 7, cursor: "same", unchanged: true },
    header({ rows: 1, wide: true, restarts: [restart], spread }),
  ];
  const columns = [
    BigInt64Array.of(2n ** 63n - 1n),
    Float64Array.of(5, 1e300, 0.1),
    zigzags(3n, 0n),
    Float32Array.of(8),
    Float64Array.of(7.5),
    zigzags(4n, 0n),
    Float32Array.of(9),
  ];
  const [unchanged, update] = decodeUpdates(body(series, ...columns), true);
  assert.deepEqual(unchanged, { run: 7, cursor: "same" });
  assert.deepEqual(update?.change?.rows, { steps: [2n ** 63n - 1n], wallTimes: [5], values: [1e300], smoothed: [0.1] });
  assert.deepEqual(update?.change?.restarts[0]?.rows, { steps: [3], wallTimes: [0], values: [8], smoothed: [7.5] });
  assert.deepEqual(update?.change?.spread?.rows, { steps: [4], wallTimes: [0], values: [9], smoothed: [] });
});

test("an update keeps the rows it names, and replaces the rest", () => {
  const update = (keep: number, first: bigint) => {
    const [decoded] = decodeUpdates(
      body([header({ rows: 2, keep })], zigzags(first, 1n, 0n, 0n), Float32Array.of(1, 2)),
      false,
    );
    assert.ok(decoded);
    return decoded;
  };
  const held = applyUpdate(undefined, update(0, 10n));
  assert.deepEqual(applyUpdate(held, update(1, 20n))?.rows.steps, [10, 20, 21]);
  assert.deepEqual(applyUpdate(held, update(0, 20n))?.rows.steps, [20, 21]);
  assert.equal(applyUpdate(held, { run: 0, cursor: "c" }), held);
});

test("a body that was cut short is an error, not wrong numbers", () => {
  assert.throws(
    () => decodeUpdates(body([header({ rows: 2 })], zigzags(1n, 1n, 0n, 0n), Float32Array.of(1)), false),
    RangeError,
  );
});
