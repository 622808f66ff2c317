// Third parties' modules, for real: the examples are copied into a folder while the page is open.

import assert from "node:assert/strict";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { chartOf } from "./support/chart";
import { curve, scalar, tensor } from "./support/logs";
import { BINARY } from "./support/server";
import { type Bench, becomes, suite } from "./support/suite";
import { copyTrainerLogs } from "./support/trainers";

const BUILD = join(BINARY, "../..");
const PETS = { plugin: "confusion_matrix", tag: "pets", content: "cat\n<dog>" };

function folderOf(bench: Bench, name = "plugins"): string {
  const folder = join(bench.folder, name);
  mkdirSync(folder, { recursive: true, mode: 0o755 });
  return folder;
}

function dropIn(folder: string, name: string, project = `examples/${name}`): string {
  const path = join(folder, `${name}.so`);
  copyFileSync(join(BUILD, project, `${name}.so`), path);
  chmodSync(path, 0o755);
  return path;
}

async function open(bench: Bench, fragment: string, flags: readonly string[] = []): Promise<Page> {
  const [server, page] = [await bench.serve(["--plugin_dir", folderOf(bench), ...flags]), await bench.newPage()];
  await page.goto(`${server.url}#${fragment}`);
  return page;
}

const tabButton = (page: Page, name: string) => page.getByRole("navigation").getByRole("button", { name, exact: true });
const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
const stateOf = (module: Locator) => module.locator(".module-state").allTextContents();
const rowsOf = (within: Locator) =>
  within.locator("tr").evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

suite("a dropped-in plugin", (test) => {
  for (const [name, title, language] of [
    ["hello", "Hello", "C++"],
    ["hello_c", "Hello C", "C"],
  ] as const) {
    test(`${name} gets its tab in an open page, and follows the runs`, async (bench) => {
      const greeting = '<b>Grüß</b> "dich" \\ 👋\t!';
      const flagsFile = join(bench.folder, "flags");
      bench.run("a").append(scalar("loss", 0, 1));
      writeFileSync(flagsFile, "");
      const page = await open(bench, "", ["--flagfile", flagsFile]);
      await chartOf(page, "loss");
      assert.equal(await tabButton(page, title).count(), 0);

      writeFileSync(flagsFile, `--${name}_greeting=${greeting}\n`);
      dropIn(folderOf(bench), name);
      await tabButton(page, title).click();
      await page.getByText(`${language} sees 1 run.`).waitFor();
      assert.equal(await page.getByRole("main").getByRole("heading").textContent(), greeting);
      bench.run("b").append(scalar("loss", 0, 1));
      await page.getByText(`${language} sees 2 runs.`).waitFor();
    });
  }

  test("the template lists last values, live, for the selected runs", async (bench) => {
    const first = bench.run("a").append(curve("loss", { to: 5 }, (step) => 1 / (step + 1)));
    bench.run("b").append(scalar("loss", 0, Number.NaN), scalar("accuracy", 0, 1));
    dropIn(folderOf(bench), "my_plugin", "sdk/template");
    const page = await open(bench, "tab=my_plugin");
    const rows = async () => (await rowsOf(page.getByRole("main"))).slice(1).map((row) => row.join(" ").trim());
    await becomes(rows, ["a loss 4 0.2", "b loss 0 NaN"]);
    first.append(scalar("loss", 1000, 0.125));
    await page.getByRole("treeitem", { name: "b" }).click();
    await becomes(rows, ["a loss 1,000 0.125"]);
  });

  test("the template, which knows only runs, lists those that the selected jobs join", async (bench) => {
    copyTrainerLogs(bench);
    dropIn(folderOf(bench), "my_plugin", "sdk/template");
    const page = await open(bench, "tab=my_plugin&only=lr1e-3&only=resumed");
    const runs = async () => [...new Set((await rowsOf(page.getByRole("main"))).map(([run]) => run?.trim()))];
    const listed = async () => (await runs()).filter((run) => run?.includes("/runs/"));
    const resumed = ["resumed/runs/Dec29_21-24-23_vm", "resumed/runs/Dec29_21-24-27_vm"];
    await becomes(listed, ["lr1e-3/runs/Dec29_21-24-10_vm", ...resumed]);
    await page.getByRole("treeitem", { name: "lr1e-3", exact: true }).click();
    await becomes(listed, resumed);
  });

  test("a tab that fails says so in words, whatever it throws, and the page goes on", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1));
    dropIn(folderOf(bench), "hello");
    const page = await open(bench, "tab=hello");
    const component = (body: string) =>
      `import { mountComponent } from "runboard"; export const mount = mountComponent(() => { ${body} });`;
    for (const [source, words] of [
      ["export function mount() { throw { code: 7 }; }", '{"code":7}'],
      ["export async function mount() { throw { error: 'No GPU.' }; }", "No GPU."],
      ["export function mount() { throw new Error({}); }", "an object in place of a message"],
      ["export function render() {}", "does not export a function named mount"],
      ["import { Teapot } from 'runboard';", "Teapot"],
      [component("throw { message: 'No font.' };"), "No font."],
    ] as const) {
      await page.route("**/hello/static/index.js", (route) =>
        route.fulfill({ contentType: "text/javascript", body: source }),
      );
      await page.reload();
      await page.getByRole("alert").getByText(words).waitFor();
    }
    await tabButton(page, "Scalars").click();
    assert.ok(await (await chartOf(page, "loss")).isInked());
  });

  test("a tab that throws on leaving does not keep the next from opening", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1));
    dropIn(folderOf(bench), "hello");
    const page = await open(bench, "tab=scalars");
    const body = `export function mount(element) { element.append("Here"); return () => { throw new Error("Stuck"); }; }`;
    await page.route("**/hello/static/index.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
    await tabButton(page, "Hello").click();
    await page.getByText("Here").waitFor();
    await tabButton(page, "Scalars").click();
    assert.ok(await (await chartOf(page, "loss")).isInked());
    assert.match(bench.errors.pop() ?? "", /Stuck/);
  });
});

