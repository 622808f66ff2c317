import assert from "node:assert/strict";
import { test } from "node:test";
import { parseMetadata } from "../../plugins/projector/web/metadata";
import { runUmap } from "../../plugins/projector/web/umap";

const columns = (text: string, points: number) =>
  parseMetadata(text, points).fields.map(({ name, values }) => [name, ...values]);

test("the count of lines says whether metadata has headings", () => {
  assert.deepEqual(columns("a\nb\n", 2), [["Label", "a", "b"]]);
  assert.deepEqual(columns("word\na\nb\n", 2), [["word", "a", "b"]]);
  assert.deepEqual(columns("k\tv\na\t1\n", 1), [
    ["k", "a"],
    ["v", "1"],
  ]);
  assert.deepEqual(columns("a\t1\n", 1), [
    ["Column 1", "a"],
    ["Column 2", "1"],
  ]);
});

test("a label with a line break shifts no other", () => {
  for (const labels of [
    ["\n", " ", "!", "a"],
    ["one line\n", "another\n", "the last"],
    ["a", ".\n", "b", "\n\n", "c"],
  ]) {
    assert.deepEqual(columns(labels.map((label) => `${label}\n`).join(""), labels.length), [["Label", ...labels]]);
  }
  assert.deepEqual(columns('a b\n"c ""d""\ne"\nf\n', 3), [["Label", "a b", 'c "d"\ne', "f"]]);
  assert.deepEqual(columns("text\tclass\nso good\t1\nso\nvery bad\t0\n", 2), [
    ["text", "so good", "so\nvery bad"],
    ["class", "1", "0"],
  ]);
  assert.deepEqual(columns("class\ttext\n0\tso\nvery bad\n1\tso good\n", 2), [
    ["class", "0", "1"],
    ["text", "so\nvery bad", "so good"],
  ]);
});

test("labels that may belong to other points are not shown", () => {
  for (const [text, points] of [
    ["a good film\ndull at first,\nbut then fine\ntoo long\n", 3],
    ["a\n", 5],
  ] as const) {
    const { fields, mismatch } = parseMetadata(text, points);
    assert.deepEqual(fields, []);
    assert.match(mismatch ?? "", new RegExp(`lines? for ${points} points`));
  }
});

test("UMAP parts two cliques, and sets another point inside the one that it is nearest to", () => {
  const bits = (distance: number) => new Uint32Array(Float32Array.of(distance).buffer)[0] ?? 0;
  const anchors = Array.from({ length: 40 }, (_, point) => point);
  const links = anchors.flatMap((point) =>
    [0, 1, 2, 3, 4].flatMap((rank) => [(point + 2 * rank * rank) % 40, bits(rank)]),
  );
  const graph = Uint32Array.of(40, 5, 1, 2, ...anchors, 40, ...links, 7, bits(1), 8, bits(1.5)).buffer;
  const last = [...runUmap({ graph, dimensions: 2 })].at(-1);
  assert.equal(last?.share, 1);
  const apart = (a: number, b: number) =>
    Math.hypot(...[0, 1].map((axis) => last.positions[3 * a + axis] - last.positions[3 * b + axis]));
  const nearestTo = (point: number) =>
    anchors.filter((other) => other !== point).sort((a, b) => apart(point, a) - apart(point, b))[0];
  assert.ok(anchors.every((point) => nearestTo(point) % 2 === point % 2));
  assert.ok(apart(40, 7) < apart(40, 8) / 4);
});
