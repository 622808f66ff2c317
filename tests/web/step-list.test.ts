import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { parseStep, StepList } from "../../sdk/web/steps/step-list";

describe("a list of steps", () => {
  const steps = new StepList([
    ["-5", "5", 3],
    ["100", "1", 1_000_000],
    ["9223372036854775807", "1", 1],
  ]);

  it("gives each step exactly, and nothing outside", () => {
    assert.equal(steps.length, 1_000_004);
    assert.deepEqual(
      [-1, 0, 2, 3, 1_000_002, 1_000_003, 1_000_004].map((index) => steps.at(index)),
      [undefined, -5n, 5n, 100n, 1_000_099n, 2n ** 63n - 1n, undefined],
    );
  });

  it("counts the steps up to any other", () => {
    assert.deepEqual(
      [-6n, -5n, 4n, 99n, 101n, 2n ** 63n - 2n].map((step) => steps.countUpTo(step)),
      [0, 1, 2, 3, 5, 1_000_003],
    );
    assert.equal(new StepList([]).countUpTo(0n), 0);
  });
});

describe("a typed step", () => {
  it("may have separators or a unit", () => {
    assert.deepEqual(["0", " 13,337 ", "-4", "20k", "1.5M", "1_000", "-9223372036854775808"].map(parseStep), [
      0n,
      13_337n,
      -4n,
      20_000n,
      1_500_000n,
      1000n,
      -(2n ** 63n),
    ]);
  });

  it("is refused unless it is a whole int64", () => {
    for (const text of ["", "k", "1.5", "1.2345k", "ten", "1e3", "9223372036854775808"]) {
      assert.equal(parseStep(text), undefined, text);
    }
  });
});
