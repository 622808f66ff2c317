// The Debugger V2 tab, on dumps that TensorFlow wrote. Their program takes the logarithm of zero on its second call.

import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { addressOf, type Bench, becomes, suite } from "./support/suite";

const TAB = "tab=debugger-v2";

/** Returns the path of the dump's graph traces. */
function copyDump(bench: Bench, fixture = "full_health"): string {
  const folder = join("tests/fixtures/debugger_v2", fixture);
  cpSync(folder, bench.logdir, { recursive: true });
  return join(bench.logdir, readdirSync(folder).find((name) => name.endsWith("traces")) ?? "");
}

const op = (page: Page) => page.getByRole("region", { name: "Op" });
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();
const currentRow = (page: Page) => page.locator(".dump-row[aria-current=true] > :first-child").textContent();
const rowNumbers = (page: Page) => page.locator(".dump-row > :first-child").allTextContents();
const litLine = (page: Page) => page.locator(".rb-source-line[aria-current] code").textContent();
const inAddress = (page: Page, key: string) => addressOf(page).get(`debugger-v2.${key}`);

suite("debugger V2", (test) => {
  test("with no dump it gives the lines to paste, and then opens on the first alert", async (bench) => {
    const page = await bench.open(TAB);
    await shows(page, "enable_dump_debug_info");
    await shows(page, "works on Windows too");
    copyDump(bench);
    await op(page).getByRole("heading", { name: "Log log" }).waitFor();
    await shows(page, "It is the first alert in the dump.");
    await becomes(() => currentRow(page), "5");
    assert.match((await litLine(page)) ?? "", /tf\.math\.log/);
  });

  test("a bad input is named, and can be followed back", async (bench) => {
    copyDump(bench);
    const page = await bench.open(`${TAB}&debugger-v2.at=graph:8`);
    await shows(page, "Input 0, rows:0, already held an infinity.");
    assert.equal(await op(page).locator("[aria-label=Input] [data-alert=true]").count(), 1);
    await page.getByRole("button", { name: "Follow it back" }).click();
    await op(page).getByRole("heading", { name: "Unpack rows" }).waitFor();
    await becomes(() => inAddress(page, "at"), "graph:6");
    await page.goBack();
    await shows(page, "Input 0, rows:0, already held an infinity.");
  });

  test("a function's call leads to the alert inside it", async (bench) => {
    copyDump(bench);
    const page = await bench.open(TAB);
    await page.getByRole("button", { name: "Eager executions" }).click();
    await page.keyboard.press("n");
    await shows(page, "This function returned an infinity.");
    await page.getByRole("button", { name: "Go to the first alert inside" }).click();
    await becomes(() => inAddress(page, "at"), "graph:5");
  });

  test("keys step through the rows that the filter leaves, and the address keeps the view", async (bench) => {
    copyDump(bench);
    const page = await bench.open(TAB);
    await becomes(() => currentRow(page), "5");
    for (const key of ["ArrowDown", "j", "j", "k"]) await page.keyboard.press(key);
    await becomes(() => currentRow(page), "7");
    await page.getByLabel("Filter by op type or name").fill("unpack");
    await page.getByLabel("Alerts only").check();
    await becomes(() => rowNumbers(page), ["6", "11"]);
    await page.keyboard.press("End");
    await becomes(() => currentRow(page), "11");
    await page.getByRole("region", { name: "Stack" }).getByRole("button", { name: "<module>" }).click();
    await becomes(() => inAddress(page, "frame"), "0");

    await page.reload();
    await becomes(() => rowNumbers(page), ["6", "11"]);
    assert.equal(await currentRow(page), "11");
    assert.match((await litLine(page)) ?? "", /loss = outer/);
  });

  test("a timeline too tall for one element scrolls row by row to its very end", async (bench) => {
    const traces = copyDump(bench);
    writeFileSync(traces, Buffer.concat(Array(15_000).fill(readFileSync(traces))));
    const page = await bench.open(TAB);
    await shows(page, "225,000");
    await page.keyboard.press("End");
    await becomes(() => currentRow(page), "224,999");
    assert.ok((await rowNumbers(page)).length < 50);

    const list = page.getByRole("region", { name: "Graph traces" });
    await list.hover();
    await page.mouse.wheel(0, -240);
    await becomes(async () => (await rowNumbers(page)).at(-1), "224,989");
    await list.evaluate((element) => element.scrollTo(0, 0));
    await becomes(async () => (await rowNumbers(page))[0], "0");
  });

  test("a growing dump is followed, and damage is shown with its place", async (bench) => {
    const traces = copyDump(bench);
    const sound = readFileSync(traces);
    const page = await bench.open(TAB);
    await shows(page, "10 alerts");
    appendFileSync(traces, Buffer.concat([Buffer.alloc(40, "?"), sound]));
    await shows(page, "18 alerts");
    await page.getByText("The dump is damaged in 1 place.").click();
    await shows(page, /graph_execution_traces: .* at offset 3,300/);
  });

  test("of two runs in one folder it shows the latest, and offers the other", async (bench) => {
    copyDump(bench);
    copyDump(bench, "shape");
    const page = await bench.open(TAB);
    await shows(page, "This is the latest");
    await shows(page, "SHAPE does not record NaN or infinity.");
    await page.getByLabel("Dump", { exact: true }).selectOption({ index: 1 });
    await shows(page, "10 alerts");
  });
});
