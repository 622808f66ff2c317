// The Graphs tab and the kit's graph viewer, on graphs that the frameworks wrote.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { graphDef } from "./support/logs";
import { addressOf, type Bench, becomes, eventually, suite } from "./support/suite";

function openFixture(bench: Bench, fixture: string): Promise<Page> {
  cpSync(join("tests/fixtures/logs", fixture), bench.logdir, { recursive: true });
  return bench.open("tab=graphs");
}

const drawn = (page: Page) => page.locator(".rb-graph-stage[aria-busy=false] [data-id]").first().waitFor();
const panel = (page: Page) => page.getByRole("complementary", { name: "Details" });
const node = (page: Page, id: string) => page.locator(`[data-id=${JSON.stringify(id)}]`);
const idsOf = (nodes: Locator) => nodes.evaluateAll((all) => all.map((one) => one.getAttribute("data-id")).sort());

async function openFile(page: Page, text: string): Promise<void> {
  const file = { name: "mine.pbtxt", mimeType: "text/plain", buffer: Buffer.from(text) };
  await page.locator("input[type=file]").setInputFiles(file);
}

async function downloaded(page: Page, format: string): Promise<Buffer> {
  await page.getByRole("button", { name: "Save", exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: `Save as ${format}` }).click(),
  ]);
  assert.ok(download.suggestedFilename().endsWith(`.${format.toLowerCase()}`));
  return readFileSync(await download.path());
}

const CHAIN = `node { name: "a" op: "Placeholder" } node { name: "b" op: "Relu" input: "a" }
  node { name: "c" op: "Tanh" input: "b" } node { name: "d" op: "Exp" input: "a" }`;

