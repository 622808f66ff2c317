// The Profile tab's timeline, driven with mouse and keys.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { addressOf, type Bench, becomes, eventually, suite } from "./support/suite";

const slice = (name: string, tid: number, ts: number, dur: number, cat = "cpu_op") => {
  return { ph: "X", pid: 1, tid, name, ts, dur, cat, args: { note: `<b>${name}</b>` } };
};

/** 1000 µs long. */
const EVENTS = [
  { ph: "M", pid: 1, tid: 1, name: "thread_name", args: { name: "main" } },
  { ph: "M", pid: 1, tid: 2, name: "thread_name", args: { name: "stream" } },
  slice("ProfilerStep#1", 1, 0, 1000, "user_annotation"),
  slice("matmul", 1, 100, 300),
  slice("launch", 1, 200, 50, "cuda_runtime"),
  slice("matmul", 1, 500, 100),
  slice("gemm", 2, 300, 400, "kernel"),
  slice("tiny", 2, 900, 0.5, "kernel"),
  { ph: "s", pid: 1, tid: 1, ts: 200, cat: "ac2g", id: 1 },
  { ph: "f", pid: 1, tid: 2, ts: 300, cat: "ac2g", id: 1 },
  { ph: "C", pid: 1, ts: 0, name: "queue", args: { value: 3 } },
  { ph: "C", pid: 1, ts: 500, name: "queue", args: { value: 9 } },
];

function writeTrace(bench: Bench, host: string, traceEvents: readonly object[], baseTimeNanoseconds = 0): void {
  mkdirSync(join(bench.logdir, "r"), { recursive: true });
  writeFileSync(join(bench.logdir, "r", `${host}.pt.trace.json`), JSON.stringify({ baseTimeNanoseconds, traceEvents }));
}

const TIMELINE = "tab=profile&profile.view=timeline";
const drawn = (page: Page) => page.locator(".timeline-stage[aria-busy=false]").waitFor();
const windowOf = (page: Page) =>
  (addressOf(page).get("profile.window") ?? "").split(",").map(Number) as [number, number];
const drawer = (page: Page) => page.getByRole("complementary", { name: "Selection" });
const selection = (page: Page) => drawer(page).getByRole("heading").textContent();
const fact = (page: Page, name: string) => drawer(page).locator(`dt:text-is("${name}") + dd`).textContent();
const matches = (page: Page) => page.getByLabel("Matches").textContent();
const labels = (page: Page) => page.getByRole("list", { name: "Tracks" }).getByRole("listitem");

/** With a window in which a microsecond is a thousandth of the width. */
async function open(bench: Bench, keys = "profile.window=0,1000"): Promise<Page> {
  writeTrace(bench, "a", EVENTS);
  const page = await bench.open(`${TIMELINE}&profile.host=a&${keys}`);
  await drawn(page);
  return page;
}

/** Where a time is in a row of a track, while the window is from 0 to 1000 µs. */
async function pointAt(page: Page, track: string, micros: number, row = 0): Promise<[number, number]> {
  const label = await labels(page).filter({ hasText: track }).last().boundingBox();
  const canvas = await page.locator(".timeline-plot canvas").boundingBox();
  assert.ok(label && canvas);
  return [canvas.x + (canvas.width * micros) / 1000, label.y + 12 + row * 18];
}

async function tooltipAt(page: Page, point: [number, number]): Promise<string | null> {
  await page.mouse.move(...point);
  return page.locator(".timeline-tooltip").textContent();
}

function colorAt(page: Page, [x, y]: [number, number]): Promise<string> {
  return page.locator(".timeline-plot canvas").evaluate(
    (canvas: HTMLCanvasElement, { x, y }) => {
      const { left, top } = canvas.getBoundingClientRect();
      return `${canvas.getContext("2d")?.getImageData(x - left, y - top, 1, 1).data}`;
    },
    { x, y },
  );
}

