// Choosing runs and tags, and the address that remembers the choice.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { cardTags, chartOf, runColor, runRow, watchChartRequests } from "./support/chart";
import { curve, EPOCH, scalar } from "./support/logs";
import { type Bench, becomes, eventually, suite } from "./support/suite";

/** Three runs, whose every tag ends at 1, 2 and 3. */
function writeSweep(bench: Bench): void {
  for (const [index, name] of ["adam_1", "adam_2", "sgd_1"].entries()) {
    const tags = ["aux/lr", "train/grad", "train/loss"];
    bench.run(name).append(...tags.map((tag) => curve(tag, { to: 101 }, (step) => index + 2 - step / 100)));
  }
}

suite("the scalars dashboard", (test) => {
  test("opens on the loss, with every run drawn in its own colour", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const chart = await chartOf(page, "train/loss");
    await becomes(() => cardTags(page), ["train/loss", "train/grad", "aux/lr"]);
    const colors = await Promise.all(["adam_1", "adam_2", "sgd_1"].map((name) => runColor(page, name)));
    assert.equal(new Set(colors).size, 3);
    await eventually(async () => assert.deepEqual((await chart.pixels()).colors.sort(), colors.sort()));
  });

  test("draws the runs that are ticked and match the filter, and explains a faulty filter", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const chart = await chartOf(page, "train/loss");
    await runRow(page, "adam_1").click();
    await becomes(() => chart.legend(), ["2", "3"]);
    await page.getByLabel("Filter runs").fill("^ADAM");
    await becomes(async () => (await chart.pixels()).colors, [await runColor(page, "adam_2")]);

    await page.getByLabel("Filter runs").fill("^ADAM(");
    await page.getByText("Not a regular expression: Unterminated group").waitFor();
    assert.deepEqual(await chart.legend(), ["2"]);

    await page.getByLabel("Filter runs").fill("");
    await runRow(page, "sgd_1").hover();
    await runRow(page, "sgd_1").getByText("Only").click();
    await becomes(() => chart.legend(), ["3"]);
    await runRow(page, "sgd_1").click({ position: { x: 20, y: 10 } });
    await page.getByText("No run is selected").waitFor();
    await page.getByLabel("Show all runs").click();
    await becomes(() => chart.legend(), ["1", "2", "3"]);
  });

  test("leaves out the tags that no selected run has", async (bench) => {
    bench.run("vision").append(scalar("loss", 0, 1), scalar("top5", 0, 1));
    bench.run("language").append(scalar("loss", 0, 1), scalar("bleu", 0, 1));
    const page = await bench.open();
    await becomes(() => cardTags(page), ["loss", "bleu", "top5"]);
    await runRow(page, "language").click();
    await becomes(() => cardTags(page), ["loss", "top5"]);
  });

  test("filters, collapses and pins tags", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    await (await chartOf(page, "aux/lr")).press("Pin");
    await page.getByLabel("Filter tags").fill("grad|nothing");
    await becomes(() => cardTags(page), ["aux/lr", "train/grad"]);
    await page.getByRole("button", { name: "train 1" }).click();
    await becomes(() => cardTags(page), ["aux/lr"]);
  });

  test("at full size, sorts the runs in a table and downloads every point", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const chart = await chartOf(page, "train/loss");
    await chart.press("Full size");
    await becomes(() => cardTags(page), ["train/loss"]);
    await chart.press("Min");
    await chart.press("Min ↑");
    const best = chart.card.locator(".rb-rows .rb-scalars-row").first();
    await becomes(() => best.locator("> span").allTextContents(), ["sgd_1", "3", "3", "4", "100", "101", "CSVJSON"]);

    const [download] = await Promise.all([page.waitForEvent("download"), best.getByText("CSV").click()]);
    assert.equal((await readFile(await download.path(), "utf8")).trim().split("\n").length, 1 + 101);
    await page.keyboard.press("Escape");
    await becomes(async () => (await cardTags(page)).length, 3);
  });

  test("keeps the whole view in the address", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const chart = await chartOf(page, "train/loss");
    await page.getByLabel("Filter runs").fill("_1");
    await runRow(page, "sgd_1").click();
    await page.getByLabel("Filter tags").fill("loss");
    await page.getByLabel("Smoothing", { exact: true }).fill("7");
    await page.getByLabel("Relative").check();
    await page.getByLabel("Switch to the dark theme").click();
    for (const button of ["Log", "Pin", "Full size"]) await chart.press(button);
    await (await chart.drawn()).drag([0.2, 0.2], [0.7, 0.9]);
    await page.waitForURL(/zoom/);
    await page.mouse.move(0, 0);

    const fresh = await bench.newPage();
    await fresh.goto(page.url());
    const copy = await chartOf(fresh, "train/loss");
    assert.ok(await copy.isInked());
    await becomes(() => chart.pixels(), await copy.pixels());
    assert.equal(await fresh.locator("body").innerText(), await page.locator("body").innerText());
    assert.equal(await fresh.getByLabel("Filter tags").inputValue(), "loss");
    assert.equal(await copy.card.getByLabel("Pin").getAttribute("aria-pressed"), "true");
  });

  test("follows a link while a setting has yet to reach the address", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    await chartOf(page, "train/loss");
    await page.getByLabel("Relative").evaluate((option: HTMLElement) => {
      option.click();
      location.hash = "scalars.tags=lr";
    });
    await becomes(() => page.getByLabel("Filter tags").inputValue(), "lr");
  });

  test("ignores nonsense in the address", async (bench) => {
    writeSweep(bench);
    const page = await bench.open(
      "tab=gone&runs=(&scalars.x=up&scalars.smoothing=x&scalars.full=gone&scalars.zoom.step.train/loss=9,1&%",
    );
    const chart = await chartOf(page, "train/loss");
    await becomes(() => chart.legend(), ["1", "2", "3"]);
  });

  test("works by keyboard alone", async (bench) => {
    writeSweep(bench);
    const page = await bench.open();
    const chart = await chartOf(page, "train/loss");
    const type = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await page.getByRole("button", { name: "Run table" }).waitFor();
    await page.getByLabel("Filter runs").focus();
    await type("Tab", "Tab", "Tab", "Tab", "ArrowDown", "Space");
    await becomes(() => chart.legend(), ["2", "3"]);

    await chart.card.getByLabel("Full size").focus();
    await type("Enter");
    await page.getByLabel("Leave full size").waitFor();
    await chart.drawn();
    await type("Tab", "ArrowLeft", "Shift+ArrowLeft", "ArrowUp");
    await becomes(async () => (await chart.tooltip())[0]?.slice(0, 3), ["sgd_1", "3.2", "80"]);
    await type("+");
    await page.waitForURL(/zoom\.step\.train\/loss=40,90/);
  });

  test("shows names as text, and a description as safe markup", async (bench) => {
    const [run, tag] = ["<img src=x onerror=alert(1)> 100% #1 &é", "<b>a+b</b>?,=&#"];
    const description = "In **kelvin** <script>alert(1)</script>";
    bench.run(run).append(scalar(tag, 0, 42, { displayName: "<i>Heat</i>", description }));
    const page = await bench.open();
    const chart = await chartOf(page, tag);
    assert.deepEqual(await chart.legend(), ["42"]);
    assert.equal(await runRow(page, run).locator(".run-name").textContent(), run);
    assert.equal(await chart.card.getByRole("heading").textContent(), `<i>Heat</i>${tag}`);
    await chart.press("Description");
    assert.equal(await chart.card.locator("strong").textContent(), "kelvin");
    assert.equal(await page.locator(".workspace :is(img, b, i, script)").count(), 0);

    await chart.press("Full size");
    await page.waitForURL(/full/);
    await page.reload();
    await page.getByLabel("Leave full size").waitFor();
  });

  test("with thousands of tags, asks only for the charts in view", async (bench) => {
    // With numbers in them, they would collapse into families.
    const tagOf = (n: number) =>
      String(n)
        .padStart(4, "0")
        .replace(/\d/g, (digit) => "abcdefghij"[Number(digit)] ?? "")
        .replace(/../, "$&/");
    const file = bench.run("a");
    for (const step of [0, 1]) file.append(...Array.from({ length: 10_000 }, (_, n) => scalar(tagOf(n), step, n)));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    const requests = watchChartRequests(page);
    await page.goto(server.url);
    await page.getByText("10,000 tags").waitFor();
    await chartOf(page, "aa/aa");
    await page.locator(".rb-grid").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
    const last = await chartOf(page, "jj/jj");
    assert.deepEqual(await last.legend(), ["9999"]);
    assert.ok((await cardTags(page)).length < 20);
    assert.ok(new Set(requests.map((request) => request.get("tag"))).size < 40);

    const before = await last.card.boundingBox();
    await last.press("Pin");
    await page.waitForURL(/pin/);
    assert.deepEqual(await last.card.boundingBox(), before, "a pin above does not move what is in view");
  });

  test("with thousands of runs, draws them all, lists those in view, and lights one without redrawing", async (bench) => {
    for (let n = 0; n < 2000; n++)
      bench.run(`run${n}`, EPOCH + n).append(curve("loss", { to: 5 }, () => (n === 1999 ? 100 : n % 10)));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    await chart.card.getByRole("button", { name: "2,000 runs, last 0 to 100" }).waitFor();
    await chart.drawn();
    assert.ok(await chart.isInked({ y: [0.9, 1] }));
    assert.ok((await page.getByRole("treeitem").count()) < 100);

    const strokes = await page.evaluateHandle(() => {
      const tally = { count: 0 };
      const { prototype } = CanvasRenderingContext2D;
      prototype.stroke = new Proxy(prototype.stroke, {
        apply: (...call) => {
          tally.count++;
          return Reflect.apply(...call);
        },
      });
      return tally;
    });
    await page.getByRole("tree").press("End");
    await becomes(
      async () => (await chart.pixels({ y: [0.9, 1] }, "highlight")).colors,
      [await runColor(page, "run1999")],
    );
    assert.ok((await strokes.jsonValue()).count < 10);
  });
});
