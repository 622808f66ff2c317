// The shell: where it can be embedded, what it says when things go wrong, and how it hosts a tab.

import assert from "node:assert/strict";
import { cpSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { ChartView, chartOf, runRow } from "./support/chart";
import { curve, scalar } from "./support/logs";
import { BINARY } from "./support/server";
import { becomes, suite } from "./support/suite";

const MAX_FIRST_PAGE_BYTES = 150_000;

/** Adds a tab to the server's listing, as a plugin with this module would. */
async function addTab(page: Page, name: string, source: string): Promise<void> {
  const module = `data/plugin/${name}/static/index.js`;
  await page.route(`**/${module}`, (route) => route.fulfill({ contentType: "text/javascript", body: source }));
  await page.route("**/data/plugins_listing", async (route) => {
    const listing = await (await route.fetch()).json();
    const tab = { enabled: false, tab_name: name, runboard: { module, style: null, order: -1 } };
    await route.fulfill({ json: { ...listing, [name]: tab } });
  });
}

suite("the shell", (test) => {
  test("needs under 150 kB of gzipped script and style for its first chart", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    const bodies: Promise<Buffer>[] = [];
    page.on("response", (response) => /\.(js|css)$/.test(response.url()) && bodies.push(response.body()));
    await page.goto(server.url);
    await chartOf(page, "loss");
    const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
    assert.ok(sizes.length >= 6, "the kit, the shell and the dashboard each have both");
    assert.ok(sizes.reduce((sum, size) => sum + size) < MAX_FIRST_PAGE_BYTES, sizes.join(" + "));
  });

  test("works under a path prefix and an experiment, with the window title", async (bench) => {
    bench.run("a").append(curve("loss", { to: 10 }, (step) => step));
    const server = await bench.serve(["--path_prefix", "/team/board", "--window_title", "<Sweep> 7"]);
    const page = await bench.newPage();
    for (const url of [server.url, `${server.url}experiment/42/`]) {
      await page.goto(url);
      assert.ok(await (await chartOf(page, "loss")).isInked(), url);
      await becomes(() => page.title(), "<Sweep> 7");
    }
  });

  test("works in a notebook's frame, where storage throws", async (bench) => {
    bench.run("a").append(curve("loss", { to: 10 }, (step) => step));
    const [server, page] = [await bench.serve(), await bench.newPage({ colorScheme: "dark" })];
    await page.addInitScript(`Object.defineProperty(window, "localStorage", { get() { throw new Error("Denied"); } })`);
    await page.route(`${server.url}notebook`, (route) =>
      route.fulfill({
        contentType: "text/html",
        body: `<iframe name="cell" src="./" sandbox="allow-scripts allow-same-origin" width="700" height="800"></iframe>`,
      }),
    );
    await page.goto(`${server.url}notebook`);
    const frame = page.frame("cell");
    assert.ok(frame);
    assert.ok(await (await chartOf(frame, "loss")).isInked());

    const background = () => frame.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const dark = await background();
    await frame.getByLabel("Switch to the light theme").click();
    assert.notEqual(await background(), dark);
  });

  test("the printed address signs in, and leaves its token nowhere that a script can read", async (bench) => {
    for (const name of ["adam", "sgd"]) bench.run(name).append(scalar("loss", 0, 1));
    const [server, page] = [await bench.serve(["--auth"]), await bench.newPage()];
    const { origin, searchParams } = new URL(server.url);
    assert.ok(searchParams.get("token"));
    await page.goto(`${server.url}#runs=adam`);
    assert.deepEqual(await (await chartOf(page, "loss")).legend(), ["1"]);
    await runRow(page, "adam").waitFor();
    assert.equal(page.url(), `${origin}/#runs=adam`);
    assert.equal(await page.evaluate(() => document.cookie), "");
  });

  test("waits for a log directory that is missing, and says how to fill it", async (bench) => {
    const page = await bench.open();
    await page.locator(".notices").getByText(bench.logdir).waitFor();
    await page.getByText("No scalars yet").waitFor();
    assert.deepEqual(await page.getByRole("term").allTextContents(), ["PyTorch", "Keras", "JAX"]);

    bench.run("a").append(scalar("loss", 0, 1));
    assert.ok(await (await chartOf(page, "loss")).isInked());
    await becomes(() => page.locator(".notices").textContent(), "");
  });

  test("does not say Live while logs cannot be read", async (bench) => {
    writeFileSync(bench.logdir, "");
    const page = await bench.open();
    const status = () => page.getByRole("banner").locator(".status").allTextContents();
    await page.locator(".notices").getByText("is a file").waitFor();
    assert.deepEqual(await status(), ["Not up to date"]);

    rmSync(bench.logdir);
    bench.run("a").append(scalar("loss", 0, 1));
    await becomes(status, ["Live"]);
  });

  test("shows how far the server has read, and does not yet call the logs empty", async (bench) => {
    const [server, page] = [await bench.serve(), await bench.newPage()];
    // Real logs of any size that a test can write are read before the page has opened.
    const loading = { bytes_done: 25e6, bytes_total: 100e6, files_done: 1, files_total: 4 };
    const changes = await (await page.request.get(`${server.url}data/changes`)).json();
    await page.route("**/data/changes*", (route) => route.fulfill({ json: { ...changes, loading } }));
    await page.goto(server.url);
    await page.getByText("Read 25 MB of 100 MB").waitFor();
    await page.getByText("Reading the logs…").waitFor();
    assert.equal(await page.getByRole("progressbar").evaluate((bar: HTMLProgressElement) => bar.position), 0.25);
  });

  test("reports a damaged record by file and offset, and draws the rest", async (bench) => {
    const file = bench.run("a").append(curve("loss", { to: 5 }, (step) => step));
    const offset = statSync(file.path).size;
    file.append(
      scalar("loss", 5, 5).fill(0xff, 20, 21),
      curve("loss", { from: 6, to: 10 }, (step) => step),
    );
    const page = await bench.open();
    await page.getByText("Skipped 1 damaged part of the logs in run a.").click();
    const detail = await page.locator(".notices li").textContent();
    assert.match(detail ?? "", new RegExp(`events\\.out\\.tfevents.* at offset ${offset}: \\w`));
    assert.deepEqual(await (await chartOf(page, "loss")).legend(), ["9"]);
  });

  test("shows a failure in the server's words, in that card alone, and tries again", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1), scalar("accuracy", 0, 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    await page.route(/chart\?tag=loss/, (route) => route.fulfill({ status: 500, json: { error: "Out of memory." } }));
    await page.goto(server.url);
    const loss = new ChartView(page, "loss");
    assert.equal(await loss.card.getByRole("alert").locator("p").textContent(), "Out of memory.");
    assert.ok(await (await chartOf(page, "accuracy")).isInked());

    await page.unrouteAll();
    await loss.press("Try again");
    assert.ok(await (await loss.drawn()).isInked());
  });

  test("says so when no plugins are loaded", async (bench) => {
    // A copy of the installed tree, without its plugins.
    const alone = join(bench.folder, "bin", "runboard");
    cpSync(BINARY, alone);
    const filter = (path: string) => !path.endsWith("plugins");
    cpSync(join(BINARY, "../../lib"), join(bench.folder, "lib"), { recursive: true, filter });
    const [server, page] = [await bench.serve([], alone), await bench.newPage()];
    await page.goto(server.url);
    assert.equal(await page.getByRole("main").getByRole("heading").textContent(), "No plugins are loaded");
  });

  test("mounts a tab in plain JavaScript, shares the kit with it, and lets it clean up", async (bench) => {
    for (const name of ["a", "b"]) bench.run(name).append(scalar("loss", 0, 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    await addTab(
      page,
      "hello",
      `import { effect, selectedRuns } from "runboard";
       export function mount(element) {
         const stop = effect(() => { element.textContent = "Hello " + selectedRuns.value.map((run) => run.name); });
         return () => { stop(); document.title = "Goodbye"; };
       }`,
    );
    await page.goto(server.url);
    await chartOf(page, "loss");
    assert.deepEqual(await page.getByRole("navigation").getByRole("button").allTextContents(), ["Scalars", "Health"]);

    await page.getByRole("button", { name: "More dashboards" }).click();
    await page.getByRole("button", { name: "hello" }).click();
    await page.getByText("Hello a,b").waitFor();
    await page.getByRole("treeitem", { name: "a" }).click();
    await page.getByText("Hello b").waitFor();
    await page.getByRole("button", { name: "Scalars" }).click();
    await becomes(() => page.title(), "Goodbye");
  });

  test("says why a tab could not start, and the others still work", async (bench) => {
    bench.run("a").append(scalar("loss", 0, 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    await addTab(page, "broken", `export function mount() { throw new Error("No WebGL."); }`);
    await page.goto(`${server.url}#tab=broken`);
    await page.getByText("The broken tab could not start: No WebGL.").waitFor();
    await page.getByRole("button", { name: "Scalars" }).click();
    assert.ok(await (await chartOf(page, "loss")).isInked());
  });
});
