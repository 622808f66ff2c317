import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { axesOf, usualSlicing } from "../../plugins/debugger/web/cards/slicing";
import { buildTree, counterOf, rowsOf } from "../../plugins/debugger/web/interactive/tree";
import { describeElements, pillParts } from "../../sdk/web/debug/element-counts";

describe("a health pill", () => {
  const health = { size: 1e6, nan: 1, negativeInfinity: 0, positiveInfinity: 0 };

  it("keeps one NaN among a million visible", () => {
    const [nan, finite] = pillParts(health);
    assert.deepEqual([nan?.kind, finite?.kind], ["nan", "finite"]);
    assert.ok(nan && nan.share > 0.05 && finite?.start === nan.share);
  });

  it("gives no statistics where nothing is finite", () => {
    assert.equal(describeElements({ ...health, size: 1, min: Infinity }), "1 element: 1 NaN");
  });
});

describe("a card's slicing", () => {
  it("keeps the axes that numpy does", () => {
    assert.deepEqual(axesOf([4, 5, 6], "[-1, ::-2]"), [
      { start: 4, step: -2, length: 3 },
      { start: 0, step: 1, length: 6 },
    ]);
    assert.deepEqual(axesOf([4], "[-9:9]"), [{ start: 0, step: 1, length: 4 }]);
    assert.equal(axesOf([4], "[3:1]")?.[0]?.length, 0);
  });

  it("leaves faulty text for the server to explain", () => {
    for (const text of ["[::0]", "[0, 0]", "[...]", "[]", "0"]) assert.equal(axesOf([4], text), undefined, text);
  });

  it("starts from two axes at most, of a size that is quick to draw", () => {
    assert.equal(usualSlicing([32, 28, 28, 3]), "[0, :, :, 0]");
    assert.equal(usualSlicing([3, 3, 64, 128]), "[0, 0, :, :]");
    assert.equal(usualSlicing([32, 1]), "[:, 0]");
    assert.equal(usualSlicing([50_000, 4096]), "[:500, :500]");
    assert.equal(usualSlicing([1e6, 10]), "[:25000, :]");
  });
});

describe("the node tree", () => {
  const tree = buildTree(["a/n10", "a", "a-b", "a/n9", "a/c/d"].map((node) => [node, "Op", 0, "DebugIdentity"]));

  it("tells a node from the scope of the same name", () => {
    const ids = rowsOf(tree.root, (scope) => scope === "a/").map((row) => row.id);
    assert.deepEqual(ids, ["a/", "a/c/", "a/n9:0", "a/n10:0", "a:0", "a-b:0"]);
  });

  it("counts what a scope holds", () => {
    const count = counterOf(tree, ([node]) => node !== "a/n9");
    assert.deepEqual(tree.root.children.map(count), [2, 1, 1]);
  });
});
