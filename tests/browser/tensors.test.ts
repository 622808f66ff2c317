// Histograms, distributions, PR curves and custom scalars.

import assert from "node:assert/strict";
import { chartOf, near } from "./support/chart";
import { savedFigure } from "./support/download";
import { curve, field, strings, tensor } from "./support/logs";
import { isInked } from "./support/pictures";
import { becomes, suite } from "./support/suite";

const histogram = (step: number, bins: number[][], tag = "w") => tensor({ plugin: "histograms", tag }, step, bins);

suite("the Histograms tab", (test) => {
  test("ridges and the heat map follow the values over the steps, and a click picks one", async (bench) => {
    const steps = Array.from({ length: 10 }, (_, step) => histogram(step, [[step, step + 1, 7]]));
    bench.run("a").append(...steps, histogram(0, [[1, 2]], "bad"));
    const page = await bench.open("tab=histograms&histograms.view=heat");
    const plot = page.getByRole("img", { name: "Histograms of w" });
    const corners = () =>
      Promise.all(
        [0.05, 0.7].flatMap((top) =>
          [0.05, 0.7].map((left) => isInked(plot, { x: [left, left + 0.2], y: [top, top + 0.2] })),
        ),
      );
    await becomes(corners, [true, false, false, true]);
    const { texts, shapes } = await savedFigure(page);
    for (const wanted of ["w", "Value", "Step", "a"]) assert.ok(texts.includes(wanted), wanted);
    const cells = shapes.filter(({ width, opacity }) => Number(width) > 1 && opacity === "1");
    assert.deepEqual(
      cells.map(({ x }) => Math.round((Number(x) - Number(cells[0]?.x)) / Number(cells[0]?.width))),
      [...steps.keys()],
    );
    await page
      .getByText("a histogram must be numbers of shape [n, 3], but step 0 has numbers of shape [1, 2]")
      .waitFor();

    await plot.click({ position: { x: 30, y: 20 } });
    await page.getByText("Step 0: 7 (100%) in 0 to 1").waitFor();
    await becomes(() => page.getByRole("textbox", { name: "Step", exact: true }).inputValue(), "0");
    await page.getByLabel("Ridges").check();
    await becomes(async () => (await corners()).slice(0, 2), [true, false]);
  });

  test("a bin's height is its density between its stored edges", async (bench) => {
    bench.run("a").append(
      histogram(0, [
        [0, 1, 10],
        [1, 5, 10],
      ]),
    );
    const plot = (await bench.open("tab=histograms")).getByRole("img", { name: "Histograms of w" });
    const at = (x: number, y: number) => isInked(plot, { x: [x, x + 0.05], y: [y, y + 0.05] });
    await becomes(async () => [await at(0.05, 0.1), await at(0.5, 0.65), await at(0.5, 0.8)], [true, false, true]);
  });
});

suite("the Distributions tab", (test) => {
  test("overlays each run's bands", async (bench) => {
    bench.run("low").append(histogram(0, [[0, 2, 5]]), histogram(10, [[0, 2, 5]]));
    bench.run("high").append(histogram(0, [[8, 10, 5]]), histogram(10, [[8, 10, 5]]));
    const chart = await chartOf(await bench.open("tab=distributions"), "w");
    await becomes(() => chart.legend(), ["9", "1"]);
    await becomes(() => Promise.all([0.06, 0.5, 0.94].map((y) => chart.isInked({ y: near(y) }))), [true, false, true]);
    await chart.hover(0.99, 0.1);
    await becomes(async () => (await chart.tooltip())[0], ["low", "0", "0.3174", "1", "1.683", "2", "10"]);
  });
});

suite("the PR curves tab", (test) => {
  test("draws precision by recall, with the area and the counts at the threshold", async (bench) => {
    const rows = [
      [4, 2, 0],
      [4, 0, 0],
      [0, 4, 4],
      [0, 2, 4],
      [0.5, 1, 0],
      [1, 0.5, 0],
    ];
    bench.run("a").append(tensor({ plugin: "pr_curves", tag: "cat" }, 3, rows));
    const page = await bench.open("tab=pr_curves");
    const chart = await chartOf(page, "cat");
    await becomes(
      () => Promise.all([0.735, 0.3].map((y) => chart.isInked({ x: near(0.735), y: near(y) }))),
      [true, false],
    );
    const counts = async () => (await page.locator(".pr-counts td").allTextContents()).slice(1);
    assert.deepEqual(await counts(), ["3", "0.750", "1.000", "0.500", "2", "0", "4", "2"]);
    await page.getByRole("slider", { name: "Threshold" }).fill("1");
    await becomes(counts, ["3", "0.750", "–", "0.000", "0", "0", "4", "4"]);

    // The toolbar names the logged threshold whose figures are shown, and a small card has precision and recall.
    await page.getByRole("slider", { name: "Threshold" }).fill("0.6");
    await page.locator(".rb-toolbar").getByText("0.500").waitFor();
    await page.setViewportSize({ width: 700, height: 700 });
    await becomes(counts, ["3", "0.750", "1.000", "0.500"]);
  });
});

suite("the Custom scalars tab", (test) => {
  test("draws the layout's lines and margins", async (bench) => {
    const lines = field(2, field(1, "both"), field(2, field(1, "edge/.*")));
    const margin = field(
      2,
      field(1, "band"),
      field(3, field(1, field(1, "mid"), field(2, "edge/low"), field(3, "edge/high"))),
    );
    const layout = strings(
      { plugin: "custom_scalars", tag: "custom_scalars__config__" },
      0,
      [],
      [field(2, field(1, "Mine"), lines, margin)],
    );
    const flat = (tag: string, value: number) => curve(tag, { to: 11 }, () => value);
    bench.run("a").append(layout, flat("mid", 5), flat("edge/low", 0), flat("edge/high", 10));
    const page = await bench.open("tab=custom_scalars");
    const [both, band] = [await chartOf(page, "Mine/both"), await chartOf(page, "Mine/band")];
    await becomes(() => both.legend(), ["10", "0"]);
    assert.deepEqual([await both.isInked({ y: near(0.75) }), await band.isInked({ y: near(0.75) })], [false, true]);
  });
});
