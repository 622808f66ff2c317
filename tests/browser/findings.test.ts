// Findings in the page, and what plugins add to each other's parts of it.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { chartOf } from "./support/chart";
import { curve } from "./support/logs";
import { BINARY } from "./support/server";
import { addressOf, becomes, suite } from "./support/suite";
import { writeTrainerSweep } from "./support/sweep-logs";

const firstCells = (page: Page, table: string) =>
  page.getByRole("table", { name: table }).locator(".hparams-run .rb-name").allTextContents();

suite("findings", (test) => {
  test("a job with a serious finding is marked, and wins neither the table nor the leaderboard", async (bench) => {
    writeTrainerSweep(bench.logdir);
    const page = await bench.open("table=1&table.metric=last:train/loss");
    await becomes(() => firstCells(page, "Runs"), ["best", "slow", "overflow", "preempted", "diverged"]);
    const table = page.getByRole("table", { name: "Runs" });
    assert.equal(await table.getByRole("img", { name: /^Serious/ }).count(), 3);
    assert.deepEqual(await table.locator(".health-link").allTextContents(), ["NaN or ∞", "Died", "Divergence"]);

    await page.goto(`${page.url()}&group.by=learning_rate&table.view=groups`);
    await becomes(async () => (await firstCells(page, "Leaderboard"))[0], "learning_rate=0.01");
    assert.equal(
      await page
        .getByRole("table", { name: "Leaderboard" })
        .getByRole("img", { name: /^Serious/ })
        .count(),
      3,
    );
  });

  test("a click anywhere on a finding shows it, whatever the chart's settings, and Back returns", async (bench) => {
    writeTrainerSweep(bench.logdir);
    const settings =
      "scalars.x=wall&scalars.by_order=train/loss&scalars.smoothing=0.99&scalars.zoom.step.train/loss=0,9,0,1";
    const page = await bench.open(`tab=health&hide=diverged&group.by=seed&scalars.tags=eval&${settings}`);
    await page
      .getByRole("row", { name: /^Divergence/ })
      .getByRole("cell")
      .nth(3)
      .click();
    const chart = await chartOf(page, "train/loss");
    await chart.card.getByText("diverged at 200").waitFor();
    assert.deepEqual(addressOf(page).getAll("only"), ["diverged"]);
    assert.equal(addressOf(page).get("scalars.zoom.step.train/loss"), "180,220");
    await page.goBack();
    await page.getByRole("table", { name: "Findings" }).waitFor();
  });

  test("the link of an alert opens its chart, also for a tag that shares another's card", async (bench) => {
    cpSync("tests/fixtures/logs/keras_fit", bench.logdir, { recursive: true });
    const page = await bench.open("at.run=sequential&at.tag=validation%2Fepoch_loss&at.step=1");
    await chartOf(page, "validation/epoch_loss");
    assert.equal(addressOf(page).get("at.run"), null);
  });

  test("the example's finding is listed, and marked on its chart", async (bench) => {
    bench.run("r").append(curve("val/loss", { to: 30 }, (step) => 1 + Math.abs(step - 10) / 10));
    const server = await bench.serve(["--plugin_dir", join(BINARY, "../../examples/overfit")]);
    const page = await bench.newPage();
    await page.goto(`${server.url}#tab=health`);
    await page.getByText("val/loss has risen by over half since its best, at step 10.").click();
    await (await chartOf(page, "val/loss")).card.getByText("overfit at 10").waitFor();
  });

  test("a plugin adds a column, a mark, a card's action and a card, and one that throws costs only itself", async (bench) => {
    bench.run("r").append(curve("loss", { to: 30 }, (step) => 30 - step));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    const serve = (plugin: string, body: string) =>
      page.route(`**/${plugin}/static/run_list.js*`, (route) =>
        route.fulfill({ contentType: "text/javascript", body }),
      );
    await serve(
      "health",
      `import { Card, h } from "runboard";
       export const runColumns = () => [{ title: "Owner", value: (run) => "owner of " + run }];
       export const chartMarks = (run, tag) => [{ step: 7, label: run + " " + tag }];
       export const CardActions = ({ tab, info }) => h("button", {}, "Send " + tab + " " + info.tag);
       const Content = (props) => h(Card, props, "Two GPU hours");
       export const cards = (tab) => (tab === "scalars" ? [{ title: "Cost", Content }] : []);`,
    );
    await serve("scalars", `export function CardActions() { throw new Error("broken"); }`);
    await page.goto(`${server.url}#table=1`);
    await page.getByRole("cell", { name: "owner of r" }).waitFor();
    const { card } = await chartOf(page, "loss");
    await card.getByText("r loss", { exact: true }).waitFor();
    await card.getByRole("button", { name: "Send scalars loss" }).waitFor();
    await card.getByRole("img", { name: "The plugin scalars failed: broken" }).waitFor();
    await page.getByRole("region", { name: "Cost" }).getByText("Two GPU hours").waitFor();
  });
});
