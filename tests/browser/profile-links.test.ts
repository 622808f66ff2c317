// The Profile tab's links, in a notebook: a sandboxed frame of another site, behind a proxy that strips a prefix.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import type { Frame, Locator, Page } from "playwright-core";
import { freePort } from "./support/grpc";
import { inNotebook } from "./support/notebook";
import { type Bench, becomes, eventually, suite } from "./support/suite";

const INSTRUCTION = "wrapped_tanh";
const OP = `jit_train_step/${INSTRUCTION}`;

/** One view, as it is seen in a frame or in a page of its own. */
class Tab {
  constructor(readonly view: Frame | Page) {}

  get opLink(): Locator {
    return this.view.getByRole("table", { name: "Ops" }).getByRole("link", { name: OP, exact: true });
  }

  get hloLink(): Locator {
    return this.view.getByRole("complementary", { name: "Selection" }).getByRole("link", { name: INSTRUCTION });
  }

  async showsEvents(): Promise<void> {
    await this.hloLink.waitFor();
    await becomes(() => this.view.getByLabel("Matches", { exact: true }).textContent(), "1 of 5");
  }

  async showsNode(): Promise<void> {
    await this.view
      .getByRole("complementary", { name: "Details" })
      .getByRole("heading", { name: INSTRUCTION })
      .waitFor();
    await this.view.locator(`[data-id=${INSTRUCTION}]`).waitFor();
  }
}

/** Runs `body` on the table of ops, and checks that nothing left the frame or the proxy's prefix. */
async function fromOps(bench: Bench, body: (tab: Tab, cell: Frame) => Promise<void>): Promise<void> {
  cpSync("tests/fixtures/profile/jax_mlp", bench.logdir, { recursive: true });
  const [server, page] = [await bench.serve(), await bench.newPage()];
  await inNotebook(server.url, "tab=profile&profile.view=ops", async ({ url, proxyUrl, strays }) => {
    await page.goto(url);
    const cell = page.frame("cell");
    assert.ok(cell);
    await body(new Tab(cell), cell);
    assert.deepEqual(
      page
        .context()
        .pages()
        .map((each) => each.url()),
      [url],
    );
    assert.ok(cell.url().startsWith(`${proxyUrl}#`), cell.url());
    // A page of its own asks for an icon at the root.
    assert.deepEqual(
      strays.filter((path) => path !== "/favicon.ico"),
      [],
    );
  });
}

async function reload(cell: Frame): Promise<void> {
  await Promise.all([cell.waitForNavigation(), cell.evaluate(() => void setTimeout(() => location.reload()))]);
}

/** As the browser's own buttons do, from outside the frame. */
const go = (cell: Frame, entries: number) => cell.page().evaluate((delta) => history.go(delta), entries);

suite("profile links", (test) => {
  test("a row leads to its events and on to its node, and Back and Forward retrace the way", (bench) =>
    fromOps(bench, async (tab, cell) => {
      await cell.getByLabel("Filter rows").fill("tanh");
      await tab.opLink.click();
      await tab.showsEvents();
      await tab.hloLink.click();
      await tab.showsNode();

      await go(cell, -1);
      await tab.showsEvents();
      await go(cell, -1);
      await tab.opLink.waitFor();
      assert.equal(await cell.getByLabel("Filter rows").inputValue(), "tanh");
      await go(cell, 2);
      await tab.showsNode();

      await cell.getByRole("link", { name: `5 events of ${INSTRUCTION} in the timeline` }).click();
      await tab.showsEvents();
    }));

  test("each place survives a reload, and so does the way back", (bench) =>
    fromOps(bench, async (tab, cell) => {
      await tab.opLink.click();
      await tab.showsEvents();
      await eventually(() => assert.match(cell.url(), /profile\.event=/));
      await reload(cell);
      await tab.showsEvents();
      await tab.hloLink.click();
      await tab.showsNode();
      await reload(cell);
      await tab.showsNode();
      await go(cell, -2);
      await tab.opLink.waitFor();
    }));

  test("a copied link opens the same place in another browser, whatever was profiled since", (bench) =>
    fromOps(bench, async (tab) => {
      const copy = (link: Locator) => link.evaluate((anchor: HTMLAnchorElement) => anchor.href);
      const toEvents = await copy(tab.opLink);
      await tab.opLink.click();
      const toNode = await copy(tab.hloLink);
      cpSync("tests/fixtures/profile/tf_keras", bench.logdir, { recursive: true });

      const [first, second] = [await bench.newPage(), await bench.newPage()];
      await first.goto(toEvents);
      await new Tab(first).showsEvents();
      await second.goto(toNode);
      await new Tab(second).showsNode();
    }));

  test("a capture can be started there, although the frame may submit no form", (bench) =>
    fromOps(bench, async (_, cell) => {
      const closed = `127.0.0.1:${await freePort()}`;
      await cell.getByRole("button", { name: "Capture" }).click();
      await cell.getByLabel("Retries").fill("0");
      await cell.getByLabel("Profiler addresses").fill(closed);
      await cell.getByLabel("Profiler addresses").press("Enter");
      await cell.getByRole("alert").getByText(`Could not reach a profiler server at ${closed}`).waitFor();
    }));
});
