// Measures the time from opening the page to the first view of a large graph, in runboard and in TensorBoard.
// Each starts afresh and has read the logs; the browser is the same, with an empty cache. Usage: graph BUILD TENSORBOARD

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errors } from "playwright-core";
import { launchBrowser } from "../browser/support/browser";

const SIZES = [10_000, 30_000, 100_000];
const PATIENCE_SECONDS = 120;

interface Viewer {
  command: string;
  fragment: string;
  /** A node of the drawn graph. */
  selector: string;
}

interface Figures {
  /** Undefined if nothing was drawn in time. */
  seconds: number | undefined;
  serverMib: number;
}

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

async function waitForGraph(address: string): Promise<void> {
  const deadline = Date.now() + PATIENCE_SECONDS * 1000;
  while (!(await (await fetch(`${address}data/plugin/graphs/info`)).text()).includes("transformer")) {
    if (Date.now() > deadline) throw new Error(`${address} never listed the graph`);
    await sleep(50);
  }
}

async function secondsToDraw(address: string, selector: string): Promise<number | undefined> {
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
    const began = performance.now();
    await page.goto(address, { waitUntil: "commit" });
    await page
      .locator(selector)
      .first()
      .waitFor({ state: "attached", timeout: PATIENCE_SECONDS * 1000 });
    return (performance.now() - began) / 1000;
  } catch (error) {
    if (error instanceof errors.TimeoutError) return undefined;
    throw error;
  } finally {
    await browser.close();
  }
}

async function measure(viewer: Viewer, logdir: string): Promise<Figures> {
  const server = spawn(viewer.command, ["--logdir", logdir, "--host", "127.0.0.1", "--port", "0"]);
  try {
    const address = await addressOf(server);
    await waitForGraph(address);
    const seconds = await secondsToDraw(address + viewer.fragment, viewer.selector);
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1];
    return { seconds, serverMib: Number(peak) / 1024 };
  } finally {
    server.kill();
  }
}

function timeOf({ seconds }: Figures): string {
  return seconds === undefined ? `not in ${PATIENCE_SECONDS} s` : `${seconds.toFixed(2)} s`;
}

const [build = "build", tensorboard = "tensorboard"] = process.argv.slice(2);
console.log("| Nodes | runboard | Its server's memory | TensorBoard | Sooner |\n| --- | --- | --- | --- | --- |");
for (const size of SIZES) {
  const logdir = mkdtempSync(join(tmpdir(), "runboard-bench-"));
  try {
    execFileSync(join(build, "tests/bench/make_graph"), [logdir, String(size)]);
    const ours = await measure(
      { command: join(build, "bin/runboard"), fragment: "#tab=graphs", selector: "[data-id]" },
      logdir,
    );
    const theirs = await measure(
      { command: tensorboard, fragment: "#graphs", selector: "tf-graph-scene g.node" },
      logdir,
    );
    const sooner = ours.seconds && theirs.seconds ? `${(theirs.seconds / ours.seconds).toFixed(1)} times` : "";
    const cells = [size.toLocaleString("en"), timeOf(ours), `${ours.serverMib.toFixed(0)} MiB`, timeOf(theirs), sooner];
    console.log(`| ${cells.join(" | ")} |`);
  } finally {
    rmSync(logdir, { recursive: true });
  }
}