suite("graphs", (test) => {
  test("colliding traces are separate groups, each with its edges", async (bench) => {
    const page = await openFixture(bench, "tf2_graphs");
    await page.getByLabel("Tag", { exact: true }).selectOption("foo");
    await drawn(page);
    const groups = await idsOf(page.locator("[data-open=true]"));
    assert.ok(groups.length >= 2, `${groups}`);
    for (const group of groups) assert.ok(await page.locator(`[data-from^=${JSON.stringify(`${group}`)}]`).count());
    assert.equal(await page.getByRole("note").filter({ hasText: /input/ }).count(), 0);
  });

  test("the Keras tag shows the model's layers", async (bench) => {
    const page = await openFixture(bench, "keras_fit");
    await page.getByLabel("Tag", { exact: true }).selectOption("keras");
    await page.getByText("Conceptual graph").waitFor();
    await page
      .locator("[data-id] tspan")
      .getByText(/^Dense/)
      .first()
      .click();
    await panel(page).getByRole("region", { name: "Attributes" }).getByText("keras_class").first().waitFor();
  });

  test("a search leads to a node, and the address brings it back", async (bench) => {
    const page = await openFixture(bench, "torch_graphs");
    await drawn(page);
    await page.getByLabel("Search names and ops").fill("aten::LINEA+r");
    const match = panel(page).getByRole("region", { name: "Matches" }).getByRole("button").last();
    const name = (await match.getAttribute("title")) ?? "";
    await match.click();
    await panel(page).getByRole("heading", { name, exact: true }).waitFor();
    await eventually(() => assert.ok(addressOf(page).get("graphs.node")));
    const id = addressOf(page).get("graphs.node") ?? "";
    await node(page, id).and(page.locator("[data-lit]")).waitFor();

    // The node alone is enough: the groups around it open.
    const other = await bench.newPage();
    await other.goto(`${page.url().split("#")[0]}#${new URLSearchParams({ tab: "graphs", "graphs.node": id })}`);
    await panel(other).getByRole("heading", { name, exact: true }).waitFor();
    await eventually(async () => {
      const [box, stage] = [await node(other, id).boundingBox(), await other.getByRole("application").boundingBox()];
      assert.ok(box && stage && box.y >= stage.y && box.y + box.height <= stage.y + stage.height && box.height > 15);
    });
  });

  test("the address holds which groups are open", async (bench) => {
    const page = await openFixture(bench, "tf1_classic");
    await drawn(page);
    const [id] = await idsOf(page.locator("[data-open=false]"));
    await node(page, `${id}`).dblclick();
    await becomes(() => node(page, `${id}`).getAttribute("data-open"), "true");
    await becomes(() => addressOf(page).getAll("graphs.open").includes(`${id}`), true);
    const shown = await idsOf(page.locator("[data-id]"));
    await page.reload();
    await becomes(() => idsOf(page.locator("[data-id]")), shown);
  });

  test("step stats colour the nodes by time", async (bench) => {
    const page = await openFixture(bench, "tf1_classic");
    await page.getByRole("radio", { name: "Time" }).check();
    await page
      .locator("[data-id] tspan")
      .getByText(/\d (µs|ms)$/)
      .first()
      .waitFor();
  });

  test("both downloads hold the drawing", async (bench) => {
    const page = await openFixture(bench, "tf1_classic");
    await drawn(page);
    const svg = await page.evaluate(
      (text) => {
        const file = new DOMParser().parseFromString(text, "image/svg+xml");
        return [file.querySelector("parsererror"), [...file.querySelectorAll("tspan")].map((one) => one.textContent)];
      },
      `${await downloaded(page, "SVG")}`,
    );
    assert.deepEqual(svg, [null, await page.locator("[data-id] tspan").allTextContents()]);

    const png = await page.evaluate(
      async (base64) => {
        const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context?.drawImage(image, 0, 0);
        const pixels = new Uint32Array(context?.getImageData(0, 0, image.width, image.height).data.buffer ?? []);
        return {
          inked: pixels.filter((pixel) => pixel !== pixels[0]).length / pixels.length,
          colors: new Set(pixels).size,
        };
      },
      (await downloaded(page, "PNG")).toString("base64"),
    );
    assert.ok(png.inked > 0.03 && png.colors > 50, JSON.stringify(png));
  });

  test("the keyboard selects and zooms, and a trace lights what feeds a node", async (bench) => {
    const page = await bench.open("tab=graphs");
    await openFile(page, CHAIN);
    await drawn(page);
    const canvas = page.getByRole("application");
    await canvas.press("ArrowDown");
    await panel(page).getByRole("heading", { name: "a", exact: true }).waitFor();
    await node(page, "c").click();
    await page.getByRole("radio", { name: "Upstream" }).check();
    await becomes(() => idsOf(page.locator("[data-lit]")), ["a", "b", "c"]);

    const minimap = page.getByRole("img", { name: "Minimap" });
    for (let step = 0; step < 5; step++) await canvas.press("+");
    await page.keyboard.press("Shift+ArrowDown");
    await page.keyboard.press("Shift+ArrowDown");
    await minimap.waitFor();
    await canvas.press("f");
    await minimap.waitFor({ state: "detached" });
  });

  test("identical blocks are drawn as one stack, which opens", async (bench) => {
    const page = await bench.open("tab=graphs");
    const block = (index: number) => `
      node { name: "block_${index}/in" op: "MatMul" input: "${index ? `block_${index - 1}/out` : "x"}" }
      node { name: "block_${index}/out" op: "Relu" input: "block_${index}/in" }`;
    await openFile(
      page,
      `node { name: "x" op: "Placeholder" } ${Array.from({ length: 12 }, (_, at) => block(at)).join("")}`,
    );
    const stack = page.locator("[data-id]").filter({ has: page.locator("tspan", { hasText: /× 12$/ }) });
    const wasOpen = (await stack.getAttribute("data-open")) === "true";
    await stack.locator("[data-toggle]").click();
    await becomes(() => node(page, "block_7").count(), wasOpen ? 0 : 1);
  });

  test("a local file draws with markup in names, a dangling input and a cycle", async (bench) => {
    const page = await bench.open("tab=graphs");
    await page.getByText("No graphs yet").waitFor();
    const markup = "<img src=x onerror=f()>&amp;";
    await openFile(
      page,
      `node { name: "${markup}" op: "<b>" input: "gone" input: "loop" }
       node { name: "loop" op: "NextIteration" input: "${markup}" }`,
    );
    await drawn(page);
    const words = await page.locator("[data-id] tspan").allTextContents();
    for (const word of [markup, "<b>", "gone", "missing"]) assert.ok(words.includes(word), `${word} in ${words}`);
    assert.equal(await page.locator("[data-from]").count(), 3);
    await page.getByRole("note").first().waitFor();
    await page.locator("[data-id] tspan").getByText(markup).click();
    await panel(page).getByRole("heading", { name: markup }).waitFor();
    assert.equal(await page.locator("main img, main b").count(), 0);
    assert.match(`${await downloaded(page, "SVG")}`, /&lt;img src=x/);
  });

  test("a call opens to its body, and recursion and a name used twice get a note", async (bench) => {
    const page = await bench.open("tab=graphs");
    await openFile(
      page,
      `node { name: "x" op: "A" } node { name: "x" op: "B" } node { name: "call" op: "f" input: "x" }
       library { function { signature { name: "f" input_arg { name: "a" } } ret { key: "r" value: "again:output:0" }
                            node_def { name: "again" op: "f" input: "a" } } }`,
    );
    await page.locator('[data-from="call//a"]').waitFor({ state: "attached" });
    await node(page, "call//again").waitFor();
    for (const words of [/Recursive/, /used twice/]) await page.getByRole("note").filter({ hasText: words }).waitFor();
  });

  test("a long level comes in ranges that open", async (bench) => {
    const page = await bench.open("tab=graphs");
    const link = (index: number) => `node { name: "n${index + 1}" op: "Neg" input: "n${index}" }`;
    await openFile(
      page,
      `node { name: "n0" op: "A" } ${Array.from({ length: 399 }, (_, index) => link(index)).join(" ")}`,
    );
    await drawn(page);
    assert.equal(await page.locator("[data-id]").count(), 8);
    await node(page, "n50…").dblclick();
    await node(page, "n99").waitFor({ state: "attached" });
  });

  test("dragging pans, the wheel zooms, and devices have their colours", async (bench) => {
    const page = await bench.open("tab=graphs");
    await openFile(
      page,
      `node { name: "a" op: "A" device: "/cpu:0" } node { name: "b" op: "A" input: "a" device: "/gpu:0" }`,
    );
    await drawn(page);
    const box = async () => (await node(page, "a").boundingBox()) ?? assert.fail("not drawn");
    const before = await box();
    await page.mouse.move(before.x - 80, before.y);
    await page.mouse.down();
    await page.mouse.move(before.x - 30, before.y, { steps: 4 });
    await page.mouse.up();
    await eventually(async () => assert.equal(Math.round((await box()).x - before.x), 50));
    await page.mouse.wheel(0, -300);
    await eventually(async () => assert.ok((await box()).width > 1.1 * before.width));

    await page.getByText("Device", { exact: true }).click();
    await panel(page).getByText("/gpu:0").waitFor();
    const fill = (id: string) =>
      node(page, id)
        .locator("rect")
        .first()
        .evaluate((rect) => getComputedStyle(rect).fill);
    assert.notEqual(await fill("a"), await fill("b"));
  });

  test("a graph that is logged again is drawn without a reload", async (bench) => {
    const graphOf = (name: string) => graphDef(Buffer.from(`\x0a\x06\x0a\x01${name}\x12\x01X`, "latin1"));
    const run = bench.run("live");
    run.append(graphOf("a"));
    const page = await bench.open("tab=graphs");
    await node(page, "a").waitFor();
    run.append(graphOf("b"));
    await node(page, "b").waitFor();
  });

  test("an unreadable graph shows the server's words", async (bench) => {
    bench.run("broken").append(graphDef(Buffer.of(0x0a, 0x7f, 0x01)));
    const page = await bench.open("tab=graphs");
    const shown = await page.locator("main").getByRole("alert").locator("p").textContent();
    const answer = await page.request.get(new URL("data/plugin/graphs/view/summary?run=broken", page.url()).href);
    assert.equal(answer.status(), 400);
    assert.equal(shown, (await answer.json()).error);

    await openFile(page, "node { this is no graph");
    await page.getByText(/^mine\.pbtxt: ./).waitFor();
  });
});
