// What a newcomer sees first, on the logs of real trainers.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cardTags, chartOf, near, runColor, runRow } from "./support/chart";
import { savedFigure } from "./support/download";
import { curve, EPOCH } from "./support/logs";
import { addressOf, becomes, eventually, suite } from "./support/suite";
import { button, copyTrainerLogs, region } from "./support/trainers";

suite("the first screen", (test) => {
  test("has the losses, the best job and what went wrong, and timings come last", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open();
    await becomes(
      async () => (await cardTags(page)).slice(0, 4),
      ["train/loss", "eval/loss", "Best so far", "Job status"],
    );
    const names = (title: string) =>
      region(page, title)
        .getByRole("link")
        .evaluateAll((all) => all.map((link) => link.getAttribute("title")));
    await becomes(() => names("Best so far"), ["lr1e-2", "resumed", "lr1e-3", "lr3e-4"]);
    await becomes(() => names("Job status"), ["overflow", "preempted", "ramp_too_high", "schedule_bug", "resumed"]);
    const loss = await chartOf(page, "train/loss");
    assert.equal((await loss.legend()).length, 8);
    assert.equal(await loss.card.locator(".rb-x-name").textContent(), "Step");
    await page.locator(".rb-grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
    await region(page, "train/train_steps_per_second").getByRole("listitem").first().waitFor();
  });

  test("leads with an agent's reward", async (bench) => {
    copyTrainerLogs(bench, "sb3");
    const page = await bench.open();
    await becomes(async () => (await cardTags(page))[0], "rollout/ep_rew_mean");
  });

  test("lets a diverged run leave the chart, with a marker, until all are fitted", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open("scalars.full=train/loss");
    const loss = await chartOf(page, "train/loss");
    const hasMarker = async () => (await loss.markers()).some((marker) => marker.startsWith("off the chart, to "));
    await becomes(hasMarker, true);
    assert.ok(await loss.isInked({ x: near(0.62), y: [0.6, 0.8] }));
    await loss.press("Fit all");
    await becomes(hasMarker, false);
    await becomes(() => loss.isInked({ x: near(0.62), y: [0.6, 0.8] }), false);
  });

  test("lets a loss that was always huge leave too", async (bench) => {
    for (const [name, size] of Object.entries({ a: 1, b: 2, c: 1e12 }))
      bench.run(name).append(curve("loss", { to: 9 }, () => size));
    assert.deepEqual(await (await chartOf(await bench.open(), "loss")).markers(), ["off the chart, to 1e12"]);
  });

  test("has a logarithmic x axis, with full detail at its start", async (bench) => {
    bench.run("a").append(curve("loss", { to: 100_001 }, (step) => (step === 10 ? 9 : 1 + (step % 2))));
    const chart = await chartOf(await bench.open("scalars.log_x=1"), "loss");
    assert.ok(await chart.isInked({ x: near(0.2), y: [0.9, 1] }));
    assert.deepEqual(await chart.markers(), ["x ≤ 0 left out"]);
  });

  test("shows a card's controls on hover and on focus", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open();
    const { card } = await chartOf(page, "eval/loss");
    const opacity = () => button(card, "Pin").evaluate((pin) => getComputedStyle(pin).opacity);
    assert.equal(await opacity(), "0");
    await card.hover();
    assert.equal(await opacity(), "1");
    await page.mouse.move(0, 0);
    await button(card, "Pin").focus();
    assert.equal(await opacity(), "1");
  });

  test("gives a few runs of many a colour each", async (bench) => {
    const names = Array.from({ length: 40 }, (_, index) => `run${index}`);
    for (const [index, name] of names.entries())
      bench.run(name, EPOCH + index).append(curve("loss", { to: 2 }, () => index));
    const chosen = names.filter((_, index) => index % 3 === 0).slice(0, 9);
    const page = await bench.open(chosen.map((name) => `only=${name}`).join("&"));
    await chartOf(page, "loss");
    assert.equal(new Set(await Promise.all(chosen.map((name) => runColor(page, name)))).size, 9);
  });
});

suite("jobs in the page", (test) => {
  test("are a tree, whose folders collapse and are ticked as one", async (bench) => {
    for (const name of ["adam/s0/logs", "adam/s1/logs", "sgd/s0/logs"])
      bench.run(name).append(curve("loss", { to: 3 }, () => 1));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    assert.deepEqual(await chart.card.locator(".rb-legend bdi").allTextContents(), ["adam/s0", "adam/s1", "sgd"]);
    assert.deepEqual(await page.locator(".run-name").allTextContents(), ["adam", "s0/logs", "s1/logs", "sgd/s0/logs"]);
    await runRow(page, "adam/").locator(".run-name").click();
    await becomes(() => chart.legend(), ["1"]);
    await page.keyboard.press("ArrowLeft");
    await becomes(() => page.getByRole("treeitem").count(), 2);
  });

  test("have a page with settings beside the baseline's, results, findings, files and output", async (bench) => {
    copyTrainerLogs(bench);
    writeFileSync(join(bench.logdir, "preempted/slurm-7.out"), "CANCELLED <b>DUE TO</b> PREEMPTION\n");
    const page = await bench.open("baseline=lr1e-2");
    await runRow(page, "preempted").hover();
    await runRow(page, "preempted").getByRole("link", { name: "Open" }).click();
    await region(page, "Findings").getByText("It fell silent at step 130 of 300.").waitFor();
    await region(page, "Results").getByRole("row", { name: "eval/loss 1.4857 0.4021" }).waitFor();
    await region(page, "Settings").getByRole("row", { name: "learning_rate 0.002 0.01" }).waitFor();
    assert.equal(
      await region(page, "Settings")
        .getByRole("row", { name: /^max_steps/ })
        .count(),
      0,
    );
    await region(page, "Files").getByText("slurm-7.out").waitFor();
    await region(page, "Console output").getByText("CANCELLED <b>DUE TO</b> PREEMPTION").waitFor();
    assert.match(await region(page, "Attempts").innerText(), /logged for [\d.]+s/);
    await button(page, "Scalars").click();
    await chartOf(page, "train/loss");
  });
});

suite("figures", (test) => {
  test("name a group's only run and the baseline once", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open(
      "runs=^lr|resumed|overflow&group.by=learning_rate&baseline=lr1e-2&scalars.full=eval/loss",
    );
    const chart = await chartOf(page, "eval/loss");
    await becomes(async () => (await chart.legend()).length, 4);
    const { texts } = await savedFigure(page);
    assert.deepEqual(texts.filter((text) => /lr|learning/.test(text)).sort(), [
      "learning_rate=0.003: mean of 2 runs, ± deviation",
      "lr1e-2 (baseline)",
      "lr1e-3, the only run of learning_rate=0.001",
      "lr3e-4, the only run of learning_rate=0.0003",
    ]);
  });

  test("keep their pin and zoom when they are renamed", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open('scalars.chart=["old","","train/loss"]&scalars.pin=old&scalars.zoom.step.old=10,90');
    await (await chartOf(page, "old")).press("Edit");
    await page.getByLabel("Title").fill("new");
    await button(page, "Apply").click();
    await eventually(() => assert.match(addressOf(page).get("scalars.chart") ?? "", /new/));
    assert.deepEqual(
      [addressOf(page).get("scalars.pin"), addressOf(page).get("scalars.zoom.step.new")],
      ["new", "10,90"],
    );
  });
});
