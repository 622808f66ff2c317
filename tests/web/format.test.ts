import assert from "node:assert/strict";
import { test } from "node:test";
import { formatBytes, formatDuration, formatInteger, formatTime, formatValue } from "../../sdk/web/format";

test("values keep their significant digits at every size", () => {
  const values = [0, Math.fround(0.1), 1.037249, 0.0003, 123_456.7, 2.5e12, 1e-45, Number.NaN, -Infinity];
  assert.deepEqual(
    values.map((value) => formatValue(value)),
    ["0", "0.1", "1.0372", "3e-4", "123,457", "2.5e12", "1e-45", "NaN", "-∞"],
  );
});

test("steps are exact beyond what a double holds", () => {
  assert.equal(formatInteger(2n ** 63n - 1n), "9,223,372,036,854,775,807");
});

test("durations use their largest units", () => {
  assert.deepEqual(
    [0, 0.25, 45.21, 60, 4999, 90_000, -90].map((seconds) => formatDuration(seconds)),
    ["0s", "0.25s", "45.2s", "1m", "1h 23m", "1d 1h", "-1m 30s"],
  );
  assert.equal(formatDuration(3600.5, 5), "1h 0.5s");
});

test("a wall time that is no date is shown as a number", () => {
  assert.match(formatTime(1.7e9), /^2023-11-1[45] \d\d:\d\d:20$/);
  assert.equal(formatTime(1e300), "1e300");
});

test("sizes round up into the next unit", () => {
  assert.deepEqual([0, 999, 999_999, 82_400_000].map(formatBytes), ["0 B", "999 B", "1 MB", "82.4 MB"]);
});
