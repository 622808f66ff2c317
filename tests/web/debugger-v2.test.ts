import assert from "node:assert/strict";
import { test } from "node:test";
import type { Step } from "../../plugins/debugger_v2/web/api";
import { verdictOf } from "../../plugins/debugger_v2/web/verdict";

test("an op that only brings values in is not said to have made their NaN", () => {
  const headlineOf = (type: string) => {
    const outputs = { count: 1, listed: [{ name: "x:0", health: { finite: false, nan: 1 } }] };
    return verdictOf({ type, recorded: true, inputs: { count: 0, listed: [] }, outputs } as unknown as Step, {
      isFirst: true,
      isCut: false,
    })?.headline;
  };
  for (const type of ["Placeholder", "IteratorGetNext", "_EagerConst"])
    assert.equal(headlineOf(type), "It came in with the data.");
  assert.equal(headlineOf("Const"), "This op gave NaN.");
  assert.equal(headlineOf("RandomUniform"), "This op made NaN.");
});

test("an op is not blamed while an input's trace may have left TensorFlow's buffer", () => {
  const inputs = {
    count: 2,
    listed: [
      { name: "log:0", type: "Log" },
      { name: "w:0", type: "ReadVariableOp", index: 0, health: { finite: true } },
    ],
  };
  const outputs = { count: 1, listed: [{ name: "x:0", health: { finite: false, nan: 1 } }] };
  const step = { type: "MatMul", recorded: true, inputs, outputs } as unknown as Step;
  assert.equal(verdictOf(step, { isFirst: true, isCut: true })?.kind, "unknown");
  assert.equal(verdictOf(step, { isFirst: true, isCut: false })?.kind, "made");
});
