// Measures the first chart of a sweep in runboard and in TensorBoard, and how soon a flushed point follows in runboard.
// Each has read the logs; the browser is the same, with an empty cache. Usage: page BUILD TENSORBOARD [LOGDIR TAG]

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { ChartView } from "../browser/support/chart";
import { EventFile, scalar } from "../browser/support/logs";
import { secondsToShow, secondsUntil, withFolder, withPage, withViewer } from "./viewer";

const [build = "build", tensorboard = "tensorboard", givenLogs, tag = "m0"] = process.argv.slice(2);
const runboard = join(build, "bin/runboard");
const OUR_CHART = `[aria-label="${tag}"][aria-busy=false] .rb-chart[aria-busy=false]`;
const THEIR_CHART = `scalar-card:has(tb-truncated-path[title="${tag}"]):has(tb-data-table-content-row):not(:has(mat-spinner))`;
const SECONDS_TO_LOAD = 8;
const LONGEST_POLL_SECONDS = 26;

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Counts what comes over the wire, headers and all. */
async function meter(page: Page): Promise<{ bytes: number }> {
  const total = { bytes: 0 };
  const protocol = await page.context().newCDPSession(page);
  protocol.on("Network.loadingFinished", ({ encodedDataLength }) => {
    total.bytes += encodedDataLength;
  });
  await protocol.send("Network.enable");
  return total;
}

function firstChart(command: string, logdir: string, selector: string): Promise<{ seconds: number; bytes: number }> {
  return withViewer(command, logdir, async (address) => {
    await sleep(SECONDS_TO_LOAD * 1000);
    const visits = [];
    for (let round = 0; round < 3; round++) {
      const visit = async (page: Page) => {
        const total = await meter(page);
        return { seconds: (await secondsToShow(page, address, selector)) ?? Number.NaN, bytes: total.bytes };
      };
      visits.push(await withPage(visit));
    }
    return { seconds: median(visits.map(({ seconds }) => seconds)), bytes: median(visits.map(({ bytes }) => bytes)) };
  });
}

async function idleBytes(page: Page, address: string): Promise<number> {
  const total = await meter(page);
  await secondsToShow(page, address, OUR_CHART);
  await sleep(5000);
  total.bytes = 0;
  await sleep(LONGEST_POLL_SECONDS * 1000);
  return total.bytes;
}

async function secondsToArrive(page: Page, address: string, file: EventFile): Promise<number[]> {
  await secondsToShow(page, address, OUR_CHART);
  const chart = new ChartView(page, tag);
  const times = [];
  for (let step = 1; step <= 21; step++) {
    await sleep(300);
    const before = String(await chart.legend());
    file.append(scalar(tag, step, step));
    times.push((await secondsUntil(async () => String(await chart.legend()) !== before)) ?? Number.NaN);
  }
  return times;
}

await withFolder(async (scratch) => {
  if (!givenLogs) execFileSync(join(build, "tests/bench/make_logs"), [scratch, "60", "3", "20000", "0", "torch"]);
  const logdir = givenLogs ?? scratch;
  const theirs = await firstChart(tensorboard, logdir, THEIR_CHART);
  const ours = await firstChart(runboard, logdir, OUR_CHART);
  const text = ({ seconds, bytes }: typeof ours) => `${seconds.toFixed(2)} s and ${(bytes / 1000).toFixed(0)} kB`;
  console.log(`The first chart takes ${text(ours)}, and in TensorBoard ${text(theirs)}.`);
  const idle = await withViewer(runboard, logdir, (address) => withPage((page) => idleBytes(page, address)));
  console.log(`With nothing new, the page receives ${idle} bytes in ${LONGEST_POLL_SECONDS} s.`);
});

await withFolder(async (logdir) => {
  const file = new EventFile(logdir, "live").append(scalar(tag, 0, 0));
  const times = await withViewer(runboard, logdir, (address) =>
    withPage((page) => secondsToArrive(page, address, file)),
  );
  console.log(
    `A flushed point shows after ${median(times).toFixed(3)} s, and at most ${Math.max(...times).toFixed(3)} s.`,
  );
});
