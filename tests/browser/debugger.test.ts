// The Debugger tab, with traffic that TensorFlow sent replayed over gRPC.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { freePort, Program } from "./support/grpc";
import { type Bench, becomes, eventually, suite } from "./support/suite";

const PORT_FLAGS = { interactive: "--debugger_port", pills: "--debugger_data_server_grpc_port" };

async function listen(bench: Bench, mode: keyof typeof PORT_FLAGS) {
  const port = await freePort();
  const [server, page] = await Promise.all([
    bench.serve(["--host", "127.0.0.1", PORT_FLAGS[mode], `${port}`]),
    bench.newPage(),
  ]);
  await page.goto(`${server.url}#tab=debugger`);
  return { page, port };
}

/** Starts a program, and waits until it is stopped before its first run. */
async function debug(bench: Bench, recording: string) {
  const { page, port } = await listen(bench, "interactive");
  const ended = new Program(port).replay(recording);
  await position(page).getByText("Stopped before a run").waitFor();
  return { page, ended };
}

const position = (page: Page) => page.getByRole("status", { name: "Position" });
const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const card = (page: Page, name: string) => page.getByRole("article", { name, exact: true });
const stoppedAt = (page: Page, tensor: string) => button(position(page), tensor).waitFor();
const showPane = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).click();
const cells = (within: Locator) => within.locator("tbody td").allTextContents();

/** Clicks a button, and waits until the program stops again. */
async function advance(page: Page, name: string): Promise<void> {
  const from = await position(page).getAttribute("data-pos");
  await button(page, name).click();
  await page.locator(`[data-pos]:not([data-pos="${from}"])`).waitFor();
}

async function tick(page: Page, name: string): Promise<void> {
  await page.getByRole("checkbox", { name, exact: true }).click();
  await page.getByRole("checkbox", { name, exact: true, checked: true }).waitFor();
}

