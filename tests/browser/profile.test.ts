// The Profile tab's frame, and its overview and tables.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ChartView, near } from "./support/chart";
import { addressOf, type Bench, becomes, eventually, suite } from "./support/suite";

const MAIN = { pid: 100, tid: 1 };
const STREAM = { pid: 0, tid: 7 };
const LOADER = "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__";

/** Three steps of 1000 µs. Each loads for 200, computes for `compute`, communicates until 900 and then idles. */
function traceOf(rank: number, compute: number): string {
  const traceEvents = [0, 1, 2].flatMap((step) => {
    const at = (micros: number) => 1000 * step + micros;
    const span = (lane: object, cat: string, name: string, start: number, dur: number) => {
      return { ph: "X", ...lane, cat, name, ts: at(start), dur };
    };
    const memory = (time: number, Bytes: number, total: number) => {
      const args = { "Device Type": 1, "Device Id": 0, Bytes, "Total Allocated": total };
      return { ph: "i", ...MAIN, name: "[memory]", ts: at(time), args };
    };
    const size = 1e6 * (step + 1);
    return [
      span(MAIN, "user_annotation", `ProfilerStep#${step}`, 0, 1000),
      span(MAIN, "user_annotation", LOADER, 0, 190),
      span(MAIN, "cpu_op", "<b>mm</b>", 190, 50),
      span(MAIN, "cuda_runtime", "launch", 195, 5),
      { ph: "s", ...MAIN, cat: "ac2g", id: step, ts: at(195) },
      { ph: "f", ...STREAM, cat: "ac2g", id: step, ts: at(200) },
      span(STREAM, "gpu_memcpy", "Memcpy HtoD", 190, 10),
      span(STREAM, "kernel", "gemm", 200, compute),
      span(STREAM, "kernel", "ncclAllReduce", 200 + compute, 700 - compute),
      memory(210, size, size),
      memory(800, -size, 0),
    ];
  });
  return JSON.stringify({ distributedInfo: { rank }, traceEvents });
}

function write(bench: Bench, host: string, text: string): void {
  mkdirSync(join(bench.logdir, "job"), { recursive: true });
  writeFileSync(join(bench.logdir, "job", `${host}.pt.trace.json`), text);
}

/** Of the host "a", which waits for the slower "b". */
function open(bench: Bench, view: string): Promise<Page> {
  write(bench, "a", traceOf(0, 400));
  write(bench, "b", traceOf(1, 650));
  return bench.open(`tab=profile&profile.view=${view}`);
}

const address = (page: Page, key: string) => addressOf(page).get(key);
const figures = (page: Page) => page.locator(".analysis-value").allTextContents();
const selection = (page: Page) =>
  page.getByRole("complementary", { name: "Selection" }).getByRole("heading").textContent();
const goTo = (page: Page, view: string) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: view }).click();

const rowsOf = (page: Page, table: string) =>
  page
    .getByRole("table", { name: table })
    .locator("[role=rowgroup] [role=row]")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));
const namesIn = async (page: Page, table: string) => (await rowsOf(page, table)).map(([name]) => name);

