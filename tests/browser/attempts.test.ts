// Reruns, repeats of a step and several entries at one: all of it shows, with no click.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { chartOf, near, runColor, runRow } from "./support/chart";
import { curve, EPOCH, field, graphDef, numbers, scalar, strings } from "./support/logs";
import { bitmap } from "./support/pictures";
import { addressOf, type Bench, becomes, suite } from "./support/suite";
import { hparams } from "./support/sweep";

const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const listed = (page: Page) =>
  page
    .getByRole("tree")
    .getByRole("treeitem")
    .evaluateAll((rows) => rows.map((row) => `${row.ariaLabel} ${row.ariaSelected}`));

/** Each attempt's loss ends at its own number. Its first steps zigzag, which leaves pixels of solid colour. */
function writeAttempts(bench: Bench, run: string, rates: readonly number[]): void {
  for (const [index, lr] of rates.entries()) {
    const start = EPOCH + 1000 * index;
    bench.run(run, start).append(
      hparams({ lr }),
      curve("loss", { to: 100, start }, (step) => index + 1 + (step < 50 ? (step % 2) * 0.2 : 0)),
    );
  }
}

suite("earlier attempts", (test) => {
  test("sit under their run, are drawn fainter, and can be ticked alone", async (bench) => {
    writeAttempts(bench, "job", [1, 2, 3]);
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    await becomes(() => listed(page), ["job true", "job (attempt 2) true", "job (attempt 1) true"]);
    assert.deepEqual(await chart.legend(), ["3", "2", "1"]);
    const [full, faint] = [await runColor(page, "job"), await runColor(page, "job (attempt 1)")];
    assert.notEqual(full, faint);
    assert.deepEqual((await chart.pixels({ y: [0.8, 1] })).colors, [full]);
    assert.deepEqual((await chart.pixels({ y: [0, 0.2] })).colors, [faint]);

    await runRow(page, "job").click();
    await becomes(() => listed(page), ["job false", "job (attempt 2) false", "job (attempt 1) false"]);
    await runRow(page, "job (attempt 1)").click();
    await becomes(() => chart.legend(), ["1"]);
    await page.getByLabel("Show all runs").click();
    await page.getByLabel("2 earlier attempts").uncheck();
    await becomes(() => listed(page), ["job true"]);
    await becomes(() => chart.legend(), ["3"]);
  });

  test("appear in an open page when the script is run again", async (bench) => {
    writeAttempts(bench, "job", [1]);
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    bench.run("job", EPOCH + 500).append(curve("loss", { to: 3, start: EPOCH + 500 }, () => 7));
    await becomes(() => chart.legend(), ["7", "1"]);
    await page.getByRole("navigation").getByRole("button", { name: "Health" }).click();
    await page.getByRole("link", { name: /run from the beginning 2 times/ }).click();
    await becomes(() => addressOf(page).getAll("only"), ["job (attempt 1)", "job"]);
  });

  test("stay under their run in the table, each with its own settings and results", async (bench) => {
    writeAttempts(bench, "a", [0.1, 0.2, 0.3]);
    bench.run("b").append(
      hparams({ lr: 0.5 }),
      curve("loss", { to: 100 }, () => 1.5),
    );
    const page = await bench.open("table=1");
    const rows = page.getByRole("table", { name: "Runs" }).getByRole("rowgroup").getByRole("row");
    await becomes(
      () => rows.evaluateAll((all) => all.map((row) => [0, 1, 6].map((column) => row.children[column]?.textContent))),
      [
        ["b", "1.5", "0.5"],
        ["a", "3", "0.3"],
        ["attempt 1", "1", "0.1"],
        ["attempt 2", "2", "0.2"],
      ],
    );
  });

  test("count in a group only where their hyperparameters differ", async (bench) => {
    writeAttempts(bench, "a", [0.1, 0.2, 0.2]);
    const chart = await chartOf(await bench.open("group.by=lr"), "loss");
    await becomes(() => chart.card.locator(".rb-legend li").allTextContents(), ["lr=0.11", "lr=0.23"]);
  });
});