suite("the confusion matrix", (test) => {
  const pets = (step: number, cats: number[], dogs: number[]) => tensor(PETS, step, [cats, dogs]);
  const countsOf = async (card: Locator) => (await rowsOf(card)).slice(1).map((row) => row.join(" "));

  test("says how to log one, then follows the latest step until the slider picks another", async (bench) => {
    dropIn(folderOf(bench), "confusion_matrix");
    const page = await open(bench, "tab=confusion_matrix");
    await page.getByText("No confusion matrices yet").waitFor();

    const run = bench.run("a").append(pets(10, [6, 2], [3, 1]));
    const card = region(page, "pets in a");
    await becomes(() => countsOf(card), ["cat 6 2", "<dog> 3 1"]);
    const shades = await card
      .locator("td[title]")
      .evaluateAll((cells) => cells.map((cell) => getComputedStyle(cell).backgroundColor));
    assert.equal(new Set(shades).size, 4);

    run.append(pets(20, [7, 1], [1, 3]));
    await becomes(() => countsOf(card), ["cat 7 1", "<dog> 1 3"]);
    await card.getByText("Accuracy 83.3%").waitFor();

    await card.getByRole("slider").press("Home");
    run.append(pets(30, [8, 0], [0, 4]));
    await becomes(() => card.getByRole("slider").getAttribute("max"), "2");
    await page.getByLabel("% of row").check();
    await page.waitForURL(/step=10.*unit=percent/);
    await page.reload();
    await becomes(() => countsOf(card), ["cat 75 25", "<dog> 75 25"]);

    await card.getByRole("slider").press("End");
    await card.getByText("Accuracy 100%").waitFor();
  });

  test("a wrong shape spoils only its own card, at its own step", async (bench) => {
    bench.run("bad").append(pets(1, [1, 2], [3, 4]), pets(2, [1, 2, 3], [4, 5, 6]));
    bench.run("good").append(pets(1, [5, 5], [5, 5]), pets(2, [9, 1], [2, 8]));
    dropIn(folderOf(bench), "confusion_matrix");
    const page = await open(bench, "tab=confusion_matrix");
    const [bad, good] = [region(page, "pets in bad"), region(page, "pets in good")];
    await bad.getByRole("alert").getByText("its shape is [2, 3]").waitFor();
    await becomes(() => countsOf(good), ["cat 9 1", "<dog> 2 8"]);

    await bad.getByRole("slider").press("Home");
    await becomes(() => countsOf(bad), ["cat 1 2", "<dog> 3 4"]);
    await becomes(() => countsOf(good), ["cat 5 5", "<dog> 5 5"]);
  });

  test("each run's card is pinned, enlarged and hidden by itself", async (bench) => {
    for (const name of ["a", "b"]) bench.run(name).append(pets(1, [1, 2], [3, 4]));
    dropIn(folderOf(bench), "confusion_matrix");
    const page = await open(bench, "tab=confusion_matrix");
    const cards = () => page.locator(".rb-card-run").allTextContents();
    await region(page, "pets in b").getByLabel("Full size").click();
    await becomes(cards, ["b"]);
    await page.getByLabel("Pin").click();
    await page.keyboard.press("Escape");
    await becomes(cards, ["b", "a", "b"]);
    await page.getByRole("treeitem", { name: "a" }).click();
    await becomes(cards, ["b", "b"]);
  });
});

