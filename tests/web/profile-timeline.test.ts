import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { arrange, bandsBetween, type Choices, Viewport } from "../../plugins/profile/web/timeline/arrange";
import { localTime, sceneOf } from "../../plugins/profile/web/timeline/scene";
import {
  confined,
  formatLength,
  formatSpan,
  lengthOf,
  parseSpan,
  ticksOf,
  timeAt,
  zoomed,
} from "../../plugins/profile/web/timeline/time";
import { decodePieces, decodeSamples, type Outline, type WireLane } from "../../plugins/profile/web/timeline/wire";

function outlineOf(origin: string, depths: readonly number[]): Outline {
  const laneOf = (rows: number, id: number): WireLane => {
    return { id, rows, type: "track", key: `${id}`, name: `thread ${id}`, count: 1 };
  };
  const processes = [{ key: "p", name: "python", lanes: depths.map(laneOf) }];
  return { origin, rank: null, duration: 1000, busy: [0, 1000], activity: [], lanes: [], processes };
}

function arranged(depths: readonly number[], choices: Partial<Choices> = {}) {
  const outline = outlineOf("0", depths);
  const scene = sceneOf([{ run: "r", host: "h", outline }], outline, false);
  return arrange(scene, { pinned: new Set(), collapsed: new Set(), isFlat: false, passes: () => true, ...choices });
}

const keysOf = (bands: readonly { key: string }[]) => bands.map(({ key }) => key);

describe("the timeline's window", () => {
  it("zooms around the pointer", () => {
    const span = { from: 1000, to: 9000 };
    assert.equal(timeAt(zoomed(span, 0.25, 0.75), 0.75), timeAt(span, 0.75));
  });

  it("keeps its length at the trace's edge, and never shrinks to nothing", () => {
    const bounds = { from: 0, to: 1000 };
    assert.deepEqual(confined({ from: 900, to: 1200 }, bounds), { from: 700, to: 1000 });
    assert.ok(lengthOf(confined({ from: 5, to: 5 }, bounds)) > 0);
    assert.ok(lengthOf(zoomed({ from: 1.7e18, to: 1.7e18 + 1e6 }, 1e-9, 0.5)) > 0);
  });

  it("comes back from the address", () => {
    const span = { from: 1_234_567_891, to: 1_234_567_941 };
    assert.deepEqual(parseSpan(formatSpan(span)), span);
    assert.deepEqual(parseSpan("2,1"), { from: 1000, to: 2000 });
    for (const text of ["", "1", "a,b", "1,Infinity"]) assert.equal(parseSpan(text), undefined);
  });

  it("has ticks that differ, however far in it is zoomed", () => {
    for (const length of [20, 3e3, 7e6, 4e12]) {
      const labels = ticksOf({ from: 61e9, to: 61e9 + length }, 10).map(({ label }) => label);
      assert.ok(labels.length >= 4 && labels.length <= 12, `${labels}`);
      assert.equal(new Set(labels).size, labels.length);
    }
  });

  it("tells lengths to four digits", () => {
    assert.deepEqual([0, 999, 12_345_678, 90e9].map(formatLength), ["0 ns", "999 ns", "12.35 ms", "90 s"]);
  });
});

describe("several hosts", () => {
  const [first, second] = [outlineOf("1798167111657089646", [1]), outlineOf("1798167111657089649", [1])];
  const all = [first, second].map((outline, index) => ({ run: "r", host: `${index}`, outline }));

  it("share a clock to the nanosecond, which a double could not hold", () => {
    const [, source] = sceneOf(all, first, false).sources;
    assert.ok(source);
    assert.equal(source.offset, 3);
    assert.equal(localTime(source, 10), 7);
  });

  it("can be made to start together", () => {
    assert.equal(sceneOf(all, first, true).sources[1]?.offset, 0);
  });
});

describe("the timeline's lanes", () => {
  it("come first when pinned, whatever the filter, and stay while the rest scroll", () => {
    const arrangement = arranged([1, 50, 1], { pinned: new Set(["h/p/2"]), passes: ({ id }) => id === 1 });
    assert.deepEqual(keysOf(arrangement.bands), ["h/p/2", "h/p", "h/p/1"]);
    assert.deepEqual(keysOf(new Viewport(arrangement, 400, 300).bands()), ["h/p/2", "h/p/1"]);
  });

  it("scroll although pinned, if they would fill the screen", () => {
    const arrangement = arranged([50, 1], { pinned: new Set(["h/p/0"]) });
    assert.ok(keysOf(new Viewport(arrangement, arrangement.height - 300, 300).bands()).includes("h/p/1"));
  });

  it("are asked only for the rows on screen", () => {
    const arrangement = arranged([10_000]);
    const [band] = arrangement.ofLane.values();
    assert.ok(band);
    const { first, end } = new Viewport(arrangement, 90_000, 360).rows(band);
    assert.deepEqual([first, end], [4997, 5018]);
  });

  it("are one row high when collapsed, and when all are flat, open one by one", () => {
    const rowsOf = (isFlat: boolean) =>
      [...arranged([3, 4], { isFlat, collapsed: new Set(["h/p/0"]) }).ofLane.values()].map(({ rows }) => rows);
    assert.deepEqual(rowsOf(false), [1, 4]);
    assert.deepEqual(rowsOf(true), [3, 1]);
  });

  it("lie in an area whichever way it was dragged", () => {
    assert.deepEqual(keysOf(bandsBetween(arranged([1, 1, 1]), ["h/p/2", "h/p/1"])), ["h/p/1", "h/p/2"]);
  });
});

describe("a window's answer", () => {
  it("gives pieces by their gaps", () => {
    assert.deepEqual(decodePieces([10, 5, 7, 1, 1, 0, 2, 3, 8, 40, 0, 1], ["a", "b"], 100), [
      { start: 110, end: 115, event: 7, count: 1, name: "b", isLit: false },
      { start: 117, end: 120, event: 8, count: 40, name: "a", isLit: true },
    ]);
  });

  it("gives samples by theirs", () => {
    assert.deepEqual(decodeSamples([10, 1, 3, 2, 5, 4, 4, 4], 100), [
      { time: 110, low: 1, high: 3, last: 2 },
      { time: 115, low: 4, high: 4, last: 4 },
    ]);
  });
});