async function enter(within: Locator, label: string, text: string): Promise<void> {
  const field = within.getByRole("textbox", { name: label, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** Goes past the initializer to the first training run, and breaks on the logarithm. */
async function breakOnLog(page: Page): Promise<void> {
  await advance(page, "Step");
  await page.getByLabel("Filter names and ops").fill("^Log$");
  await tick(page, "Break on model/log:0");
}

/** Runs the program that has a tensor of every kind to its end. Gives a way to open each one's card. */
async function showEveryKind(bench: Bench) {
  const { page, ended } = await debug(bench, "dtypes");
  await tick(page, "Watch t/");
  await button(page, "Continue").click();
  assert.ok(await ended);
  await showPane(page, "Values");
  return async (name: string) => {
    await region(page, "Tensors").getByLabel("Filter").fill(`^${name}$`);
    await region(page, "Tensors").getByText(`${name}:0`).click();
    return card(page, `${name}:0`);
  };
}

suite("debugger: connecting", (test) => {
  test("without a port, the page names both flags", async (bench) => {
    const page = await bench.open("tab=debugger");
    await page.getByRole("heading", { name: "The debugger is not enabled" }).waitFor();
    for (const flag of Object.values(PORT_FLAGS)) assert.equal(await page.getByText(`${flag} `).count(), 1);
  });

  test("until a program connects, the page gives the lines to paste, with the real address", async (bench) => {
    const { page, port } = await listen(bench, "interactive");
    await page.getByText(`TensorBoardDebugWrapperSession(sess, "127.0.0.1:${port}")`).waitFor();
    for (const words of ["No program has connected", "--bind_all", "WSL", "enable_dump_debug_info"]) {
      assert.equal(await page.getByText(words).count(), 1, words);
    }
  });

  test("a protocol error is shown with its peer", async (bench) => {
    const { page, port } = await listen(bench, "pills");
    await page.getByText(`grpc://127.0.0.1:${port}`).waitFor();
    assert.notEqual(await new Program(port).sendMetadata({ times: 2 }), "0");
    assert.match(await page.getByRole("alert").innerText(), /127\.0\.0\.1:\d+.*metadata/i);
    await page.getByText("Last heard from").waitFor();
  });

  test("a compressed call is refused, as it could inflate to any size", async (bench) => {
    const { port } = await listen(bench, "pills");
    const [ok, unimplemented] = ["0", "12"];
    assert.equal(await new Program(port).sendMetadata({ gzips: true }), unimplemented);
    assert.equal(await new Program(port).sendMetadata({ gzips: false }), ok);
  });
});

suite("debugger: stepping", (test) => {
  test("steps to a NaN, which the table, the graph and the card all show", async (bench) => {
    const { page } = await debug(bench, "stepping");
    await breakOnLog(page);
    await advance(page, "Step");
    await position(page).getByRole("img", { name: "2 positive" }).waitFor();
    for (const health of ["1 -∞", "1 NaN"]) {
      await advance(page, "Step");
      await position(page).getByText("Stopped before a run").waitFor();
      await advance(page, "Step");
      await stoppedAt(page, "model/log:0");
      await position(page).getByRole("img", { name: health }).waitFor();
    }
    await region(page, "Tensors").getByRole("img", { name: "1 NaN" }).waitFor();
    await page.locator('[data-current="model/log"]').waitFor();
    await page.locator('[data-pill="model/log"] [data-kind=nan]').waitFor();

    await page.locator('[data-id="model/"] [data-toggle]').dispatchEvent("click");
    await page.locator('[data-current="model/"]').waitFor();
    await page.locator('[data-pill="model/"] [data-kind=nan]').waitFor();

    await button(position(page), "model/log:0").click();
    await card(page, "model/log:0").getByRole("radio", { name: "Table" }).click();
    await becomes(() => cells(card(page, "model/log:0")), ["NaN", "0", "2.4849"]);
  });

  test("one click finds the first infinity, in a run whose graph has not arrived yet", async (bench) => {
    const { page } = await debug(bench, "stepping");
    await button(page, "Find the first NaN or ∞").click();
    await stoppedAt(page, "model/log:0");
    await position(page).getByText("-∞ in 1 of 3").waitFor();
  });

  test("continues until a NaN, past an infinity, and the card looks back in time", async (bench) => {
    const { page } = await debug(bench, "stepping");
    await breakOnLog(page);
    await page.getByLabel("How far").selectOption("nan");
    await advance(page, "Continue");
    await position(page).getByText("NaN in 1 of 3").waitFor();

    await showPane(page, "Values");
    const log = card(page, "model/log:0");
    await log.getByRole("radio", { name: "Table" }).click();
    await log.getByRole("slider").press("ArrowLeft");
    await becomes(() => cells(log), ["-∞", "0.40547", "2.6391"]);
    await button(log, "History").click();
    await enter(log, "Slicing", "[0]");
    await becomes(() => cells(log), ["0", "-∞", "NaN"]);

    await eventually(() => assert.match(page.url(), /debugger\.slicing/));
    await page.reload();
    await becomes(() => cells(log), ["0", "-∞", "NaN"]);
  });

  test("continues until a threshold is crossed, and for a number of runs", async (bench) => {
    const { page, ended } = await debug(bench, "stepping");
    await breakOnLog(page);
    await page.getByLabel("How far").selectOption("max");
    await page.getByLabel("Comparison").selectOption("below");
    await page.getByLabel("Threshold").fill("2.7");
    await advance(page, "Continue");
    await position(page).getByText("max 2.639").waitFor();

    await page.getByLabel("How far").selectOption("runs");
    await page.getByRole("spinbutton", { name: "Runs" }).fill("3");
    await advance(page, "Continue");
    await page.getByLabel("Device").first().selectOption({ label: "CPU:1" });
    await page.getByLabel("Filter names and ops").fill("");
    await region(page, "Nodes").getByText("right-hand").waitFor();
    await showPane(page, "Runs");
    await becomes(() => page.locator("tbody td:nth-child(5)").allTextContents(), ["1", "3", "1", "1"]);
    await button(page, "Step").click();
    assert.ok(await ended);
  });

  test("an op leads to its source line, and a line to its ops", async (bench) => {
    const { page } = await debug(bench, "stepping");
    await breakOnLog(page);
    await advance(page, "Step");
    await showPane(page, "Source");
    await page.locator("[aria-current=location]").getByText("tf.log(scaled").waitFor();

    await page.getByText("tf.multiply(w, x").click();
    await button(region(page, "Ops of the line"), "model/scaled").click();
    await region(page, "Traceback").getByText("Where model/scaled was made").waitFor();
    await showPane(page, "Graph");
    await page.getByRole("complementary", { name: "Details" }).getByRole("heading", { name: "model/scaled" }).waitFor();
  });
});

suite("debugger: tensor cards", (test) => {
  test("a tensor is drawn by its shape, and can be sliced", async (bench) => {
    const open = await showEveryKind(bench);
    await (await open("t/scalar")).getByRole("status").getByText("-1.5").waitFor();
    await (await open("t/int8")).getByRole("application", { name: "t/int8:0" }).waitFor();

    const matrix = await open("t/float32");
    await matrix.getByRole("img", { name: "Heat map of 3 by 4" }).hover({ position: { x: 2, y: 2 } });
    await matrix.getByText("[0, 0] = -2").waitFor();
    await matrix.getByRole("radio", { name: "Table" }).click();
    await enter(matrix, "Slicing", "1:, ::-2");
    await becomes(() => cells(matrix), ["1", "-∞", "6", "3"]);
    assert.deepEqual(await matrix.locator("th").allTextContents(), ["", "3", "1", "1", "2"]);
    await enter(matrix, "Slicing", "[7]");
    await matrix.getByRole("alert").getByText(/7/).waitFor();

    const colors = await open("t/rgb");
    await colors.getByRole("img", { name: "Heat map of 3 by 3" }).waitFor();
    await enter(colors, "Slicing", "[:]");
    await becomes(() => colors.locator("img").evaluate((image: HTMLImageElement) => image.naturalHeight), 2);
  });

  test("long integers, complex numbers and text are exact, and a tensor without values says so", async (bench) => {
    const open = await showEveryKind(bench);
    const integers = await open("t/int64");
    await integers.getByRole("radio", { name: "Table" }).click();
    await becomes(() => cells(integers), ["-9223372036854775808", "9007199254740993"]);
    await button(integers, "Keep this card").click();

    const complex = await open("t/complex64");
    await becomes(async () => (await cells(complex)).slice(1, 3), ["1-2i", "2-4i"]);
    const text = await open("t/text");
    await enter(text, "Slicing", "[0, 0]");
    await text.getByRole("status").getByText("plain", { exact: true }).waitFor();
    await (await open("t/unset")).getByText("It is not initialized.").waitFor();
    await (await open("t/empty")).getByText("It has no elements.").waitFor();
    assert.ok(await integers.isVisible());
  });
});

suite("debugger: health pills", (test) => {
  test("alerts are in the order they fired, and lead to a tensor's pill at any step", async (bench) => {
    const { page, port } = await listen(bench, "pills");
    await page.getByRole("heading", { name: "Waiting for health pills" }).waitFor();
    assert.ok(await new Program(port).replay("pills"));

    const alerts = region(page, "Alerts");
    await alerts.getByText("Only the first 100 tensors").waitFor();
    const first = alerts.getByRole("listitem").first();
    assert.match(await first.innerText(), /^model\/log:0\s+Step 3\s+NaN × 2\s+-∞ × 1/);
    await first.click();

    const log = card(page, "model/log:0");
    await region(page, "Pill at the step").getByText("-∞ in 1 of 4").waitFor();
    await log.getByRole("slider").press("ArrowRight");
    await region(page, "Pill at the step").getByText("NaN in 1 of 4").waitFor();
    await enter(log, "Step", "99");
    await log.getByText("It has no pill at this step.").waitFor();

    await page.getByLabel("Filter tensors").fill("^rows");
    const rows = region(page, "Tensors").getByRole("button");
    await becomes(() => rows.locator("bdi").allTextContents(), ["rows:0", "rows:1"]);
    await rows.first().locator("[data-kind=nan]").waitFor();
    await rows.last().click();
    await card(page, "rows:1").getByText("4 pills").waitFor();
  });
});
