import assert from "node:assert/strict";
import { test } from "node:test";
import { groupTags } from "../../sdk/web/cards/groups";
import { layOut, slotsBetween } from "../../sdk/web/cards/layout";

const ROLES = { "train/loss": "loss", epoch_accuracy: "accuracy" };
const groupsOf = (...tags: string[]) => groupTags(tags.map((tag) => ({ tag, role: ROLES[tag] })));

test("losses lead, then other results, then the rest in natural order", () => {
  const groups = groupsOf("layer10/w", "layer2/w", "accum/steps", "train/lr", "train/loss", "epoch_accuracy");
  assert.deepEqual(
    groups.map(({ title, members }) => [title, ...members.map(({ tag }) => tag)]),
    [
      ["train", "train/loss", "train/lr"],
      ["Ungrouped", "epoch_accuracy"],
      ["accum", "accum/steps"],
      ["layer2", "layer2/w"],
      ["layer10", "layer10/w"],
    ],
  );
});

test("cards fill the width in columns without overlapping", () => {
  const { slots, height } = layOut(groupsOf("a/1", "a/2", "a/3", "a/4", "b/1"), new Set(), {
    width: 1100,
    height: 800,
  });
  assert.equal(new Set(slots.filter((slot) => slot.item).map((slot) => slot.left)).size, 3);
  for (const [index, slot] of slots.entries()) {
    assert.ok(slot.left + slot.width <= 1100 && slot.top + slot.height <= height);
    for (const before of slots.slice(0, index))
      assert.ok(slot.left >= before.left + before.width || slot.top >= before.top + before.height);
  }
});

test("small groups share a row", () => {
  const { slots } = layOut(groupsOf("a/1", "b/1", "c/1", "d/1", "d/2"), new Set(), { width: 1100, height: 800 });
  assert.equal(new Set(slots.filter((slot) => slot.item).map((slot) => slot.top)).size, 2);
});

test("a closed group keeps only its heading", () => {
  const { slots } = layOut(groupsOf("a/1", "a/2", "b/1"), new Set(["a/"]), { width: 400, height: 800 });
  assert.deepEqual(
    slotsBetween(slots, 0, 100).map(({ group, item }) => item?.tag ?? group.title),
    ["a", "b", "b/1"],
  );
});
