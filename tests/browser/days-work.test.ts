// The questions that people open a dashboard for, asked of one sweep.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { cardTags, chartOf, near, runColor, runRow } from "./support/chart";
import { download, savedFigure } from "./support/download";
import { scalar } from "./support/logs";
import { huesOf, isInked } from "./support/pictures";
import { type Bench, becomes, eventually, suite } from "./support/suite";
import { hparams, writeSweep } from "./support/sweep";

const button = (within: Page | Locator, name: string | RegExp) => within.getByRole("button", { name, exact: true });
const table = (page: Page, name: string) => page.getByRole("table", { name, exact: true });
const rowsOf = (of: Locator) =>
  of
    .locator("[role=rowgroup] [role=row]")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
const namesIn = async (of: Locator) => (await rowsOf(of)).map(([name]) => name);

/** Opens the page's address in a browser profile of its own, and waits until both show the same. */
async function assertShared(bench: Bench, page: Page, view: (of: Page) => Promise<unknown>): Promise<void> {
  const other = await bench.newPage();
  await eventually(async () => {
    if (other.url() !== page.url()) await other.goto("about:blank").then(() => other.goto(page.url()));
    assert.deepEqual(await view(other), await view(page));
  });
  await other.close();
}

suite("a day's work", (test) => {
  test("every task is a few clicks, and the address brings back the result", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const loss = await chartOf(page, "train/loss");
    assert.equal((await cardTags(page))[0], "train/loss");

    // What went wrong, and where.
    await button(page, "Health").click();
    await becomes(
      async () => (await rowsOf(table(page, "Findings"))).map((cells) => cells.slice(0, 4).join("|")),
      ["NaN or ∞|sgd_s2|train/loss|737", "Spike|adam_s1|train/loss|613", "Restart|lion_s0|train/loss|500"],
    );
    await page.getByRole("link", { name: /jumped from about .* to 9/ }).click();
    await button(page, "Step 613").waitFor();
    await becomes(() => loss.isInked({ x: near(0.5), y: near(0.9) }), true);
    await runRow(page, "sgd_s2").getByText("NaN").click();
    await becomes(() => loss.markers(), ["NaN from 737"]);
    await runRow(page, "lion_s0")
      .getByTitle(/^It was resumed/)
      .click();
    await becomes(() => loss.markers(), ["restart at 500"]);
    await page.evaluate(() => location.assign("#tab=images"));

    // The image of one step.
    await page.getByRole("textbox", { name: "Step", exact: true }).fill("350");
    await page.keyboard.press("Enter");
    await becomes(() => huesOf(page.locator(".images-grid img").first()), ["red"]);
    await button(page, "Scalars").click();
    await button(page, "Step 350").click();

    // The best run is not the best configuration.
    await button(page, "Run table").click();
    await becomes(async () => (await namesIn(table(page, "Runs")))[0], "lion_s0");
    await button(page, "Group runs").click();
    await button(page, "All but seed").click();
    await page.getByRole("dialog", { name: "Group runs" }).waitFor({ state: "hidden" });
    await button(page, "Group runs").click();
    await button(page, "Leaderboard").click();
    const board = async (of: Page) => (await rowsOf(table(of, "Leaderboard"))).map((cells) => cells.slice(0, 5));
    await becomes(
      () => board(page),
      [
        ["optimizer=adam", "3", "1.2", "± 0.1", "3"],
        ["optimizer=lion", "3", "1.5", "± 0.5", "3"],
        ["optimizer=sgd", "3", "2.1", "± 0.141", "2"],
      ],
    );
    await page
      .getByRole("img", { name: /not finite: sgd_s2/ })
      .first()
      .waitFor();
    await page.getByLabel("How many to select").fill("2");
    await button(page, "Select top").click();

    // Train beside validation, against tokens, as a mean with a band.
    await button(page, "New chart").click();
    for (const tag of ["train/loss", "val/loss"]) await page.getByRole("checkbox", { name: tag }).check();
    await page.getByRole("dialog").getByLabel("X axis").selectOption("tokens");
    await page.getByLabel("Title").fill("Losses <by> tokens");
    await button(page, "Add chart").click();
    const made = await chartOf(page, "Losses <by> tokens");
    await made.press("Pin");
    await made.press("Log");
    await made.press("Full size");
    await page.getByLabel("Band").selectOption("Min to max");
    await made.drawn();
    await made.drag([0.5, 0.5], [0.9, 0.5]);
    await button(made.card, "Reset zoom").waitFor();

    // The data, and a figure.
    await made.press("Save");
    const csv = await download(page, page.getByRole("link", { name: "CSV" }).first());
    const [heading, ...points] = csv.toString().trim().split("\n");
    assert.equal(heading, "line,tag,tokens,value,runs,range_low,range_high");
    assert.deepEqual(
      [...new Set(points.map((row) => row.split(",", 2).join()))],
      ["optimizer=adam,train/loss", "optimizer=lion,train/loss", "optimizer=adam,val/loss", "optimizer=lion,val/loss"],
    );
    const svg = (await download(page, button(page, "SVG"))).toString();
    const texts = await page.evaluate(
      (markup) =>
        [...new DOMParser().parseFromString(markup, "image/svg+xml").querySelectorAll("text")].map(
          (each) => each.textContent,
        ),
      svg,
    );
    for (const wanted of [
      "Losses <by> tokens",
      "tokens",
      "Value",
      "optimizer=lion: val/loss: mean of 3 runs, min to max",
      "3M",
    ])
      assert.ok(texts.includes(wanted), wanted);
    assert.equal(svg.match(/<polygon/g)?.length, 4);
    await made.press("Save");
    assert.equal((await download(page, button(page, "PNG"))).readUInt32BE(16), 3 * 624);

    await button(page, "Saved views").click();
    await page.getByLabel("Name of this view").fill("for the paper");
    await button(page, "Save view").click();
    await page.keyboard.press("Escape");
    const view = async (of: Page) => {
      const chart = await chartOf(of, "Losses <by> tokens");
      return [
        await board(of),
        await chart.legend(),
        await chart.pixels(),
        await of.locator("[aria-pressed=true], [aria-selected=true]").count(),
      ];
    };
    await assertShared(bench, page, view);

    const saved = await view(page);
    await page.evaluate(() => location.assign("#tab=health"));
    await button(page, "Saved views").click();
    await page.getByRole("link", { name: "for the paper" }).click();
    await page.mouse.move(0, 0);
    await becomes(() => view(page), saved);
  });

  test("the run table filters, explains a faulty filter, and keeps a baseline and a colour", async (bench) => {
    writeSweep(bench);
    const page = await bench.open("table=1");
    const runs = table(page, "Runs");
    await button(page, "Keep sgd_s0 in view as the baseline").click();
    await page.getByLabel("Condition").fill("optimizer = adam and val/loss < 1.25");
    await becomes(() => namesIn(runs), ["adam_s0", "adam_s1"]);
    await page.getByLabel("Condition").fill("optimizer = adam and val/loss <");
    await page.getByText('expected a number after "<"').waitFor();
    assert.deepEqual(await namesIn(runs), ["adam_s0", "adam_s1"]);
    assert.equal((await rowsOf(runs))[0]?.[1], "1.1−0.9");

    await button(page, "Columns").click();
    await button(page, "Highest train/loss").click();
    await page.getByLabel("Only hyperparameters that differ").check();
    await page.keyboard.press("Escape");
    await becomes(
      () => runs.getByRole("columnheader").allTextContents(),
      ["Run", "val/loss", "train/loss", "max(train/loss)", "Step", "Status", "Problem", "Started", "Duration", "seed"],
    );
    await button(runs, "max(train/loss)").dblclick();
    await becomes(() => namesIn(runs), ["adam_s1", "adam_s0"]);
    await page.getByLabel("Colour of adam_s1").fill("#123456");
    await button(page, "Select all").click();
    await becomes(async () => (await (await chartOf(page, "val/loss")).legend()).length, 3);
    assert.equal(await runColor(page, "adam_s1"), "rgb(18, 52, 86)");
    await assertShared(bench, page, async (of) => [await rowsOf(table(of, "Runs")), await runColor(of, "adam_s1")]);
  });

  test("a pattern groups runs, and a faulty one changes nothing", async (bench) => {
    writeSweep(bench);
    const page = await bench.open("scalars.tags=val");
    const chart = await chartOf(page, "val/loss");
    await button(page, "Group runs").press("Enter");
    await page.getByRole("dialog", { name: "Group runs" }).locator(":focus").waitFor();
    await page.getByLabel("Pattern on the name").fill("(.*)_s\\d");
    await becomes(() => chart.legend(), ["1.2", "1.5", "2.1"]);
    await becomes(() => chart.markers(), ["sgd_s2 not finite at 750", "restart at 500"]);
    await page.getByLabel("Pattern on the name").fill("(.*_s\\d");
    await page.getByText("the pattern is faulty: missing )").waitFor();
    assert.deepEqual(await chart.legend(), ["1.2", "1.5", "2.1"]);
  });

  test("the leaderboard and the legend give one mean, over the same runs", async (bench) => {
    for (const [run, last, steps] of [
      ["a_1", 1, 10],
      ["a_2", 3, 20],
      ["a_bad", 50, 20],
      ["b_1", 4, 20],
    ] as const) {
      for (let step = 0; step < steps; step++)
        bench.run(run).append(scalar("loss", step, step === steps - 1 ? last : 60 + step));
    }
    const grouped = "group.pattern=(.)_&table=1&table.view=groups&scalars.smoothing=0.9";
    for (const leavingOut of [
      "runs=_\\d&baseline=a_bad",
      "hide=a_bad&baseline=a_bad",
      "hide=a_bad",
      "table.where=loss<9",
    ]) {
      const page = await bench.open(`${grouped}&${leavingOut}`);
      await becomes(
        async () => (await rowsOf(table(page, "Leaderboard"))).map((cells) => cells.slice(0, 3).join()),
        ["a,2,2", "b,1,4"],
      );
      await becomes(async () => (await (await chartOf(page, "loss")).legend()).slice(0, 2), ["2", "4"]);
    }
    const zoomed = await bench.open(`${grouped}&scalars.zoom.step.loss=0,5.5,,`);
    await becomes(async () => (await chartOf(zoomed, "loss")).legend(), ["65", "65"]);
  });
});

