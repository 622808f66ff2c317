// The Profile tab's capture dialog, its HLO view, and its pages for TensorFlow 1's tools.

import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { ChartView } from "./support/chart";
import { fieldsOf, freePort } from "./support/grpc";
import { writeLegacyTools } from "./support/legacy-tools";
import { field } from "./support/logs";
import { Profiler } from "./support/profiler";
import { addressOf, type Bench, becomes, eventually, suite } from "./support/suite";

const JAX_LOGS = "tests/fixtures/profile/jax_mlp";
const LIKE_JAX = field(8, readFileSync(join(JAX_LOGS, "plugins/profile/2026_12_25_02_44_39/node-a.xplane.pb")));

const press = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true }).click();

/** The texts of the children of each element. */
const partsOf = (elements: Locator) =>
  elements.evaluateAll((all) => all.map((one) => [...one.children].map((part) => part.textContent?.trim())));
const rowsOf = (page: Page, name: string) =>
  partsOf(page.getByRole("table", { name, exact: true }).getByRole("rowgroup").getByRole("row"));
const figuresOf = async (page: Page) => Object.fromEntries(await partsOf(page.locator(".legacy-figures > div")));

async function openDialog(bench: Bench, addresses: string) {
  const page = await bench.open("tab=profile");
  await press(page, "Capture");
  const dialog = page.getByRole("dialog", { name: "Capture a profile" });
  await dialog.getByLabel("Profiler addresses").fill(addresses);
  return { page, dialog };
}

suite("profile capture", (test) => {
  test("the dialog's settings reach the trainer, and the new run opens", async (bench) => {
    const trainer = await Profiler.start(LIKE_JAX);
    const { page, dialog } = await openDialog(bench, trainer.address);
    await dialog.getByLabel("Duration (ms)").fill("250");
    await dialog.getByLabel("Python tracer").selectOption("On");
    await dialog.getByLabel("Include tf.data ops").uncheck();
    await dialog.getByLabel("Duration (ms)").press("Enter");

    await dialog.waitFor({ state: "hidden" });
    await page.getByRole("link", { name: "HLO graph" }).waitFor();
    const request = fieldsOf(trainer.calls[0]?.request);
    assert.deepEqual([1, 2, 3, 4, 9].map(fieldsOf(request.bytes(4)[0]).integer), [0, 2, 1, 1, 250]);
    assert.equal(addressOf(page).get("profile.run"), `${request.bytes(6)[0]}`);
  });

  test("a failure stays in the dialog, which keeps what was typed", async (bench) => {
    const closed = `127.0.0.1:${await freePort()}`;
    const { dialog } = await openDialog(bench, closed);
    await dialog.getByLabel("Retries").fill("0");
    await dialog.getByLabel("Host tracer").selectOption("Verbose");
    await press(dialog, "Start");
    await dialog.getByRole("alert").getByText(`Could not reach a profiler server at ${closed}`).waitFor();
    assert.equal(await dialog.getByLabel("Profiler addresses").inputValue(), closed);
    assert.equal(await dialog.getByLabel("Retries").inputValue(), "0");
    assert.equal(await dialog.getByLabel("Host tracer").inputValue(), "3");
  });

  test("a worker that gave nothing is named over the others' profile", async (bench) => {
    const [seen, unseen] = [await Profiler.start(LIKE_JAX), await Profiler.start(Buffer.alloc(0))];
    const { page, dialog } = await openDialog(bench, `${seen.address}, ${unseen.address}`);
    await press(dialog, "Start");
    await becomes(() => addressOf(page).get("profile.host"), seen.address.replace(":", "_"));
    assert.match(await dialog.getByRole("alert").innerText(), RegExp(`1 of 2 workers. ${unseen.address} .* own disk`));
    await press(dialog, "Close");
    await page.getByRole("link", { name: "HLO graph" }).click();
  });

  test("Cancel ends the call to the trainer", async (bench) => {
    const trainer = await Profiler.start();
    const { dialog } = await openDialog(bench, trainer.address);
    await dialog.getByLabel("Duration (ms)").fill("3600000");
    await press(dialog, "Start");
    await dialog.getByRole("status").getByText("Recording…").waitFor();
    await becomes(() => trainer.calls.map((call) => call.isOver), [false]);
    await press(dialog, "Cancel");
    await becomes(() => trainer.calls.map((call) => call.isOver), [true]);
    assert.ok(await dialog.getByRole("button", { name: "Start" }).isEnabled());
  });
});

function openHlo(bench: Bench, fragment = ""): Promise<Page> {
  cpSync(JAX_LOGS, bench.logdir, { recursive: true });
  return bench.open(`tab=profile&profile.view=hlo&${fragment}`);
}

const node = (page: Page, id: string) => page.locator(`[data-id=${JSON.stringify(id)}]`);
const details = (page: Page) => page.getByRole("complementary", { name: "Details" });
const instructions = (page: Page) => page.getByRole("complementary", { name: "Instructions" }).getByRole("link");