suite("profile", (test) => {
  test("the overview splits each step, advises, and leads from a bar to the timeline", async (bench) => {
    const page = await open(bench, "overview");
    await becomes(() => figures(page), ["1 ms", "40.0%", "30.0%", "20.0%", "10.0%"]);
    assert.deepEqual(await page.getByRole("list", { name: "Advice" }).locator("strong").allTextContents(), [
      "Communication, with no compute beside it, takes 30% of step time.",
      "Waiting for input takes 19% of step time.",
    ]);
    assert.equal(await page.getByRole("region", { name: "Utilisation" }).locator("li").textContent(), "GPU 071.0%");
    await page.getByRole("region", { name: "Top ops" }).getByRole("link", { name: "<b>mm</b>" }).waitFor();

    const bar = page.getByRole("link", { name: "ProfilerStep#1: 1 ms" });
    const heights = await bar.locator("i").evaluateAll((parts) => parts.map((part) => part.clientHeight));
    const whole = heights.reduce((sum, height) => sum + height);
    assert.deepEqual(
      heights.map((height) => Math.round((10 * height) / whole)),
      [4, 3, 2, 1],
    );
    await bar.click();
    await page.locator(".timeline-stage[aria-busy=false]").waitFor();
    assert.equal(address(page, "profile.window"), "1000,2000");
  });

  test("ops sort and filter, a reload keeps both, and the export has the rows in view", async (bench) => {
    const page = await open(bench, "ops");
    await becomes(() => namesIn(page, "Ops"), ["ProfilerStep*", LOADER, "<b>mm</b>", "launch"]);
    await page.getByRole("button", { name: "Self", exact: true }).click();
    await page.getByLabel("Filter rows").fill("mm|launch");
    await becomes(() => address(page, "profile.ops.filter"), "mm|launch");
    await page.reload();
    await becomes(() => namesIn(page, "Ops"), ["launch", "<b>mm</b>"]);
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export CSV").click()]);
    assert.deepEqual(readFileSync(await download.path(), "utf8").split("\r\n"), [
      '"Op","Category","Calls","Mean (µs)","Total (µs)","Self (µs)","Share (%)","On accelerator (µs)"',
      '"launch","cuda_runtime",3,5,15,15,0.5,0',
      '"<b>mm</b>","cpu_op",3,50,150,135,4.5,1200',
      "",
    ]);
  });

  test("a kernel's row leads to its events, and Back returns to the table", async (bench) => {
    const page = await open(bench, "kernels");
    const gemm = ["gemm", "3", "400 µs", "400 µs", "400 µs", "1.2 ms", "57.1%"];
    await becomes(async () => (await rowsOf(page, "Kernels"))[0], gemm);
    await page.getByRole("link", { name: "ncclAllReduce" }).click();
    await becomes(() => selection(page), "ncclAllReduce");
    await becomes(() => page.getByLabel("Matches").textContent(), "1 of 3");
    await page.goBack();
    await becomes(() => namesIn(page, "Kernels"), ["gemm", "ncclAllReduce"]);
  });

  test("the input view has the wait by iterator, and the memory view draws use up to its peak", async (bench) => {
    const page = await open(bench, "input");
    await becomes(() => rowsOf(page, "Iterators"), [[LOADER, "3", "190 µs", "570 µs", "0", "570 µs", "100.0%"]]);
    assert.deepEqual(await figures(page), ["570 µs", "19.0%", "1.0%"]);

    await goTo(page, "Memory");
    await becomes(async () => (await rowsOf(page, "Allocations"))[0], ["<b>mm</b>", "2.21 ms", "3 MB", "3 MB"]);
    assert.equal((await figures(page))[0], "3 MB");
    const chart = new ChartView(page, "Use over time");
    await eventually(async () => assert.ok(await chart.isInked({ x: near(0.9), y: [0.8, 1] })));
    assert.ok(!(await chart.isInked({ x: near(0.1), y: [0.5, 1] })));
  });

  test("the straggler is named, and leads to its overview", async (bench) => {
    const page = await open(bench, "ranks");
    const verdict = page.getByRole("list", { name: "Verdict" });
    assert.equal(
      await verdict.textContent(),
      "Rank 1 is the straggler. It is the last to join 3 of 3 collectives, and each other rank waits 750 µs for it.",
    );
    await becomes(() => namesIn(page, "Ranks"), ["Rank 0", "Rank 1"]);
    await verdict.getByRole("link").click();
    await becomes(() => figures(page), ["1 ms", "65.0%", "5.0%", "20.0%", "10.0%"]);
  });

  test("two profiles are compared row by row, and can be swapped", async (bench) => {
    const page = await open(bench, "compare&profile.compare.of=kernel");
    await page.getByLabel("Baseline run").selectOption({ label: "job" });
    const gemm = async () => (await rowsOf(page, "Comparison")).find(([name]) => name === "gemm")?.slice(-4);
    await becomes(gemm, ["650 µs", "400 µs", "−250 µs", "−38.5%"]);
    await page.getByRole("link", { name: "Swap" }).click();
    await becomes(gemm, ["400 µs", "650 µs", "+250 µs", "+62.5%"]);
  });

  test("a cut-off profile shows what is readable under a warning, which goes once it is whole", async (bench) => {
    const whole = traceOf(0, 400);
    write(bench, "a", whole.slice(0, whole.indexOf("ProfilerStep#2")));
    const page = await bench.open("tab=profile");
    const warning = page.getByRole("alert");
    assert.match(
      (await warning.textContent()) ?? "",
      /Only part of this profile is shown\..*a\.pt\.trace\.json.*\d{4}/,
    );
    await page.getByText("2 steps").waitFor();
    write(bench, "a", whole);
    await page.getByText("3 steps").waitFor();
    await warning.waitFor({ state: "detached" });
  });

  test("without a profile the tab says how to make one, and shows the first that comes", async (bench) => {
    const page = await bench.open("tab=profile");
    await page.getByText("No profile yet").waitFor();
    await page.getByText("tensorboard_trace_handler").waitFor();
    write(bench, "a", traceOf(0, 400));
    await page.getByText("3 steps").waitFor();
    await page.goto(page.url().replace("profile.host=a", "profile.host=z"));
    await page.getByText('This run has no host "z"').waitFor();
  });
});