suite("the HParams tab", (test) => {
  test("of many settings, those that were swept are plotted and come first", async (bench) => {
    const fixed = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`adam_${index}`, 1]));
    for (const lr of [1, 2, 3, 4])
      bench.run(`a${lr}`).append(hparams({ ...fixed, folder: `a${lr}`, lr }), scalar("loss", 0, lr));
    bench.run("other").append(hparams({ lr: 5 }), scalar("loss", 0, 1));
    const page = await bench.open("tab=hparams");
    await page.getByText("the 10 of 32 hyperparameters that differ most").waitFor();
    await becomes(() => table(page, "Runs").getByRole("columnheader").nth(6).textContent(), "lr");
    const { texts } = await savedFigure(page);
    assert.ok(texts.includes("lr") && !texts.includes("folder"));
  });

  test("a brush narrows the lines, the scatter plots and the table, and mixed types hide no run", async (bench) => {
    for (const [run, lr, loss] of [
      ["a", 0.1, 1],
      ["b", 0.2, 2],
      ["c", "auto", 3],
    ] as const) {
      bench.run(run).append(hparams({ lr, ...(run === "c" && { "<b>": 1 }) }), scalar("loss", 0, loss));
    }
    const page = await bench.open("tab=hparams");
    await becomes(
      () =>
        rowsOf(table(page, "Runs")).then((rows) =>
          rows.map((cells) => [...cells.slice(0, 2), ...cells.slice(6)].join()),
        ),
      ["a,1,0.1,–", "b,2,0.2,–", "c,3,auto,1"],
    );
    const plot = page.locator(".hparams-parallel");
    const hasTopLine = () => isInked(plot, { x: [0.6, 0.8], y: [0, 0.2] });
    await becomes(hasTopLine, true);

    const { width = 0, height = 0 } = (await plot.boundingBox()) ?? {};
    await plot.dragTo(plot, {
      sourcePosition: { x: width - 71, y: height * 0.4 },
      targetPosition: { x: width - 71, y: height - 10 },
    });
    await becomes(() => namesIn(table(page, "Runs")), ["a", "b"]);
    await becomes(hasTopLine, false);
    const { texts, shapes } = await savedFigure(page);
    for (const wanted of ["Hyperparameters", "<b>", "lr", "auto"]) assert.ok(texts.includes(wanted), wanted);
    assert.equal(shapes.filter(({ kind, stroke }) => kind === "polyline" && stroke?.startsWith("rgb")).length, 2);
    await page.getByLabel("Scatter plots").check();
    const scatter = await chartOf(page, "loss by lr");
    assert.deepEqual(
      (await scatter.pixels()).colors.sort(),
      [await runColor(page, "a"), await runColor(page, "b")].sort(),
    );
  });

  test("a brush keeps its values when the filter changes the axis, also one that 1.0 saved", async (bench) => {
    for (const lr of [1, 2, 3, 4, 5]) bench.run(`r${lr}`).append(hparams({ lr }), scalar("loss", 0, lr));
    const page = await bench.open("tab=hparams&hparams.brush=0.000,0.300,lr");
    await becomes(() => namesIn(table(page, "Runs")), ["r1", "r2"]);
    const filter = page.getByRole("searchbox", { name: /runs/i }).first();
    await filter.fill("r[2-5]");
    await becomes(() => namesIn(table(page, "Runs")), ["r2"]);
    await filter.fill("r5");
    await becomes(() => namesIn(table(page, "Runs")), []);
  });
});