/** Those of the entry computation. */
const outerNodes = (page: Page) =>
  page
    .locator("[data-id]:not([data-id*='/'])")
    .evaluateAll((all) => all.map((one) => one.getAttribute("data-id")).sort());

suite("the HLO view", (test) => {
  test("an instruction from the list is drawn with as much around it as the radius says", async (bench) => {
    const page = await openHlo(bench);
    await becomes(async () => (await outerNodes(page)).length, 14);
    assert.deepEqual((await partsOf(instructions(page)))[0], ["ynn_fusion.2", "670 µs"]);

    await page.getByRole("searchbox", { name: "Instructions" }).fill("tanh");
    await becomes(() => instructions(page).count(), 1);
    await instructions(page).click();
    await details(page).getByRole("heading", { name: "wrapped_tanh" }).waitFor();
    await details(page).getByText("jit(train_step)/jvp(hidden)/tanh").waitFor();
    await page.getByRole("navigation", { name: "Around the instruction" }).getByText("1", { exact: true }).click();
    await becomes(
      () => outerNodes(page),
      ["dot.1", "multiply_add_fusion", "wrapped_tanh", "ynn_fusion.1", "ynn_fusion.2"],
    );
    await page.locator(".rb-graph-drawing").getByText("f32[64,128]").first().waitFor();
  });

  test("a fusion opens in place, and what is in it leads back to the fusion's events", async (bench) => {
    const page = await openHlo(bench);
    await node(page, "wrapped_tanh").dblclick();
    await page.locator("[data-id^='wrapped_tanh//tanh']").click();
    await page.getByRole("link", { name: /events of wrapped_tanh in the timeline/ }).waitFor();
    await page.getByRole("link", { name: /^Centre on tanh/ }).click();
    const bar = page.getByRole("navigation", { name: "Around the instruction" });
    await bar.getByRole("link", { name: "wrapped_tanh", exact: true }).click();
    await becomes(() => addressOf(page).get("profile.instruction"), "wrapped_tanh");
    await details(page).getByRole("heading", { name: "wrapped_tanh" }).waitFor();
  });

  test("an unknown instruction is named, and the list leads on", async (bench) => {
    const page = await openHlo(bench, "profile.instruction=gone");
    await page.getByText('has no instruction "gone"').waitFor();
    await instructions(page).first().click();
    await node(page, "ynn_fusion.2").waitFor();
  });

  test("a profile without HLO says where HLO comes from", async (bench) => {
    cpSync("tests/fixtures/profile/torch_ddp", bench.logdir, { recursive: true });
    const page = await bench.open("tab=profile&profile.view=hlo");
    await page.getByText("XLA records it for programs compiled with jax.jit").waitFor();
  });
});

function openTool(bench: Bench, tool: string): Promise<Page> {
  writeLegacyTools(bench.logdir);
  return bench.open(`tab=profile&profile.view=${tool}`);
}

