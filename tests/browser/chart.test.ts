// What a scalar chart draws.

import assert from "node:assert/strict";
import { chartOf, MARKER_LANE, near, runColor } from "./support/chart";
import { curve, EPOCH, scalar } from "./support/logs";
import { addressOf, becomes, eventually, suite } from "./support/suite";

suite("a scalar chart", (test) => {
  test("shows every one-step spike, unzoomed, where it happened", async (bench) => {
    const spikes = [1234, 4001, 7777, 11_003, 15_550, 19_321];
    for (const spike of spikes) {
      bench
        .run(`run${spike}`)
        .append(curve("loss", { to: 20_001 }, (step) => (step === spike ? 9 : 1 + Math.sin(step) / 10)));
    }
    const chart = await chartOf(await bench.open(), "loss");
    for (const spike of spikes) {
      await becomes(() => chart.isInked({ x: near(spike / 20_000), y: [0.9, 1] }), true);
      assert.equal(await chart.isInked({ x: near(spike / 20_000 + 0.02), y: [0.2, 1] }), false);
    }
    await chart.hover(7777 / 20_000, 0.95);
    await becomes(async () => (await chart.tooltip())[0]?.slice(0, 3), ["run7777", "9", "7,777"]);
  });

  test("marks NaN and infinity at their exact steps, and draws no value for them", async (bench) => {
    const value = (step: number) => (step >= 13_337 ? Number.NaN : step === 4000 ? Infinity : 2 - step / 20_000);
    bench.run("diverged").append(curve("loss", { to: 20_001 }, value));
    const chart = await chartOf(await bench.open(), "loss");
    for (const _axis of ["linear", "log"]) {
      await becomes(() => chart.markers(), ["∞ at 4,000", "NaN from 13,337"]);
      assert.ok(await chart.isInked({ x: [0.6, 0.66] }));
      assert.equal(await chart.isInked({ x: [0.675, 1] }), false);
      assert.ok(await chart.isInked({ x: [0.9, 1], y: MARKER_LANE }), "the stretch goes on to the end");
      assert.equal(await chart.isInked({ x: [0.25, 0.65], y: MARKER_LANE }), false);
      await chart.press("Log");
      await chart.drawn();
    }
  });

  test("on a log axis, makes decades even and does not dive to zero", async (bench) => {
    bench.run("a").append(curve("loss", { to: 101 }, (step) => (step >= 70 && step < 80 ? 0 : 10 ** (-step / 20))));
    const chart = await chartOf(await bench.open("scalars.log=loss"), "loss");
    assert.ok(await chart.isInked({ x: near(0.5), y: [0.48, 0.52] }));
    assert.equal(await chart.isInked({ x: [0.7, 0.79] }), false);
    assert.deepEqual(await chart.markers(), ["≤ 0 from 70"]);
  });

  test("shows a lone point, and one between two NaNs", async (bench) => {
    bench.run("a").append(
      scalar("lone", 5, 0.25),
      curve("between", { to: 3 }, (step) => (step === 1 ? 7 : Number.NaN)),
    );
    const page = await bench.open();
    assert.equal(await (await chartOf(page, "lone")).card.getByRole("listitem").textContent(), "a0.25");
    const chart = await chartOf(page, "between");
    assert.ok((await chart.pixels({ x: [0.48, 0.52], y: [0.47, 0.53] })).count > 20);
  });

  test("keeps steps exact and the axes sane at the ends of the number range", async (bench) => {
    const points: [bigint, number][] = [
      [-(2n ** 63n), -3e38],
      [0n, 1e-45],
      [2n ** 63n - 1n, 3e38],
    ];
    bench.run("a").append(...points.map(([step, value]) => scalar("odd", step, value, { wallTime: EPOCH })));
    const chart = await chartOf(await bench.open(), "odd");
    assert.ok(await chart.isInked({ x: near(0.5), y: [0.48, 0.52] }));
    await chart.hover(0.99, 0.95);
    await becomes(async () => (await chart.tooltip())[0]?.slice(1, 3), ["3e38", "9,223,372,036,854,775,807"]);
  });

  test("marks a restart, and draws the abandoned stretch faintly until that is turned off", async (bench) => {
    bench.run("resumed").append(curve("loss", { to: 800 }, (step) => (step < 500 ? 1 : 2 - (step % 2) / 10)));
    bench.run("resumed", EPOCH + 5000).append(curve("loss", { from: 500, to: 1001, start: EPOCH + 5000 }, () => 1));
    const chart = await chartOf(await bench.open(), "loss");
    await becomes(() => chart.markers(), ["restart at 500"]);
    assert.ok(await chart.isInked({ x: near(0.5), y: MARKER_LANE }));
    const { colors } = await chart.pixels({ x: [0.55, 0.79], y: [0.8, 1] });
    assert.ok(colors.length > 0 && !colors.includes(await runColor(chart.card.page(), "resumed")));
    assert.equal(await chart.isInked({ x: [0.82, 1], y: [0.8, 1] }), false);

    await chart.hover(0.7, 0.05);
    await becomes(async () => (await chart.tooltip()).map(([run]) => run), ["resumed", "resumed (abandoned)"]);
    await chart.hover(0.2, 0.05);
    await becomes(async () => (await chart.tooltip()).map(([run]) => run), ["resumed"]);

    await chart.press("Abandoned");
    await becomes(() => chart.isInked({ x: [0.55, 1], y: [0.8, 1] }), false);
  });

  test("saves its own points, and not those of a tag in another case", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1), scalar("Loss", 0, 2));
    const page = await bench.open();
    await (await chartOf(page, "loss")).press("Save");
    const link = await page.getByRole("link", { name: "CSV" }).first().getAttribute("href");
    const rows = await (await page.request.get(new URL(link ?? "", page.url()).href)).text();
    assert.equal(rows, "line,tag,step,value\na,loss,0,1.0\n");
  });

  test("zooms on a drag, fetches the detail, and goes back on a double click", async (bench) => {
    bench.run("a").append(curve("loss", { to: 50_001 }, (step) => step));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    for (let times = 0; times < 2; times++) {
      const before = page.url();
      await chart.drag([0.5, 0.5], [0.55, 0.5]);
      await eventually(() => assert.notEqual(page.url(), before));
      await chart.drawn();
    }
    const [from = 0, to = 0] = /zoom\.step\.loss=(\d+),(\d+)$/.exec(page.url())?.slice(1).map(Number) ?? [];
    assert.ok(Math.abs(from - 26_250) < 100 && Math.abs(to - from - 125) < 15, page.url());

    await page.keyboard.press("End");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await becomes(async () => (await chart.tooltip())[0]?.[1], String(to - 1));

    await chart.plot.dblclick();
    await becomes(() => chart.legend(), ["50000"]);
  });

  test("shows the box of a drag, which may end outside the chart, and takes a slight one for a click", async (bench) => {
    bench.run("a").append(curve("loss", { to: 1001 }, (step) => step));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    const box = chart.card.locator(".rb-drag-box");
    const zoom = () => addressOf(page).get("scalars.zoom.step.loss");
    await chart.drag([0.5, 0.5], [0.501, 0.5]);
    await chart.card.getByRole("tooltip").waitFor();
    assert.equal(zoom(), null);

    await page.mouse.down();
    await chart.hover(-0.4, 0.5);
    await box.waitFor();
    const [plot, selected] = [await chart.plot.boundingBox(), await box.boundingBox()];
    assert.deepEqual({ ...selected, width: 0 }, { ...plot, width: 0 });
    await page.mouse.up();
    await eventually(() => assert.match(zoom() ?? "", /^0,50\d$/));
    await box.waitFor({ state: "detached" });
  });

  test("smooths without bias, over the faint raw line", async (bench) => {
    bench.run("a").append(curve("loss", { to: 40 }, (step) => (step % 2 === 0 ? 4 : 2)));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    await page.getByLabel("Smoothing weight").fill("0.9");
    await page.keyboard.press("Enter");
    const peaks = { x: [0.3, 1], y: [0.7, 1] } satisfies Parameters<typeof chart.pixels>[0];
    await becomes(async () => (await chart.pixels(peaks)).colors, []);
    assert.ok(await chart.isInked(peaks), "the raw line stays, though nowhere solid");
    await chart.hover(0.001, 0.96);
    await becomes(async () => (await chart.tooltip())[0], ["a", "4", "4", "0", "0s"]);
  });

  test("can leave outliers out of the y axis", async (bench) => {
    bench.run("a").append(curve("loss", { to: 101 }, (step) => (step === 0 ? 1e6 : step)));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    assert.equal(await chart.isInked({ x: [0.1, 1], y: [0.1, 1] }), false);
    await page.getByLabel("Ignore outliers").check();
    await becomes(() => chart.isInked({ x: near(0.5), y: [0.4, 0.6] }), true);
  });

  test("runs along steps, relative time or wall time", async (bench) => {
    bench.run("early").append(curve("loss", { to: 101 }, () => 1));
    bench.run("late", EPOCH + 900).append(curve("loss", { from: 50, to: 101, start: EPOCH + 900 }, () => 2));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    const lateRunAt = () => Promise.all([0.25, 0.75, 0.98].map((x) => chart.isInked({ x: near(x), y: [0.9, 1] })));
    await becomes(lateRunAt, [false, true, true]);
    await page.getByLabel("Relative").check();
    await becomes(lateRunAt, [true, false, false]);
    await page.getByLabel("Wall").check();
    await becomes(lateRunAt, [false, false, true]);
    await chart.hover(0.9999, 0.95);
    await becomes(async () => (await chart.tooltip())[0], ["late", "2", "100", "2023-11-14 22:30:00"]);
  });

  test("puts the nearest run first, and lights it in every chart", async (bench) => {
    for (const [level, name] of ["a", "b", "c"].entries()) {
      bench.run(name).append(
        curve("loss", { to: 50 }, () => level),
        curve("accuracy", { to: 50 }, () => -level),
      );
    }
    const page = await bench.open();
    const [loss, accuracy] = [await chartOf(page, "loss"), await chartOf(page, "accuracy")];
    await loss.hover(0.5, 0.95);
    await becomes(async () => (await loss.tooltip()).map(([run]) => run), ["c", "b", "a"]);
    await becomes(
      async () => (await accuracy.pixels({ y: [0, 0.1] }, "highlight")).colors,
      [await runColor(page, "c")],
    );
    assert.equal((await accuracy.pixels({ y: [0.1, 1] }, "highlight")).count, 0);

    await page.mouse.move(0, 0);
    await becomes(async () => (await accuracy.pixels({}, "highlight")).count, 0);
  });
});
