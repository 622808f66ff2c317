// Images, audio and text, and the step cursor that they share.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import type { Page } from "playwright-core";
import { numbers, strings } from "./support/logs";
import { bitmap, huesOf, inkOf, isInked, type Rgb, wave } from "./support/pictures";
import { becomes, eventually, suite } from "./support/suite";

const [RED, GREEN, BLUE]: [Rgb, Rgb, Rgb] = [
  [200, 0, 0],
  [0, 200, 0],
  [0, 0, 200],
];

const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const images = (tag: string, step: number, ...files: (Buffer | string)[]) =>
  strings({ plugin: "images", tag }, step, [files.length + 2], ["8", "8", ...files]);
const text = (tag: string, step: number, words: string) => strings({ plugin: "text", tag }, step, [], [words]);

async function typeStep(page: Page, step: string): Promise<void> {
  await page.getByRole("textbox", { name: "Step", exact: true }).fill(step);
  await page.keyboard.press("Enter");
}

suite("the Images tab", (test) => {
  test("one cursor reaches any step in every card, follows new ones, and carries over to other tabs", async (bench) => {
    const a = bench.run("a");
    for (let step = 0; step <= 200; step++) a.append(images("x", step, bitmap(8, 8, step === 137 ? GREEN : RED)));
    bench.run("b").append(images("x", 100, bitmap(8, 8, BLUE)), images("x", 150, bitmap(8, 8, RED)));
    a.append(text("t", 137, "then"), text("t", 200, "now"));
    const page = await bench.open("tab=images");
    const hues = (run: string) => huesOf(card(page, `x in ${run}`).locator("img"));
    await becomes(() => hues("a"), ["red"]);
    a.append(images("x", 201, bitmap(8, 8, BLUE)));
    await becomes(() => hues("a"), ["blue"]);

    await typeStep(page, "137");
    await becomes(async () => [await hues("a"), await hues("b")], [["green"], ["blue"]]);
    await card(page, "x in b").getByText("step 100").waitFor();
    await page.getByRole("button", { name: "Text", exact: true }).click();
    await card(page, "t in a").getByText("then").waitFor();
  });

  test("plays through every step in turn", async (bench) => {
    bench.run("a").append(...[0, 5, 9, 40].map((step) => images("x", step, bitmap(8, 8, RED))));
    const page = await bench.open("tab=images");
    await card(page, "x in a").getByText("step 40").waitFor();
    const fetched = new Set<string | null>();
    page.on(
      "request",
      (request) =>
        request.url().includes("individualImage") && fetched.add(new URL(request.url()).searchParams.get("step")),
    );
    await page.getByRole("button", { name: "Play through the steps" }).click();
    await becomes(() => [...fetched].slice(0, 3), ["0", "5", "9"]);
  });

  test("a batch is a grid, which zooms to real pixels and dims", async (bench) => {
    bench.run("a").append(images("x", 0, ...[RED, GREEN, BLUE, RED].map((color) => bitmap(16, 16, color))));
    const page = await bench.open("tab=images&images.full=x in a");
    const grid = page.locator(".images-grid");
    await becomes(() => huesOf(grid), ["red", "green", "blue"]);
    await page.getByRole("button", { name: "Fit" }).click();
    await becomes(async () => (await inkOf(grid)).green, 16 * 16);
    await page.getByRole("button", { name: "Zoom in" }).click();
    await becomes(async () => (await inkOf(grid)).green, 32 * 32);
    await page.getByRole("slider", { name: "Brightness" }).fill("0.1");
    await becomes(() => huesOf(grid), []);
  });

  test("a bad picture spoils only its own place, and SVG runs no script", async (bench) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8" onload="document.title='ran'"><path fill="#00c" d="M0 0h8v8H0z"/></svg>`;
    const shape = numbers({ plugin: "images", tag: "shape" }, 0, [1], [1]);
    bench.run("a").append(images("cut", 0, "\x47IF89a"), images("html", 0, "<script>"), images("svg", 0, svg), shape);
    const page = await bench.open("tab=images");
    await card(page, "cut in a").getByText("cannot be decoded as image/gif").waitFor();
    await card(page, "html in a").getByText("is not PNG").waitFor();
    await card(page, "shape in a").getByText("has numbers of shape [1]").waitFor();
    const picture = card(page, "svg in a").locator("img");
    await becomes(() => huesOf(picture), ["blue"]);
    await page.goto(await picture.evaluate((image: HTMLImageElement) => image.src));
    assert.notEqual(await page.title(), "ran");
    bench.errors.length = 0;
  });

  test("a picture whose request fails is not called damaged, and comes at the next try", async (bench) => {
    bench.run("a").append(images("x", 0, bitmap(8, 8, RED)));
    const page = await bench.open("tab=text");
    await page.route(/individualImage/, (route) => route.fulfill({ status: 503, json: { error: "the disk is away" } }));
    await page.getByRole("button", { name: "Images", exact: true }).click();
    await page.getByText("the disk is away").waitFor();
    await page.unroute(/individualImage/);
    await card(page, "x in a")
      .getByRole("button", { name: /again|retry/i })
      .click();
    await becomes(() => huesOf(card(page, "x in a").locator("img")), ["red"]);
    bench.errors.length = 0;
  });

  test("a video that PyTorch logged moves", async (bench) => {
    cpSync("tests/fixtures/logs/torch_media", bench.logdir, { recursive: true });
    const clip = card(await bench.open("tab=images&images.tags=clip"), "clip in run").locator("img");
    const frames = new Set<string>();
    await becomes(() => clip.evaluate((image: HTMLImageElement) => image.complete && image.width > 100), true);
    await eventually(async () => assert.ok(frames.add((await clip.screenshot()).toString("base64")).size > 1));
  });
});

