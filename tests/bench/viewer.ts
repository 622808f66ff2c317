// What the benchmarks in a browser share.

import { type ChildProcess, spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { launchBrowser } from "../browser/support/browser";

export const PATIENCE_SECONDS = 120;

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let said = "";
    server.stderr?.on("data", (text) => {
      said += text;
      const address = / at (http:\S+\/) /.exec(said)?.[1];
      if (address) resolve(address);
    });
    server.once("exit", () => reject(new Error(`The server ended: ${said}`)));
  });
}

export async function withFolder<T>(use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "runboard-bench-"));
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Starts runboard or TensorBoard, on an empty cache unless the flags name one. */
export function withViewer<T>(
  command: string,
  logdir: string,
  use: (address: string, server: ChildProcess) => Promise<T>,
  moreFlags: readonly string[] = [],
): Promise<T> {
  return withFolder(async (cache) => {
    const flags = ["--logdir", logdir, "--host", "127.0.0.1", "--port", "0", ...moreFlags];
    const server = spawn(command, flags, { env: { ...process.env, XDG_CACHE_HOME: cache } });
    const ended = new Promise((resolve) => server.once("exit", resolve));
    try {
      return await use(await addressOf(server), server);
    } finally {
      server.kill();
      await ended;
    }
  });
}

export async function withPage<T>(use: (page: Page) => Promise<T>): Promise<T> {
  const browser = await launchBrowser();
  try {
    return await use(await browser.newPage({ viewport: { width: 1600, height: 1000 } }));
  } finally {
    await browser.close();
  }
}

/** Undefined if it never holds. Playwright's own waiting backs off to half a second, which is most of what we measure. */
export async function secondsUntil(
  holds: () => Promise<boolean>,
  began = performance.now(),
): Promise<number | undefined> {
  while (!(await holds())) {
    if (performance.now() - began > PATIENCE_SECONDS * 1000) return undefined;
    await sleep(Math.max(10, (performance.now() - began) / 50));
  }
  return (performance.now() - began) / 1000;
}

export async function secondsToShow(page: Page, address: string, selector: string): Promise<number | undefined> {
  const began = performance.now();
  await page.goto(address, { waitUntil: "commit" });
  return secondsUntil(async () => (await page.locator(selector).count()) > 0, began);
}

export async function waitForText(address: string, text: string): Promise<void> {
  const seconds = await secondsUntil(async () => (await (await fetch(address)).text()).includes(text));
  if (seconds === undefined) throw new Error(`${address} never had ${text}`);
}
