// Families of tags, tables of samples, and histograms with a needle.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ChartView, cardTags, chartOf, near } from "./support/chart";
import { download, savedFigure } from "./support/download";
import { curve, strings, tensor } from "./support/logs";
import { addressOf, becomes, eventually, suite } from "./support/suite";
import { button, region } from "./support/trainers";

const layers = (count: number) =>
  Buffer.concat(
    Array.from({ length: count }, (_, layer) =>
      curve(`norm/layer_${layer}`, { to: 20 }, (step) => (layer === count / 2 && step === 10 ? 500 : 1)),
    ),
  );

suite("a family of tags", (test) => {
  test("is one card, and its members can still be found, pinned and expanded", async (bench) => {
    bench.run("a").append(layers(8));
    const page = await bench.open();
    const chart = await chartOf(page, "norm/layer_*");
    assert.ok(await chart.isInked({ x: near(10 / 19), y: [0.9, 1] }));
    await chart.press("8 tags");
    await chartOf(page, "norm/layer_0");
    await page.evaluate(() => location.assign("#scalars.tags=layer_3&scalars.pin=norm/layer_5"));
    await becomes(
      async () => (await cardTags(page)).filter((tag) => tag.startsWith("norm")),
      ["norm/layer_5", "norm/layer_3"],
    );
  });

  test("is one chart in a report, and so are Keras' training and validation loss", async (bench) => {
    bench.run("a").append(layers(40));
    bench.run("keras/train").append(curve("epoch_loss", { to: 5 }, () => 1));
    bench.run("keras/validation").append(curve("epoch_loss", { to: 5 }, () => 2));
    const page = await bench.open();
    await button(page, "Report").click();
    const file = join(bench.folder, "report.html");
    writeFileSync(file, await download(page, button(page, "Save report")));
    const report = await bench.newPage({ offline: true });
    await report.goto(pathToFileURL(file).href);
    await report.getByRole("img", { name: "Heat map of norm/layer_*" }).waitFor();
    assert.equal(await report.locator(".rb-card").count(), 2);
    assert.equal((await new ChartView(report, "epoch_loss").legend()).length, 2);
  });

  test("of 5,000 is a heat map in which one value still shows, and leads to its tag", async (bench) => {
    bench.run("a").append(layers(5000));
    const page = await bench.open("scalars.full=norm/layer_*");
    const map = page.getByRole("img", { name: "Heat map of norm/layer_*" });
    const place = await page.waitForFunction(() => {
      const canvas = document.querySelector<HTMLCanvasElement>(".rb-canvas canvas");
      const { data = [] } = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) ?? {};
      const index = data.findIndex((red, at) => at % 4 === 0 && red === 246 && data[at + 1] === 178) / 4;
      return canvas && index > 0 && { x: (index % canvas.width) + 3, y: Math.floor(index / canvas.width) + 1.5 };
    });
    const position = (await place.jsonValue()) || undefined;
    await map.hover({ position });
    await page.getByText("norm/layer_2500: 500 at step 10").waitFor();
    await map.click({ position });
    await chartOf(page, "norm/layer_2500");
  });
});

suite("samples", (test) => {
  test("of two formats stand side by side by their prompts, and are searched and sorted", async (bench) => {
    const markdown = (answer: string) =>
      `| prompt | completion | reward |\n|-|-|-|\n| sky | ${answer} | 10 |\n| grass | green | 9 |`;
    const text = { plugin: "text", tag: "rollouts" };
    bench.run("a").append(strings(text, 1, [], [markdown("red")]), strings(text, 2, [], [markdown("blue")]));
    mkdirSync(join(bench.logdir, "b"));
    const rows = [
      { step: 1, prompt: "grass", completion: "<b>tall</b>", reward: 1 },
      { step: 1, prompt: "sky", completion: "high", reward: 2 },
    ];
    writeFileSync(join(bench.logdir, "b/rollouts.jsonl"), rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    const page = await bench.open();
    await button(page, "Samples").click();
    const shown = () =>
      page
        .locator(".samples-frame tbody tr")
        .evaluateAll((all) => all.map((row) => [...row.children].map((cell) => cell.textContent).join()));
    await becomes(shown, ["sky,blue,10,high,2", "grass,green,9,<b>tall</b>,1"]);
    await button(page, "Previous step").click();
    await button(page, "reward in a").click();
    await becomes(shown, ["grass,green,9,<b>tall</b>,1", "sky,red,10,high,2"]);
    await page.getByLabel("One list").check();
    await page.getByLabel("Search the table").fill("HIGH");
    await becomes(shown, ["b,sky,high,2"]);
  });

  test("the step cursor skips the steps of hidden tags", async (bench) => {
    const entry = (tag: string, step: number) => strings({ plugin: "text", tag }, step, [], [`${tag} ${step}`]);
    bench.run("a").append(entry("rare", 10), entry("often", 20), entry("rare", 30), entry("often", 40));
    const page = await bench.open("tab=text&text.tags=rare");
    await page.getByText("rare 30").waitFor();
    await button(page, "Previous step").click();
    await eventually(() => assert.equal(addressOf(page).get("step"), "10"));
  });
});

suite("a histogram with a needle", (test) => {
  test("shows its tail on a logarithmic count, and zooms", async (bench) => {
    bench.run("a").append(
      tensor({ plugin: "histograms", tag: "relu" }, 1, [
        [0, 0.1, 1e6],
        [0.1, 5, 500],
        [5, 10, 5],
      ]),
    );
    const page = await bench.open("tab=histograms");
    const levels = async () => {
      const { shapes } = await savedFigure(page);
      const tops = (shapes.find(({ kind }) => kind === "polyline")?.points ?? "")
        .split(" ")
        .map((point) => Math.round(Number(point.split(",")[1]) / 10));
      return new Set(tops).size;
    };
    const linear = await levels();
    await page.getByLabel("Log count").check();
    assert.ok((await levels()) > linear);
    const card = region(page, "relu in a");
    const canvas = card.getByRole("img");
    await canvas.dragTo(canvas, { sourcePosition: { x: 30, y: 50 }, targetPosition: { x: 200, y: 50 } });
    await button(card, "Reset zoom").waitFor();
    await eventually(() => assert.match(addressOf(page).get("histograms.zoom.relu") ?? "", /^0\.\d+,[1-4]\.\d+$/));
  });
});
