// Gives each test a log directory, a server and a fresh browser profile, and clears them away.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { launchBrowser } from "./browser";
import { EventFile } from "./logs";
import { Server } from "./server";

/** Only so that a broken test ends. Nothing here is timed. */
const PATIENCE_MS = 30_000;

export class Bench {
  readonly folder = mkdtempSync(join(tmpdir(), "runboard-"));
  /** It does not exist until a run is written. */
  readonly logdir = join(this.folder, "logs");
  /** Uncaught exceptions and breaches of the CSP. Any of them fails the test. */
  readonly errors: string[] = [];
  readonly #browser: Browser;
  readonly #servers: Server[] = [];

  constructor(browser: Browser) {
    this.#browser = browser;
  }

  run(name: string, start?: number): EventFile {
    return new EventFile(this.logdir, name, start);
  }

  async serve(flags?: readonly string[], binary?: string): Promise<Server> {
    const server = await Server.start(this.logdir, flags, binary);
    this.#servers.push(server);
    return server;
  }

  /** A blank page in a profile of its own. */
  async newPage(options: BrowserContextOptions = {}): Promise<Page> {
    const page = await this.#browser.newPage({ viewport: { width: 1400, height: 900 }, timezoneId: "UTC", ...options });
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) this.errors.push(message.text());
    });
    return page;
  }

  /** Serves the logs and opens the page, at `#fragment`. */
  async open(fragment = ""): Promise<Page> {
    const [server, page] = await Promise.all([this.serve(), this.newPage()]);
    await page.goto(`${server.url}#${fragment}`);
    return page;
  }

  async close(): Promise<void> {
    await Promise.all(this.#browser.contexts().map((context) => context.close()));
    await Promise.all(this.#servers.map((server) => server.stop()));
    rmSync(this.folder, { recursive: true });
  }
}

type Test = (name: string, body: (bench: Bench) => Promise<void>) => void;

/** A group of tests that share one browser. */
export function suite(name: string, define: (test: Test) => void): void {
  describe(name, () => {
    let browser: Browser;
    before(async () => {
      browser = await launchBrowser();
    });
    after(() => browser?.close());
    define((testName, body) =>
      it(testName, async () => {
        const bench = new Bench(browser);
        try {
          await body(bench);
          assert.deepEqual(bench.errors, []);
        } finally {
          await bench.close();
        }
      }));
  });
}

/** Waits until `check` passes, for what the browser has no event for, such as pixels. Fails with its last complaint. */
export async function eventually(check: () => Promise<void> | void): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(20);
    }
  }
}

/** Waits until `read` gives `expected`. */
export function becomes<T>(read: () => Promise<T> | T, expected: T): Promise<void> {
  return eventually(async () => assert.deepEqual(await read(), expected));
}

/** The keys in the fragment of a page's address. */
export const addressOf = (page: Page) => new URLSearchParams(new URL(page.url()).hash.slice(1));
