import assert from "node:assert/strict";
import { test } from "node:test";
import { formatIdRanges, parseIdRanges } from "../../sdk/web/data/id-ranges";
import { sortByName } from "../../sdk/web/names";
import { describeDamage, mergeRuns, type Run } from "../../sdk/web/state/changes";
import { formatFragment, parseFragment } from "../../sdk/web/state/fragment";
import { assignColors } from "../../sdk/web/state/palette";
import { compilePattern } from "../../sdk/web/state/pattern";

const names = (count: number, prefix = "run") => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

function run(id: number, name: string, version = 1): Run {
  return { id, name, version, start_time: 0, last_time: 0, damage_count: 0, damage: [] };
}

test("id ranges are written short and read back", () => {
  assert.equal(formatIdRanges([10, 2, 0, 1, 9, 5]), "0-2,5,9-10");
  assert.deepEqual([...parseIdRanges("0-2,5,9-10")], [0, 1, 2, 5, 9, 10]);
  assert.equal(parseIdRanges("").size, 0);
});

test("the fragment carries any name, and leaves plain ones readable", () => {
  const fragment = new Map([["a&b=c", ["100% #1", "x+y", "%2F", "é", ""]]]);
  assert.deepEqual(parseFragment(`#${formatFragment(fragment)}`), fragment);
  assert.equal(formatFragment(new Map([["zoom.train/loss", ["1,2"]]])), "zoom.train/loss=1,2");
});

test("a link made for TensorBoard opens its tab", () => {
  assert.deepEqual(parseFragment("#pr_curves"), new Map([["tab", ["pr_curves"]]]));
  assert.deepEqual(parseFragment("#debugger-v2&theme=dark").get("tab"), ["debugger-v2"]);
  assert.equal(parseFragment("#only=&runs").has("tab"), false);
});

test("changes replace, add and drop runs, which stay in natural order", () => {
  const known = [run(0, "run2"), run(1, "run3")];
  const merged = mergeRuns(known, { run_ids: "0,2", runs: [run(2, "run10"), run(0, "run2", 7)] });
  assert.deepEqual(merged, [run(0, "run2", 7), run(2, "run10")]);
  assert.equal(mergeRuns(known, { run_ids: "0-1", runs: [] }), known);
});

test("learning rates in names sort by size", () => {
  const ordered = ["lr0.0001_a", "lr0.0001_b", "lr0.0003_a", "lr0.001_a", "lr0.01_a", "net.2", "net.10"];
  assert.deepEqual(sortByName([...ordered].reverse(), String), ordered);
});

test("ten runs never share a colour, whatever their names", () => {
  for (const prefix of names(200, "sweep")) {
    for (const theme of ["light", "dark"] as const) {
      assert.equal(new Set(assignColors(names(10, prefix), theme).values()).size, 10);
    }
  }
});

test("in a large sweep, runs launched together differ, and later runs recolour none", () => {
  const colors = [...assignColors(names(500), "light").values()];
  for (const index of colors.keys()) {
    const together = colors.slice(index, index + 8);
    assert.equal(new Set(together).size, together.length);
  }
  assert.deepEqual([...assignColors(names(37), "light").values()], colors.slice(0, 37));
});

test("a faulty pattern says why, and hides nothing", () => {
  const { matches, fault } = compilePattern("a: [");
  assert.equal(fault, "Unterminated character class");
  assert.ok(matches("anything"));
});

test("damage is told with its place in a file, and without one in a database", () => {
  const damage = { file: "logs", offset: 0, length: 40, reason: "bad" };
  assert.equal(describeDamage(damage), "logs: 40 B at offset 0: bad");
  assert.equal(describeDamage({ ...damage, length: 0 }), "logs: bad");
});
