import assert from "node:assert/strict";
import { test } from "node:test";
import { sideBySide } from "../../plugins/samples/web/joined";

const table = (run: string, ...rows: string[]) => ({
  run,
  rows: ["source,prompt,answer", ...rows].map((row) => row.split(",")),
});

test("rows are joined by their prompts, and not by a category that comes first", () => {
  const { rows } = sideBySide([
    table("a", "sums,p,1", "sums,q,2", "code,r,3"),
    table("b", "code,r,6", "sums,q,5", "sums,p,4", "code,s,7"),
  ]);
  assert.deepEqual(
    rows.map(({ cells }) => cells.join()),
    ["sums,p,1,4", "sums,q,2,5", "code,r,3,6", "code,s,,7"],
  );
});
