import assert from "node:assert/strict";
import { describe, it } from "node:test";
import type { Box, Point } from "../../sdk/web/graph/geometry";
import { layOut } from "../../sdk/web/graph/layout";
import { tooLong } from "../../sdk/web/graph/long-links";

const isInside = ({ x, y }: Point, box: Box) =>
  x > box.x + 0.1 && x < box.x + box.width - 0.1 && y > box.y + 0.1 && y < box.y + box.height - 0.1;
const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

describe("the layout of a level", () => {
  // A cycle, a skip past a tall box, and two boxes without links.
  const sizes = [24, 400, 24, 36, 24, 24].map((height) => ({ width: 80, height }));
  const links = ["01", "02", "13", "23", "03", "30"].map(([from, to]) => ({
    from: Number(from),
    to: Number(to),
    labelWidth: 30,
  }));
  const { boxes, routes, width, height } = layOut({ sizes, links });

  it("keeps boxes apart and within its size", () => {
    assert.equal(boxes.length, sizes.length);
    for (const box of boxes) {
      assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height);
      assert.deepEqual(
        boxes.filter((other) => overlap(box, other)),
        [box],
      );
    }
  });

  it("leaves only the longest edges unrouted, and only in a crowded level", () => {
    const chain = Array.from({ length: 99 }, (_, from) => ({ from, to: from + 1 }));
    const skips = chain.slice(1).map(({ to }) => ({ from: 0, to }));
    assert.equal(tooLong([...chain, ...skips.slice(-5)]).size, 0);
    const leftOut = tooLong([...chain, ...skips]);
    assert.ok(leftOut.size > 0);
    assert.deepEqual([...leftOut], skips.slice(-leftOut.size));
  });

  it("leads each edge from border to border, through no box", () => {
    for (const [index, { from, to }] of links.entries()) {
      const points = routes[index]?.points ?? [];
      const touches = (point?: Point, box?: Box) => box && [box.y, box.y + box.height].includes(point?.y ?? -1);
      assert.ok(touches(points[0], boxes[from]) && touches(points.at(-1), boxes[to]));
      for (const [at, point] of points.entries()) {
        const next = points[at + 1] ?? point;
        const middle = { x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 };
        assert.ok(!boxes.some((box) => isInside(point, box) || isInside(middle, box)));
      }
    }
  });
});