suite("the page of plugins", (test) => {
  test("describes a module as soon as it is copied in, and leads to its tab", async (bench) => {
    const page = await open(bench, "");
    await page.getByRole("button", { name: "Plugins" }).click();
    await page.waitForURL(/#page=plugins$/);
    await becomes(() => stateOf(region(page, "scalars")), ["no data"]);
    assert.equal(await region(page, "Search path").getByRole("listitem").first().textContent(), folderOf(bench));
    bench.run("a").append(scalar("loss", 0, 1));
    await becomes(() => stateOf(region(page, "scalars")), ["active"]);

    const path = dropIn(folderOf(bench), "hello");
    const hello = region(page, "hello");
    await becomes(() => stateOf(hello), ["active"]);
    await hello.getByText("Version 1.0 · ABI 1.1").waitFor();
    assert.deepEqual(await hello.getByRole("definition").locator("code, p").allTextContents(), [
      path,
      "--hello_greeting (default: Hello)",
      "What the Hello tab says.",
      "GET  /data/plugin/hello/greeting",
    ]);
    await hello.getByRole("button", { name: "Open its tab" }).click();
    await page.getByText("C++ sees 1 run.").waitFor();
  });

  test("says why a file was refused, until it is mended", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1));
    const page = await open(bench, "");
    await chartOf(page, "loss");
    writeFileSync(join(folderOf(bench), "hello.so"), "<html>404 Not Found</html>".repeat(10), { mode: 0o755 });
    await page.locator(".notices").getByRole("button", { name: "Details" }).click();
    const hello = region(page, "hello");
    await becomes(() => stateOf(hello), ["refused"]);
    assert.match((await hello.locator(".module-reason").textContent()) ?? "", /ELF/);

    dropIn(folderOf(bench), "hello");
    await becomes(() => stateOf(hello), ["active"]);
    await tabButton(page, "Hello").click();
    await becomes(() => page.locator(".notices").textContent(), "");
  });

  test("shows disabled and shadowed modules, which have no tab", async (bench) => {
    const first = dropIn(folderOf(bench), "hello");
    const second = folderOf(bench, "second");
    dropIn(second, "hello");
    dropIn(second, "hello_c");
    const page = await open(bench, "page=plugins", ["--plugin_dir", second, "--disable_plugin", "hello_c"]);
    await becomes(() => stateOf(region(page, "hello")), ["active", "shadowed"]);
    await region(page, "hello").last().locator(".module-reason").getByText(first).waitFor();
    assert.deepEqual(await stateOf(region(page, "hello_c")), ["disabled"]);
    await becomes(() => region(page, "hello").getByRole("button").count(), 1);
    assert.equal(await tabButton(page, "Hello C").count(), 0);
  });
});
