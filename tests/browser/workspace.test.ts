// What people add: names, notes, marks, views, formulas and reports.

import assert from "node:assert/strict";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ChartView, chartOf, runRow } from "./support/chart";
import { download } from "./support/download";
import { Server } from "./support/server";
import { addressOf, becomes, eventually, suite } from "./support/suite";
import { button, copyTrainerLogs, region } from "./support/trainers";

suite("the workspace", (test) => {
  test("shows one browser's names, tags, notes, marks and archiving in another", async (bench) => {
    copyTrainerLogs(bench);
    const [one, other] = [await bench.open("job=lr1e-2"), await bench.newPage()];
    await other.goto(`${new URL(one.url()).origin}#table=1&runs=lr|keep`);
    const chart = await chartOf(other, "train/loss");
    await one.getByLabel("Name", { exact: true }).fill("<i>winner</i>");
    await one.getByLabel("Tags", { exact: true }).fill("paper, v2");
    await one.getByLabel("Note", { exact: true }).fill("worth a rerun");
    await one.getByLabel("Step to mark").fill("120");
    await one.getByLabel("Text of the mark").fill("new data");
    await button(one, "Mark").click();
    await runRow(other, "lr1e-2").getByText("<i>winner</i>").waitFor();
    await chart.card.getByText("<i>winner</i>").waitFor();
    await other.getByRole("cell", { name: "worth a rerun" }).waitFor();
    await becomes(() => chart.markers(), ["new data"]);
    await other.getByLabel("Filter runs").fill("paper");
    await becomes(() => other.getByRole("treeitem").count(), 1);
    await one.getByLabel("Archived", { exact: true }).click();
    await becomes(() => other.getByRole("treeitem").count(), 0);
    await other.getByLabel("1 archived job").check();
    await runRow(other, "lr1e-2").waitFor();
  });

  test("keeps a note that is typed just before the page is left", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open("job=lr1e-2");
    await page.getByLabel("Note", { exact: true }).pressSequentially("last words");
    await page.reload();
    await becomes(() => page.getByLabel("Note", { exact: true }).inputValue(), "last words");
  });

  test("opens the views of release 1.0, and those of logs that have moved", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open("runs=lr");
    await page.evaluate(() => localStorage.setItem("runboard.views", '[["old","#scalars.full=eval/loss&view=old"]]'));
    await button(page, "Saved views").click();
    await page.getByLabel("Name of this view").fill("rates");
    await button(page, "Save view").click();
    await page.getByRole("link", { name: "rates" }).waitFor();
    await page.getByRole("link", { name: "old", exact: true }).click();
    await button(region(page, "eval/loss"), "Leave full size").waitFor();

    await page.goto("about:blank");
    renameSync(bench.logdir, `${bench.logdir}2`);
    const moved = await Server.start(`${bench.logdir}2`);
    try {
      await page.goto(moved.url);
      await button(page, "Saved views").click();
      await button(page, "Reconnect").click();
      await page.getByRole("link", { name: "rates" }).click();
      await eventually(() => assert.equal(addressOf(page).get("runs"), "lr"));
    } finally {
      await moved.stop();
    }
  });

  test("explains a faulty formula in place, and makes a right one a tag", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open("runs=^lr&baseline=lr1e-2");
    await button(page, "Formula").click();
    const form = page.getByRole("dialog", { name: "Formula" });
    await form.getByLabel("Name").fill("gap");
    await form.getByLabel("Formula").fill("exp({eval/los})");
    await form.getByRole("alert").getByText('did you mean "eval/loss"?').waitFor();
    await form.getByLabel("Formula").fill("{eval/loss} - baseline({eval/lo");
    await button(form, "eval/loss").click();
    await page.keyboard.type(")");
    await page.keyboard.press("Enter");
    const chart = await chartOf(page, "gap");
    await becomes(() => chart.legend(), ["0", "1.006", "1.7125"]);
    await button(page, "Choose the x axis").click();
    await button(page.getByRole("dialog"), "gap").click();
    await region(page, "eval/loss").locator(".rb-x-name").getByText("gap").waitFor();
  });

  test("saves a report that opens with no server", async (bench) => {
    copyTrainerLogs(bench);
    const page = await bench.open("hide=lr3e-4&scalars.tags=loss");
    await chartOf(page, "train/loss");
    await button(page, "Report").click();
    await page.getByLabel("Title of the report").fill("<Night>");
    const file = join(bench.folder, "report.html");
    writeFileSync(file, await download(page, button(page, "Save report")));
    const report = await bench.newPage({ offline: true });
    await report.goto(pathToFileURL(file).href);
    await report.getByRole("heading", { name: "<Night>" }).waitFor();
    assert.equal(await report.getByRole("rowgroup").getByRole("cell").first().textContent(), "lr1e-2");
    await region(report, "Serious findings").getByText("It fell silent at step 130 of 300.").waitFor();
    const chart = new ChartView(report, "eval/loss");
    await becomes(() => chart.isInked({ y: [0.3, 0.7] }), true);
    assert.equal((await chart.legend()).length, 7);
  });
});