suite("profile timeline", (test) => {
  test("draws steps, nested events and counters where they happened", async (bench) => {
    const page = await open(bench);
    assert.deepEqual(await labels(page).allTextContents(), ["Steps", "Process 1", "stream", "queue", "CPU", "main"]);
    const [busy, idle] = [await pointAt(page, "stream", 650), await pointAt(page, "stream", 750)];
    assert.notEqual(await colorAt(page, busy), await colorAt(page, idle));
    assert.equal(await tooltipAt(page, await pointAt(page, "main", 225, 2)), "50 µs launch");
    await becomes(async () => tooltipAt(page, await pointAt(page, "queue", 600)), "9 queue");
  });

  test("a click tells about an event, keys walk to its relatives, and a reload keeps it", async (bench) => {
    const page = await open(bench);
    await page.mouse.click(...(await pointAt(page, "main", 150, 1)));
    await becomes(() => selection(page), "matmul");
    assert.equal(await fact(page, "Self time"), "250.000 µs (83%)");
    assert.equal(await fact(page, "Same name"), "2 events, 200 µs on average");
    assert.equal(await fact(page, "note"), "<b>matmul</b>");
    for (const [key, name] of Object.entries({ ArrowDown: "launch", "]": "gemm", ArrowRight: "tiny" })) {
      await page.keyboard.press(key);
      await becomes(() => selection(page), name);
    }
    await becomes(() => addressOf(page).get("profile.event"), "5:a");
    await page.reload();
    await becomes(() => selection(page), "tiny");
    await page.keyboard.press("Escape");
    await drawer(page).waitFor({ state: "detached" });
  });

  test("keys and wheel zoom at the pointer and pan, and only the window is fetched", async (bench) => {
    const page = await open(bench);
    await page.mouse.move(...(await pointAt(page, "stream", 800)));
    const narrow = page.waitForRequest((request) => Number(new URL(request.url()).searchParams.get("from")) > 500_000);
    await page.keyboard.down("Control");
    await page.mouse.wheel(0, -480);
    await page.keyboard.up("Control");
    await narrow;
    await becomes(() => windowOf(page).map((micros) => Math.round(micros / 5) * 5), [700, 825]);

    const moves: Record<string, (from: number, to: number) => boolean> = {
      a: (from, to) => from < 0 && to < 0,
      d: (from, to) => from > 0 && to > 0,
      w: (from, to) => from > 0 && to < 0,
      s: (from, to) => from < 0 && to > 0,
    };
    for (const [key, holds] of Object.entries(moves)) {
      const [from, to] = windowOf(page);
      await page.keyboard.press(key);
      await eventually(() => assert.ok(holds(windowOf(page)[0] - from, windowOf(page)[1] - to), key));
    }
  });

  test("a search counts its matches, dims the rest and walks round", async (bench) => {
    const page = await open(bench);
    const other = await pointAt(page, "stream", 650);
    const before = await colorAt(page, other);
    await page.keyboard.press("/");
    await page.keyboard.type("matm");
    await becomes(() => matches(page), "2 matches");
    await eventually(async () => assert.notEqual(await colorAt(page, other), before));
    for (const count of ["1 of 2", "2 of 2", "1 of 2"]) {
      await page.keyboard.press("Enter");
      await becomes(() => matches(page), count);
    }
    await page.keyboard.type("(");
    await page.getByRole("alert").filter({ hasText: "pattern is faulty" }).waitFor();
  });

  test("a dragged area has totals", async (bench) => {
    const page = await open(bench);
    await page.mouse.move(...(await pointAt(page, "main", 50)));
    await page.mouse.down();
    await page.mouse.move(...(await pointAt(page, "stream", 800)), { steps: 3 });
    await page.mouse.up();
    await eventually(async () => assert.match((await selection(page)) ?? "", /of 2 tracks: 5 events$/));
    const row = drawer(page).getByRole("row").filter({ hasText: "matmul" });
    assert.deepEqual(await row.getByRole("cell").allTextContents(), ["matmul", "2", "400 µs", "350 µs", "200 µs"]);
    await row.getByRole("link").click();
    await becomes(() => matches(page), "2 matches");
  });

  test("pins and the filter choose the tracks, and are in the address", async (bench) => {
    const page = await open(bench);
    await page.getByRole("button", { name: "Pin stream" }).click();
    await page.getByLabel("Filter tracks").fill("que");
    await becomes(() => addressOf(page).get("profile.tracks"), "que");
    await page.reload();
    await becomes(() => labels(page).allTextContents(), ["stream · Process 1", "Process 1", "queue"]);
  });

  test("a link from a table lands on its event, although that is thin and its track hidden", async (bench) => {
    const page = await open(bench, "profile.kernel=tiny&profile.tracks=main&profile.collapse=a/1");
    await becomes(() => selection(page), "tiny");
    await labels(page).filter({ hasText: "stream" }).waitFor();
    await eventually(() => assert.ok(windowOf(page)[0] > 890 && windowOf(page)[1] < 910));

    await page.goto(page.url().replace(/#.*/, `#${TIMELINE}&profile.op=matmul&profile.op_category=cpu_op`));
    await becomes(() => matches(page), "1 of 2");
    assert.equal(await selection(page), "matmul");
  });

  test("hosts share one clock, or start together", async (bench) => {
    writeTrace(bench, "b", [slice("late", 9, 0, 100)], 600_000);
    const page = await open(bench);
    await page.getByText("Hosts: 1 of 2").click();
    await page.getByRole("button", { name: "Show all" }).click();
    await eventually(async () => {
      await drawn(page);
      await page.mouse.click(...(await pointAt(page, "Thread 9", 650)));
      await drawer(page).getByText("Start", { exact: true }).waitFor({ timeout: 2000 });
    });
    await becomes(() => fact(page, "Start"), "600.000 µs");
    await page.waitForURL(/profile\.event=/);
    await page.goto(`${page.url()}&profile.align=1`);
    await becomes(() => fact(page, "Start"), "0");
  });

  test("an XLA op links to its HLO node, and Back returns to it", async (bench) => {
    cpSync("tests/fixtures/profile/jax_mlp", bench.logdir, { recursive: true });
    const page = await bench.open(`${TIMELINE}&profile.search=^dot`);
    await eventually(async () => assert.match((await selection(page)) ?? "", /^dot/));
    const name = await selection(page);
    await drawer(page)
      .getByRole("link", { name: / in jit_/ })
      .click();
    await becomes(() => ["view", "instruction"].map((key) => addressOf(page).get(`profile.${key}`)), ["hlo", name]);
    await page.goBack();
    await becomes(() => selection(page), name);
  });

  test("the whole trace downloads as Chrome JSON", async (bench) => {
    const page = await open(bench, "profile.window=1,2");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download JSON").click()]);
    assert.equal(download.suggestedFilename(), "a.trace.json");
    assert.deepEqual(JSON.parse(readFileSync(await download.path(), "utf8")).traceEvents, EVENTS);
  });

  test("a trace without events says so", async (bench) => {
    writeTrace(bench, "a", []);
    await (await bench.open(TIMELINE)).getByText("This trace has no events").waitFor();
  });
});
