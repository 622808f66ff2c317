import assert from "node:assert/strict";
import { test } from "node:test";
import { formatIdRanges, parseIdRanges } from "../../sdk/web/data/id-ranges";
import { sortByName } from "../../sdk/web/names";
import { shortNames } from "../../sdk/web/short-names";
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

test("a run is noted as growing whatever its clock says, but not while the server loads", () => {
  const at = (last_time: number) => ({ run_ids: "0", runs: [{ ...run(0, "a"), last_time }] });
  const first = mergeRuns([], at(100), 9000);
  assert.equal(first[0]?.grew_at, undefined);
  assert.equal(mergeRuns(first, at(110))[0]?.grew_at, undefined);
  const grown = mergeRuns(first, at(110), 9010);
  assert.equal(grown[0]?.grew_at, 9010);
  assert.equal(mergeRuns(grown, at(110), 9020)[0]?.grew_at, 9010);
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

test("ten runs stay apart for people with any kind of dichromacy", () => {
  // Machado, Oliveira and Fernandes (2009), on linear RGB; and then Oklab.
  const visions = [
    [1, 0, 0, 0, 1, 0, 0, 0, 1],
    [0.152, 1.053, -0.205, 0.115, 0.786, 0.099, -0.004, -0.048, 1.052],
    [0.367, 0.861, -0.228, 0.28, 0.673, 0.047, -0.012, 0.043, 0.969],
    [1.256, -0.077, -0.179, -0.078, 0.931, 0.148, 0.005, 0.691, 0.304],
  ];
  const toCones = [0.412, 0.536, 0.051, 0.212, 0.681, 0.107, 0.088, 0.282, 0.63];
  const toLab = [0.21, 0.794, -0.004, 1.978, -2.429, 0.451, 0.026, 0.783, -0.809];
  const times = (matrix: number[], vector: number[]) =>
    [0, 3, 6].map((row) => vector.reduce((sum, each, index) => sum + each * (matrix[row + index] ?? 0), 0));
  const linear = (hex: string) =>
    [1, 3, 5].map((at) => ((Number.parseInt(hex.slice(at, at + 2), 16) / 255 + 0.055) / 1.055) ** 2.4);
  for (const theme of ["light", "dark"] as const) {
    for (const vision of visions) {
      const seen = [...assignColors(names(10), theme).values()].map((hex) =>
        times(
          toLab,
          times(
            toCones,
            times(vision, linear(hex)).map((each) => Math.min(Math.max(each, 0), 1)),
          ).map(Math.cbrt),
        ),
      );
      const distances = seen.flatMap((one, index) =>
        seen.slice(index + 1).map((other) => Math.hypot(...one.map((each, axis) => each - (other[axis] ?? 0)))),
      );
      assert.ok(Math.min(...distances) > 0.08, `${theme} ${vision}`);
    }
  }
});

test("short names keep what tells names apart", () => {
  assert.deepEqual(shortNames(["out/a/runs/Dec29_20-58", "out/b/runs/Dec29_20-59"]), ["a", "b"]);
  assert.deepEqual(shortNames(["a", "a/a"]), ["a", "a/a"]);
  const long = (rate: string, seed: number) => `llama_7b_finetune_lr_${rate}_warmup_100_cosine_seed_${seed}_final`;
  assert.deepEqual(shortNames([long("1e-3", 1), long("3e-4", 2)]), ["…lr_1e-3…seed_1…", "…lr_3e-4…seed_2…"]);
  let state = 1;
  const draw = (count: number) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % count;
  };
  for (let round = 0; round < 500; round++) {
    const word = () => ["long_word_here", "b", "1", "_", "/", "-", "…"][draw(7)];
    const some = [
      ...new Set(
        names(4).map(() =>
          names(1 + draw(8))
            .map(word)
            .join(""),
        ),
      ),
    ];
    assert.equal(new Set(shortNames(some)).size, some.length, String(some));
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
