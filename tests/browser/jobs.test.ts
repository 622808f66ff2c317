import assert from "node:assert/strict";
import { cpSync, mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { type Bench, becomes, suite } from "./support/suite";

function put(bench: Bench, name: string, text: string): void {
  const path = join(bench.logdir, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, 1.7e9, 1.7e9);
}

const listed = (page: Page, selector = "") =>
  page.locator(`.run${selector}`).evaluateAll((rows) => rows.map((row) => row.getAttribute("aria-label")));

suite("jobs", (test) => {
  test("Keras' two folders are one row, and its two losses share a chart", async (bench) => {
    cpSync("tests/fixtures/logs/keras_fit", bench.logdir, { recursive: true });
    const page = await bench.open("scalars.tags=validation/epoch_loss");
    await becomes(() => listed(page), ["sequential"]);
    const card = page.locator('.rb-card[aria-label="epoch_loss"]');
    await card.getByTitle("validation/epoch_loss").waitFor();
    assert.equal(await page.locator(".rb-card").count(), 1);
  });

  test("an address that names a part of a job shows the job", async (bench) => {
    cpSync("tests/fixtures/logs/keras_fit", bench.logdir, { recursive: true });
    put(bench, "other/metrics.csv", "step,loss\n1,2\n");
    const page = await bench.open("only=sequential/validation");
    await becomes(() => listed(page, '[aria-selected="true"]'), ["sequential"]);

    await page.evaluate(() => {
      location.hash = "hide=sequential/train&hide=sequential/validation";
    });
    await becomes(() => listed(page, '[aria-selected="true"]'), ["other"]);
    await page.getByRole("treeitem", { name: "sequential" }).click({ position: { x: 10, y: 10 } });
    await becomes(() => listed(page, '[aria-selected="true"]'), ["other", "sequential"]);
  });

  test("logs without times have no time axis", async (bench) => {
    put(bench, "csv/metrics.csv", "step,loss\n1,2\n2,1\n");
    const page = await bench.open("scalars.x=wall");
    await page.getByText("These logs have no times").waitFor();
    assert.equal(await page.getByRole("radio", { name: "Wall" }).count(), 0);

    put(bench, "timed/metrics.jsonl", '{"step": 1, "timestamp": 1700000000, "loss": 3}\n');
    await page.getByText("1 line left out, whose logs have no times").waitFor();
    assert.equal(await page.getByRole("radio", { name: "Wall" }).count(), 1);
  });

  test("the table has each job's status and settings, and a file that is not read is named", async (bench) => {
    put(bench, "dead/trainer_log.jsonl", '{"current_steps": 1, "total_steps": 9, "loss": 5}\n');
    put(bench, "dead/config.json", '{"lr": 0.125, "hub_token": "hush"}');
    put(bench, "quiet/metrics.csv", "step,loss\n1,2\n");
    put(bench, "unread/metrics.csv", "tick,loss\n1,2\n");
    const page = await bench.open("table=1");
    const table = page.getByRole("region", { name: "Run table" });
    await becomes(() => table.locator(".hparams-status").allTextContents(), ["silent", "died"]);
    assert.match(await table.innerText(), /0\.125/);
    assert.doesNotMatch(await table.innerText(), /hush/);
    await page.getByText("it has no column of steps").waitFor();
  });
});
