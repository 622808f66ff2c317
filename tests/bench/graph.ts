// Measures the time from opening the page to the first view of a large graph, in runboard and in TensorBoard.
// Each starts afresh and has read the logs; the browser is the same, with an empty cache. Usage: graph BUILD TENSORBOARD

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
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
  while (!(await (await fetch(`${address}data/plugin/graphs/info`)).text()).includes('"transformer"')) {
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
    // Playwright's own waiting backs off to half a second, which is most of what we measure.
    while ((await page.locator(selector).count()) === 0) {
      if (performance.now() - began > PATIENCE_SECONDS * 1000) return undefined;
      await sleep(Math.max(20, (performance.now() - began) / 50));
    }
    return (performance.now() - began) / 1000;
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

function comparedWith(theirs: Figures, ours: Figures): string {
  const sooner = ours.seconds && theirs.seconds ? `, ${(theirs.seconds / ours.seconds).toFixed(1)} times sooner` : "";
  return timeOf(ours) + sooner;
}

const [build = "build", tensorboard = "tensorboard"] = process.argv.slice(2);
const runboard = {
  command: join(build, "bin/runboard"),
  fragment: "#tab=graphs&graphs.run=transformer",
  selector: "[data-id]",
};
const peer = { command: tensorboard, fragment: "#graphs", selector: "tf-graph-scene g.node" };
const writeGraph = (logdir: string, size: number) =>
  execFileSync(join(build, "tests/bench/make_graph"), [logdir, String(size)]);

console.log("| Nodes | TensorBoard | runboard, first run | runboard, any other | Its server's memory |");
console.log("| --- | --- | --- | --- | --- |");
for (const size of SIZES) {
  const logdir = mkdtempSync(join(tmpdir(), "runboard-bench-"));
  try {
    writeGraph(logdir, size);
    const theirs = await measure(peer, logdir);
    const first = await measure(runboard, logdir);
    // Only the first run's graph is prepared ahead, so a small one takes that place.
    writeGraph(join(logdir, "a"), 1);
    const other = await measure(runboard, logdir);
    const times = [timeOf(theirs), comparedWith(theirs, first), comparedWith(theirs, other)];
    console.log(`| ${size.toLocaleString("en")} | ${times.join(" | ")} | ${first.serverMib.toFixed(0)} MiB |`);
  } finally {
    rmSync(logdir, { recursive: true });
  }
}