suite("steps that repeat", (test) => {
  test("other ranks' values are a spread about the line, and a NaN among them is marked", async (bench) => {
    bench.run("job").append(curve("loss", { to: 101 }, (step) => (step === 50 ? Number.NaN : 3)));
    bench.run("job", EPOCH + 0.5).append(curve("loss", { to: 101, start: EPOCH + 0.5 }, () => 1));
    const chart = await chartOf(await bench.open(), "loss");
    await becomes(() => chart.markers(), ["NaN at 50"]);
    assert.ok(await chart.isInked({ x: near(0.25), y: near(0.5) }));
    await chart.hover(0.25, 0.05);
    await becomes(async () => (await chart.tooltip())[0]?.slice(1, 4), ["1", "1 to 3", "25"]);
  });

  test("a tag without steps goes by the order of writing and says so, unless steps are asked for", async (bench) => {
    bench.run("a").append(...[5, 1, 9].map((value) => scalar("loss", 0, value)));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    const inked = () => Promise.all([0.04, 0.5].map((y) => chart.isInked({ x: near(0.5), y: near(y) })));
    await becomes(inked, [true, false]);
    assert.deepEqual(await chart.markers(), []);
    await chart.press("Steps repeat: in logged order");
    await becomes(inked, [true, true]);
    await page.reload();
    await chart.press("Use logged order");
    await becomes(inked, [true, false]);
  });
});

suite("several entries at one step", (test) => {
  test("each text can be reached, found and linked to", async (bench) => {
    const words = ["alpha", "beta", "gamma", "delta"];
    bench.run("a").append(...words.map((word) => strings({ plugin: "text", tag: "note" }, 0, [], [word])));
    const page = await bench.open("tab=text");
    const card = region(page, "note in a").last();
    const shown = async () =>
      [await card.locator(".text-content").innerText(), await card.locator(".rb-entries span").innerText()].map(
        (text) => text.trim(),
      );
    await becomes(shown, ["delta", "4 of 4 at this step"]);
    await button(card, "Previous entry").click();
    await button(card, "Previous entry").click();
    await becomes(shown, ["beta", "2 of 4 at this step"]);
    await becomes(() => addressOf(page).get("entry"), "0:1:note in a");
    await page.reload();
    await becomes(shown, ["beta", "2 of 4 at this step"]);

    await page.getByLabel("Search the text").fill("alpha");
    await page
      .getByRole("complementary", { name: "Matches" })
      .getByRole("button", { name: /1 of 4/ })
      .click();
    await becomes(shown, ["alpha", "1 of 4 at this step"]);
  });

  test("so can each picture, histogram and PR curve", async (bench) => {
    for (const size of [2, 3]) {
      bench
        .run("a")
        .append(
          strings({ plugin: "images", tag: "x" }, 0, [3], ["1", "1", bitmap(size, size, [9, 9, 9])]),
          numbers({ plugin: "histograms", tag: "x" }, 0, [1, 3], [0, 1, size]),
          numbers({ plugin: "pr_curves", tag: "x" }, 0, [6, 1], [size * 11, 0, 0, 0, 1, 1]),
        );
    }
    const page = await bench.open("tab=images");
    const width = () =>
      region(page, "x in a")
        .locator("img")
        .evaluate((image: HTMLImageElement) => image.naturalWidth);
    await becomes(width, 3);
    await button(page, "Previous entry").click();
    await becomes(width, 2);
    for (const [tab, first, second] of [
      ["histograms", /^2 values/, /^3 values/],
      ["pr_curves", "22", "33"],
    ] as const) {
      await page.goto(page.url().replace(/#.*/, `#tab=${tab}`));
      await page.getByRole("main").getByText(second).waitFor();
      await button(page, "Previous entry").click();
      await page.getByRole("main").getByText(first).waitFor();
    }
  });

  test("every graph of a run can be chosen", async (bench) => {
    const graphOf = (name: string) => graphDef(field(1, field(1, name), field(2, "Placeholder")));
    bench.run("a").append(graphOf("encoder"), graphOf("decoder"));
    const page = await bench.open("tab=graphs");
    await page.getByText("decoder", { exact: true }).first().waitFor();
    await page.getByRole("combobox", { name: /^Graph/ }).selectOption({ index: 0 });
    await page.getByText("encoder", { exact: true }).first().waitFor();
  });
});
