// Measures the time from opening the page to the first view of a large graph, in runboard and in TensorBoard.
// Each starts afresh and has read the logs; the browser is the same, with an empty cache. Usage: graph BUILD TENSORBOARD

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PATIENCE_SECONDS, secondsToShow, waitForText, withFolder, withPage, withViewer } from "./viewer";

const SIZES = [10_000, 30_000, 100_000];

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

function measure(viewer: Viewer, logdir: string): Promise<Figures> {
  return withViewer(viewer.command, logdir, async (address, server) => {
    await waitForText(`${address}data/plugin/graphs/info`, '"transformer"');
    const seconds = await withPage((page) => secondsToShow(page, address + viewer.fragment, viewer.selector));
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1];
    return { seconds, serverMib: Number(peak) / 1024 };
  });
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
  await withFolder(async (logdir) => {
    writeGraph(logdir, size);
    const theirs = await measure(peer, logdir);
    const first = await measure(runboard, logdir);
    // Only the first run's graph is prepared ahead, so a small one takes that place.
    writeGraph(join(logdir, "a"), 1);
    const other = await measure(runboard, logdir);
    const times = [timeOf(theirs), comparedWith(theirs, first), comparedWith(theirs, other)];
    console.log(`| ${size.toLocaleString("en")} | ${times.join(" | ")} | ${first.serverMib.toFixed(0)} MiB |`);
  });
}