suite("the Audio tab", (test) => {
  test("draws each clip's waveform under its label, plays it, and names one that is damaged", async (bench) => {
    const loudThenSilent = wave(Array.from({ length: 8000 }, (_, at) => (at < 4000 ? 0.9 * Math.sin(at / 4) : 0)));
    const clips = [loudThenSilent, "a **loud** <b>start</b>", loudThenSilent.subarray(0, 30), ""];
    bench.run("a").append(strings({ plugin: "audio", tag: "x" }, 0, [2, 2], clips));
    const page = await bench.open("tab=audio");
    const waveform = page.getByRole("img", { name: "Waveform of x, clip 1" });
    const isLoud = (x: [number, number]) => isInked(waveform, { x, y: [0.1, 0.4] });
    await becomes(async () => [await isLoud([0.1, 0.45]), await isLoud([0.55, 1])], [true, false]);
    assert.equal(
      await page.locator(".audio-label").innerHTML(),
      "<p>a <strong>loud</strong> &lt;b&gt;start&lt;/b&gt;</p>",
    );
    await page.getByText("The clip cannot be decoded").waitFor();
    await page.getByRole("button", { name: "Play x, clip 1" }).click();
    await page.getByText("1.0s / 1s").waitFor();
  });

  test("a card plays the step that it names", async (bench) => {
    const long = wave(Array.from({ length: 8000 * 60 }, (_, at) => 0.1 * Math.sin(at)));
    const clip = (tag: string, step: number) => strings({ plugin: "audio", tag }, step, [1, 2], [long, ""]);
    const run = bench.run("a").append(clip("x", 1), clip("x", 2), clip("y", 2));
    const page = await bench.open("tab=audio");
    const x = card(page, "x in a");
    const state = async () => [
      await x.locator(".rb-step-label").textContent(),
      await x
        .locator("audio")
        .evaluate((audio: HTMLAudioElement) => `${new URL(audio.src).searchParams.get("step")} ${audio.paused}`),
    ];
    await x.getByRole("button", { name: "Play x, clip 1" }).click();
    await becomes(state, ["step 2", "2 false"]);
    run.append(clip("x", 3), clip("y", 3));
    await card(page, "y in a").getByText("step 3").waitFor();
    assert.deepEqual(await state(), ["step 2", "2 false"]);
    await typeStep(page, "1");
    await becomes(state, ["step 1", "1 true"]);
  });
});

suite("the Text tab", (test) => {
  test("renders Markdown and tables, keeps markup as text, and shows every character when raw", async (bench) => {
    const words = "# Title\n\n| k | v |\n| - | - |\n| lr | <img src=x onerror=alert(1)> |\n\na\u200b\tb  ";
    bench.run("a").append(text("t", 0, words), strings({ plugin: "text", tag: "grid" }, 0, [1, 2], ["*x*", "y"]));
    const page = await bench.open("tab=text");
    await card(page, "t in a").getByRole("heading", { name: "Title" }).waitFor();
    assert.deepEqual(await card(page, "t in a").getByRole("cell").allTextContents(), [
      "lr",
      "<img src=x onerror=alert(1)>",
    ]);
    assert.equal(await card(page, "grid in a").locator("td em").textContent(), "x");

    await page.getByLabel("Raw").check();
    const raw = card(page, "t in a").locator("pre");
    await becomes(() => raw.textContent(), words);
    const signs = await raw
      .locator("[data-sign]")
      .evaluateAll((all) => all.map((each) => each.getAttribute("data-sign")));
    assert.deepEqual(signs.slice(-3), ["U+200B", "→", "··"]);
  });

  test("a search leads to the step that has the words, and differences are from a step or a run", async (bench) => {
    bench.run("a").append(text("t", 1, "the cat sat"), text("t", 2, "the dog sat"), text("t", 3, "the dog ran"));
    bench.run("b").append(text("t", 3, "one dog ran"));
    const page = await bench.open("tab=text&text.mode=diff");
    const changes = () => card(page, "t in a").locator("del, ins").allTextContents();
    await becomes(changes, ["sat", "ran"]);
    await page.getByLabel("From step").fill("1");
    await becomes(changes, ["cat", "dog", "sat", "ran"]);
    await page.getByLabel("From", { exact: true }).selectOption("b");
    await becomes(changes, ["one", "the"]);

    await page.getByLabel("Markdown").check();
    await page.getByLabel("Search the text").fill("CAT");
    await page
      .getByRole("complementary", { name: "Matches" })
      .getByRole("button", { name: /step 1 · a · t/ })
      .click();
    await becomes(() => page.evaluate(() => [...(CSS.highlights.get("text-match") ?? [])].map(String)), ["cat"]);
  });
});
