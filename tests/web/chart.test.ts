import assert from "node:assert/strict";
import { test } from "node:test";
import { yExtent } from "../../sdk/web/chart/extent";
import { type FrameOptions, makeFrame } from "../../sdk/web/chart/frame";
import type { Line } from "../../sdk/web/chart/line";
import { markersInView, markersOf, placeLabels } from "../../sdk/web/chart/markers";
import { hitsBeside, nearestHit } from "../../sdk/web/chart/nearest";
import { tidy } from "../../sdk/web/chart/scale";
import { durationTicks, linearTicks, logTicks, type Tick } from "../../sdk/web/chart/ticks";

const NAN = Number.NaN;
const labels = (ticks: readonly Tick[]) => ticks.map((tick) => tick.label);
const line = (y: number[], label = "a"): Line => ({ label, color: "red", x: [...y.keys()], y });
const frameOf = (lines: Line[], options: Partial<FrameOptions> = {}) =>
  makeFrame(lines, {
    width: 500,
    height: 300,
    xKind: "integer",
    zoom: {},
    log: false,
    ignoreOutliers: false,
    ...options,
  });

test("ticks are round, and short where they can be", () => {
  assert.deepEqual(labels(linearTicks({ min: 0, max: 19_999 }, 5)), ["0", "5k", "10k", "15k"]);
  assert.deepEqual(labels(linearTicks({ min: -0.11, max: 0.31 }, 5)), ["-0.1", "0", "0.1", "0.2", "0.3"]);
  assert.deepEqual(labels(linearTicks({ min: 13_336, max: 13_338 }, 8, 1)), ["13,336", "13,337", "13,338"]);
  assert.deepEqual(labels(linearTicks({ min: 0, max: 3.1e-4 }, 4)), ["0", "1e-4", "2e-4", "3e-4"]);
  assert.deepEqual(labels(logTicks({ min: 0.9, max: 25 }, 6)), ["1", "2", "5", "10", "20"]);
  assert.deepEqual(labels(logTicks({ min: 1e-9, max: 10 }, 4)), ["1e-9", "1e-6", "0.001", "1"]);
  assert.deepEqual(labels(durationTicks({ min: 0, max: 5500 }, 4)), ["0", "30m", "1h", "1h 30m"]);
});

test("any finite values get a place in the plot, and ticks that differ", () => {
  const sizes = [0, 5e-324, 1e-45, 1e-7, 1, 1 + 2 ** -23, 1 + 2 ** -45, 1 + 2 ** -52, 2 ** 63, 3e38, Number.MAX_VALUE];
  const values = [...sizes, ...sizes.map((size) => -size)];
  for (const log of [false, true]) {
    for (const pair of values.flatMap((a) => values.map((b) => [a, b]))) {
      const { top, plot, yTicks } = frameOf([line(pair)], { log });
      const what = `${pair} ${log ? "log" : "linear"}: ${labels(yTicks)}`;
      for (const value of pair.filter((each) => !log || each > 0)) {
        assert.ok(top(value) >= plot.top - 0.5 && top(value) <= plot.top + plot.height + 0.5, what);
      }
      assert.ok(yTicks.length > 0 && new Set(labels(yTicks)).size === yTicks.length, what);
    }
  }
});

test("the y axis fits the rows in view, and NaN and infinity do not stretch it", () => {
  const { y } = frameOf([line([100, 1, NAN, Infinity, 2, -100])], { zoom: { x: { min: 1, max: 4 } } });
  assert.ok(y.min > 0.9 && y.min < 1 && y.max > 2 && y.max < 2.1);
});

test("a zoom keeps only the digits that matter", () => {
  assert.deepEqual(tidy({ min: 1_700_000_012.345_678, max: 1_700_000_112.987_654 }), {
    min: 1_700_000_012.35,
    max: 1_700_000_112.99,
  });
});

test("each stretch of one kind of value that cannot be drawn gets one marker", () => {
  const odd = line([1, Infinity, NAN, NAN, 0, -1, -Infinity]);
  const marked = (log: boolean) => markersOf(odd, log).map(({ label, to }) => `${label} to ${to}`);
  assert.deepEqual(marked(false), ["∞ at 1 to 1", "NaN from 2 to 3", "-∞ at 6 to 6"]);
  assert.deepEqual(marked(true), ["∞ at 1 to 1", "NaN from 2 to 3", "≤ 0 from 4 to 5", "-∞ at 6 to 6"]);
});

test("among crowded markers the first NaN keeps its label, and one cut by the zoom claims no start", () => {
  const crowded = {
    ...line(Array.from({ length: 200 }, (_, row) => (row > 10 && row % 2 ? NAN : 1))),
    marks: [{ x: 9, label: "restart" }],
  };
  const texts = (lines: Line[], options?: Partial<FrameOptions>) => {
    const frame = frameOf(lines, options);
    return placeLabels(markersInView(lines, frame), frame).map(({ text }) => text);
  };
  assert.equal(texts([crowded])[0], "NaN at 11");
  assert.ok(texts([crowded]).length < 10);
  assert.deepEqual(texts([line([1, NAN, NAN, NAN, NAN])], { zoom: { x: { min: 2, max: 4 } } }), ["NaN"]);
});

test("the pointer finds the curve that passes nearest, even far from its rows", () => {
  const lines = [
    { ...line([0, 10], "sparse"), x: [0, 4] },
    line([3, 3, 3, 3, 3], "low"),
    line([9, 9, 9, 9, 9], "high"),
  ];
  const frame = frameOf(lines);
  const found = nearestHit(frame, lines, frame.left(1.9), frame.top(4.75));
  assert.ok(found && found.distance < 1);
  assert.deepEqual([found.hit.line.label, found.hit.row], ["sparse", 0]);
  assert.deepEqual(
    hitsBeside(frame, lines, found.hit).map((hit) => hit.line.label),
    ["low", "high"],
  );
});

test("if every run has diverged, the one that moved least sets the scale", () => {
  const diverged = (run: string, top: number) => ({
    run,
    label: run,
    color: "",
    x: [0, 1],
    y: [2, top],
    mayLeave: true,
  });
  const fit = { log: false, ignoreOutliers: false };
  assert.deepEqual(yExtent([diverged("a", 3e12), diverged("b", 30)], undefined, fit), { min: 2, max: 30 });
  assert.deepEqual(yExtent([diverged("a", 3e12)], undefined, fit), { min: 2, max: 3e12 });
});
