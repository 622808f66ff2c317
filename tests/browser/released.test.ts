// Addresses and plugins that were made for runboard 1.0.

import assert from "node:assert/strict";
import { chmodSync, copyFileSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { chartOf } from "./support/chart";
import { curve, EPOCH, strings } from "./support/logs";
import { BINARY } from "./support/server";
import { type Bench, becomes, suite } from "./support/suite";
import { copyTrainerLogs } from "./support/trainers";

const DIARY = { plugin: "notes", tag: "diary" };

async function open(bench: Bench, view: string): Promise<Page> {
  const folder = join(bench.folder, "plugins");
  mkdirSync(folder, { mode: 0o755 });
  copyFileSync(join(BINARY, "../../tests/abi/released/1.0/notes/notes.so"), join(folder, "notes.so"));
  chmodSync(join(folder, "notes.so"), 0o755);
  const [server, page] = [await bench.serve(["--plugin_dir", folder]), await bench.newPage()];
  await page.goto(`${server.url}#tab=notes&notes.view=${view}`);
  return page;
}

suite("an address of runboard 1.0", (test) => {
  test("still opens its view, with a run's folder for the job and a tag that is now in a family", async (bench) => {
    copyTrainerLogs(bench);
    const [folder] = readdirSync(join(bench.logdir, "lr1e-3/runs"));
    const file = bench.run("layers");
    for (const layer of [0, 1, 2, 3]) file.append(curve(`norm/${layer}`, { to: 9 }, (step) => step * layer));
    const page = await bench.open(
      `only=lr1e-3/runs/${folder}&scalars.full=eval/loss&scalars.log=eval/loss&scalars.zoom.step.eval/loss=50,150`,
    );
    const chart = await chartOf(page, "eval/loss");
    await becomes(() => chart.card.locator(".rb-legend bdi").allTextContents(), ["lr1e-3"]);
    assert.deepEqual(await chart.card.locator("header [aria-pressed=true]").allTextContents(), ["Reset zoom", "Log"]);
    await page.evaluate(() => location.assign("#scalars.full=norm/2"));
    assert.deepEqual(await (await chartOf(page, "norm/2")).legend(), ["16"]);
  });
});

suite("a plugin of runboard 1.0", (test) => {
  test("shows a table of the selected runs, whose latest attempts it reads", async (bench) => {
    bench.run("a").append(curve("loss", { to: 9 }, (step) => step));
    bench.run("a", EPOCH + 100).append(curve("loss", { to: 4, start: EPOCH + 100 }, (step) => step));
    const page = await open(bench, "rows");
    const cells = () => page.getByRole("table", { name: "Rows" }).getByRole("cell").allTextContents();
    await becomes(cells, ["a", "3"]);
    await page.getByLabel("Doubled").check();
    await becomes(cells, ["a", "6"]);
    for (const text of ["1 selected run", "Notes' tool", "Notes' panel", "of a"]) {
      assert.equal(await page.getByText(text, { exact: true }).count(), 1, text);
    }
    await page.getByRole("application", { name: "Rise" }).waitFor();
  });

  test("shows its own type of summary at the step cursor", async (bench) => {
    bench.run("a").append(strings(DIARY, 1, [1], ["first"]), strings(DIARY, 2, [1], ["second"]));
    const page = await open(bench, "notes");
    await page.getByText("Noted: second").waitFor();
    await page.getByRole("button", { name: "Previous step" }).click();
    await page.getByText("Noted: first").waitFor();
  });

  test("shows the kit's charts of scalars", async (bench) => {
    bench.run("a").append(curve("loss", { to: 5 }, (step) => step / 2));
    const page = await open(bench, "charts");
    await chartOf(page, "loss");
    await becomes(() => page.getByRole("list", { name: "Last values" }).textContent(), "a2");
  });
});
