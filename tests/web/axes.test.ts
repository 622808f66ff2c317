import assert from "node:assert/strict";
import { test } from "node:test";
import { paintAxes } from "../../sdk/web/chart/axes";
import { dragBox, zoomOf } from "../../sdk/web/chart/drag";
import { makeFrame } from "../../sdk/web/chart/frame";
import type { Range, XAxisKind } from "../../sdk/web/chart/line";
import { SvgPen } from "../../sdk/web/chart/svg-pen";
import { timeTicks } from "../../sdk/web/chart/ticks";

const seconds = (time: string) => Date.parse(time) / 1000;
const frameOf = (xKind: XAxisKind, x: Range) =>
  makeFrame([], {
    width: 458,
    height: 250,
    xKind,
    zoom: { x, y: { min: 0, max: 10 } },
    log: false,
    ignoreOutliers: false,
  });

/** `from` and `to` are local times in `zone`. */
function ticksIn(zone: string, from: string, to: string, count: number) {
  process.env.TZ = zone;
  const ticks = timeTicks({ min: seconds(from), max: seconds(to) }, count);
  const hours = ticks.slice(1).map(({ value }, index) => (value - (ticks[index]?.value ?? 0)) / 3600);
  return { labels: ticks.map(({ label }) => label), hours };
}

test("times are round on the local clock, with the date at first and where the day changes", () => {
  for (const zone of ["UTC", "America/Los_Angeles", "Asia/Kathmandu"]) {
    const { labels } = ticksIn(zone, "2026-12-31T19:10", "2027-01-01T03:00", 4);
    assert.deepEqual(labels, ["20:00\n2026-12-31", "22:00", "00:00\n2027-01-01", "02:00"], zone);
  }
});

test("days, months and years begin at local midnight, with the year where it changes", () => {
  const labels = (from: string, to: string) => ticksIn("Asia/Tokyo", `${from}T00:00`, `${to}T00:00`, 4).labels;
  assert.deepEqual(labels("2026-12-30", "2027-01-02"), ["Dec 30\n2026", "Dec 31", "Jan 1\n2027", "Jan 2"]);
  assert.deepEqual(labels("2026-02-10", "2026-03-08"), ["Feb 16\n2026", "Feb 23", "Mar 2"]);
  assert.deepEqual(labels("2026-10-15", "2027-02-01"), ["Nov\n2026", "Dec", "Jan\n2027", "Feb"]);
  assert.deepEqual(labels("2026-02-01", "2027-01-20"), ["Apr\n2026", "Jul", "Oct", "Jan\n2027"]);
  assert.deepEqual(labels("2023-06-01", "2026-06-01"), ["2024", "2025", "2026"]);
  assert.deepEqual(labels("1969-06-01", "2027-01-01"), ["1980", "2000", "2020"]);
});

test("a zoom to seconds or less has as many digits as tell its ticks apart", () => {
  const labels = (from: string, to: string) => ticksIn("UTC", `2026-05-01T${from}`, `2026-05-02T${to}`, 3).labels;
  assert.deepEqual(labels("23:59:50", "00:00:10"), ["23:59:50\n2026-05-01", "00:00:00\n2026-05-02", "00:00:10"]);
  assert.deepEqual(labels("23:59:59.750", "00:00:00.250"), [
    "23:59:59.8\n2026-05-01",
    "00:00:00.0\n2026-05-02",
    "00:00:00.2",
  ]);
  assert.deepEqual(labels("23:59:59.999", "00:00:00.003"), ["00:00:00.000\n2026-05-02", "00:00:00.002"]);
});

test("the clock skips or repeats an hour when daylight saving begins or ends", () => {
  const berlin = (from: string, to: string, count: number) => ticksIn("Europe/Berlin", from, to, count);
  assert.deepEqual(berlin("2026-03-29T00:00", "2026-03-29T04:00", 3), {
    labels: ["00:00\n2026-03-29", "01:00", "03:00", "04:00"],
    hours: [1, 1, 1],
  });
  assert.deepEqual(berlin("2026-10-25T01:00", "2026-10-25T03:00", 3), {
    labels: ["01:00\n2026-10-25", "02:00", "02:00", "03:00"],
    hours: [1, 1, 1],
  });
  assert.deepEqual(berlin("2026-10-25T00:00", "2026-10-25T06:00", 4), {
    labels: ["00:00\n2026-10-25", "02:00", "04:00", "06:00"],
    hours: [2, 3, 2],
  });
  assert.deepEqual(berlin("2026-03-28T00:00", "2026-03-31T00:00", 3).hours, [24, 23, 24]);
});

test("a time axis of any length has ticks in order, with room for their labels", () => {
  for (const zone of ["America/Santiago", "Australia/Lord_Howe", "Europe/Berlin"]) {
    process.env.TZ = zone;
    for (const middle of [0, ...["2026-04-05T00:00", "2026-09-06T00:00", "2026-10-25T02:30"].map(seconds)]) {
      for (let reach = 2e-5; reach < 1e11; reach *= 1.3) {
        const frame = frameOf("time", { min: middle - reach, max: middle + reach });
        const places = frame.xTicks.map(({ value }) => frame.left(value));
        const what = `${zone}, ${middle} ± ${reach}: ${JSON.stringify(frame.xTicks)}`;
        assert.ok(places.length > 0, what);
        assert.ok(
          places.every((left, index) => left - (places[index - 1] ?? -Infinity) > 40),
          what,
        );
        assert.doesNotMatch(what, /NaN|undefined/);
      }
    }
  }
});

test("the grid covers whole device pixels", () => {
  const frame = frameOf("number", { min: 0, max: 7 });
  for (const ratio of [0.8, 1, 1.25, 1.5, 2, 3]) {
    const rectangles: number[][] = [];
    const context = Object.assign(new SvgPen(), { fillRect: (...lengths: number[]) => rectangles.push(lengths) });
    paintAxes({ context, color: () => "#000" }, frame, ratio);
    assert.equal(rectangles.length, frame.xTicks.length + frame.yTicks.length);
    for (const length of rectangles.flat()) assert.ok(Math.abs(length * ratio - Math.round(length * ratio)) < 1e-9);
  }
});

test("a drag zooms the axes that it is long enough along, and a very short one is a click", () => {
  const frame = frameOf("number", { min: 0, max: 400 });
  const drag = (right: number, down: number) => {
    const box = dragBox(frame.plot, { left: 100, top: 100 }, { left: 100 + right, top: 100 + down });
    const zoom = box && zoomOf(frame, box);
    return zoom && [zoom.x, zoom.y].map((range) => range && [range.min, range.max].map((end) => +end.toFixed(2)));
  };
  assert.equal(drag(3, -3), undefined);
  assert.deepEqual(drag(4, 3), [[100, 104], undefined]);
  assert.deepEqual(drag(-50, 23), [[50, 100], undefined]);
  assert.deepEqual(drag(10, 20), [undefined, [4, 5]]);
  assert.deepEqual(drag(23, -60), [undefined, [5, 8]]);
  assert.deepEqual(drag(24, 24), [
    [100, 124],
    [3.8, 5],
  ]);
  assert.deepEqual(drag(900, -900), [
    [100, 400],
    [5, 10],
  ]);
});