suite("legacy profile tools", (test) => {
  test("the overview has the verdict, the parts of a step, and advice for the side at fault", async (bench) => {
    const page = await openTool(bench, "");
    await page.getByText(/HIGHLY input-bound.*All-reduces take 2%/).waitFor();
    assert.deepEqual(await figuresOf(page), {
      "Step time": "80.0 ± 8.2 ms",
      Compute: "20.00 ms",
      Input: "60.00 ms",
      "Host idle": "12.0%",
      "Device idle": "1.5%",
      "Matrix units in use": "9.0%",
    });
    const chart = new ChartView(page, "Step time (ms)");
    await eventually(async () => assert.ok(await chart.isInked()));
    await chart.hover(0.5, 0.5);
    await becomes(async () => Object.fromEntries((await chart.tooltip()).map((cells) => cells.slice(0, 2))), {
      Step: "90",
      Compute: "20",
      Input: "70",
    });
    assert.deepEqual(await page.getByRole("region", { name: "Advice" }).getByRole("listitem").allTextContents(), [
      "Read the guide (https://example.com/input) on input.",
    ]);
    assert.deepEqual((await rowsOf(page, "Top ops"))[1], ["20.0%", "95.0%", "tower/conv"]);
    assert.deepEqual((await rowsOf(page, "Steps"))[2], ["102", "20", "0", "60", "75"]);
  });

  test("the input analyzer splits the host's time, and its ops filter", async (bench) => {
    const page = await openTool(bench, "input_pipeline_analyzer");
    await becomes(async () => (await figuresOf(page))["Waiting for input"], "75.0%");
    assert.deepEqual((await partsOf(page.locator(".legacy-breakdown > div")))[2], [
      "Preprocessing",
      "112.5 ms",
      "75.0%",
    ]);
    await page.getByRole("region", { name: "Input ops" }).getByLabel("Filter rows").fill("record");
    await becomes(
      () => rowsOf(page, "Input ops"),
      [["Iterator::Map::TFRecord", "6", "37.5", "25.0%", "37.5", "25.0%"]],
    );
  });

  test("the op profile is a tree, the costliest first, that stays open over a reload", async (bench) => {
    const page = await openTool(bench, "op_profile");
    const ops = () => partsOf(page.locator("button.legacy-op"));
    await becomes(ops, [
      ["infeed", "75.0%", "0%", "–"],
      ["convolution", "25.0%", "80.0%", "30.0%"],
    ]);
    await page.getByRole("button", { name: "convolution" }).click();
    await page.getByRole("button", { name: "%conv.1" }).click();
    await becomes(() => addressOf(page).getAll("profile.op_open").length, 2);
    await page.reload();
    await page.getByText("feature 100 (padded to 128)").waitFor();
    await page.getByText("By program").click();
    await becomes(ops, [["train_step", "100.0%", "20.0%", "–"]]);
  });

  test("the memory viewer finds the peak, and what is held then", async (bench) => {
    const page = await openTool(bench, "memory_viewer");
    await becomes(() => figuresOf(page), { Module: "train_step", Peak: "7 MB", "Held throughout": "1 MB" });
    assert.deepEqual(await rowsOf(page, "Buffers"), [
      ["hidden", "4 MB", "57.1%", "Temporary", "f32[1000000]", "tower/hidden"],
      ["logits", "2 MB", "28.6%", "Temporary", "f32[500000]", "tower/logits"],
      ["weights", "1 MB", "14.3%", "Parameter", "f32[250000]", "tower/weights"],
    ]);
    await eventually(async () => assert.ok(await new ChartView(page, "Memory (MB), in program order").isInked()));
  });

  test("the pod viewer names each step's slowest core", async (bench) => {
    const page = await openTool(bench, "pod_viewer");
    await becomes(() => figuresOf(page), { Cores: "2", Slowest: "pod chip 0 core 1", "Its step": "900 µs" });
    await page.getByRole("combobox", { name: "Step" }).selectOption("8");
    await becomes(
      async () => (await rowsOf(page, "Cores"))[0],
      ["pod chip 0 core 0", "", "950 µs", "500 µs", "350 µs", "100 µs", "Compute"],
    );
    assert.equal((await figuresOf(page)).Slowest, "pod chip 0 core 0");
    assert.deepEqual(await rowsOf(page, "All-reduces"), [["1", "all-reduce.1", "30000001", "99.5"]]);
  });

  test("a file of any shape becomes tables of text, and one that is cut off is named", async (bench) => {
    const folder = writeLegacyTools(bench.logdir);
    const odd = { madeBy: "me", groups: [{ name: "a", members: [{ size: 1 }, { size: 2 }] }] };
    writeFileSync(join(folder, "tpu.op_profile.json"), JSON.stringify(odd));
    writeFileSync(join(folder, "tpu.pod_viewer.json"), '{"podStatsSequence": {');
    const page = await bench.open("tab=profile&profile.view=google_chart_demo");
    await becomes(() => rowsOf(page, "Table 1"), [["<b>bold</b>", "1.5"]]);

    await page.getByRole("link", { name: "Op profile" }).click();
    await becomes(() => rowsOf(page, "Values"), [["Made by", "me"]]);
    assert.deepEqual(await rowsOf(page, "Groups › Members"), [
      ["1.1", "1"],
      ["1.2", "2"],
    ]);
    await page.getByRole("link", { name: "Pod viewer" }).click();
    await page.getByText('The pod_viewer of the host "tpu." is cut off').waitFor();
  });

  test("a trace that stays with a TPU's master is asked for by range", async (bench) => {
    const event = { ph: "X", pid: 1, name: "fusion.7", dur: 1500 };
    const traceEvents = [{ ph: "M", pid: 1, name: "process_name", args: { name: "TPU 0" } }, event, event];
    const master = await Profiler.start(field(3, JSON.stringify({ traceEvents })));
    writeFileSync(join(writeLegacyTools(bench.logdir), "tpu.tracetable"), "");
    const [server, page] = [
      await bench.serve(["--master_tpu_unsecure_channel", master.address]),
      await bench.newPage(),
    ];
    await page.goto(`${server.url}#tab=profile`);
    await page.getByRole("link", { name: "Remote trace" }).click();
    await becomes(() => rowsOf(page, "Events"), [["fusion.7", "TPU 0", "2", "3 ms"]]);

    await page.getByLabel("From (ms)").fill("2.5");
    await page.keyboard.press("Enter");
    const asked = () => fieldsOf(master.calls.at(-1)?.request).bytes(4).map(fieldsOf);
    await becomes(
      () => asked().map((entry) => `${entry.bytes(1)}=${entry.bytes(2)}`),
      ["resolution=8000", "start_time_ms=2.5"],
    );
  });
});
