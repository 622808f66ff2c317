// Measures what must not grow with the logs: memory, reopening, and the cost of a new point.
// Usage: scale BUILD [PART...]. The parts are below. Two of them write 9 GB of logs.

import { type ChildProcess, execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { EventFile, scalar } from "../browser/support/logs";
import { secondsToShow, secondsUntil, waitForText, withFolder, withPage, withViewer } from "./viewer";

const [build = "build", ...asked] = process.argv.slice(2);
const runboard = join(build, "bin/runboard");
const SCALARS = "data/plugin/scalars";
const CHART = ".rb-chart[aria-busy=false]";
const ROUNDS = 11;

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const loaded = (address: string) => waitForText(`${address}data/changes`, '"loading":null');

function withLogs<T>(runs: number, tags: number, steps: number, use: (logdir: string) => Promise<T>): Promise<T> {
  return withFolder((logdir) => {
    execFileSync(join(build, "tests/bench/make_logs"), [logdir, runs, tags, steps, 0, "torch"].map(String));
    execFileSync("sync");
    return use(logdir);
  });
}

function appendTo(folder: string, record: Buffer): void {
  appendFileSync(join(folder, readdirSync(folder)[0] ?? ""), record);
}

const mibOf = ({ pid }: ChildProcess, field: string) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

/** By thread, since some end. */
function cpuNanoseconds({ pid }: ChildProcess): Map<string, number> {
  const of = (thread: string) => Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, "utf8"), 10);
  return new Map(readdirSync(`/proc/${pid}/task`).map((thread) => [thread, of(thread)]));
}

async function millisecondsFor(url: string): Promise<number> {
  const began = performance.now();
  const answer = await fetch(url, { headers: { "Accept-Encoding": "identity" } });
  await answer.arrayBuffer();
  if (!answer.ok) throw new Error(`${url} has the status ${answer.status}`);
  return performance.now() - began;
}

/** Appends, and waits until the server has seen it. */
async function grow(address: string, append: () => void): Promise<void> {
  const { instance, version } = await (await fetch(`${address}data/changes`)).json();
  append();
  await fetch(`${address}data/changes?instance=${instance}&since=${version}`);
  await sleep(50);
}

/** The seconds from launch until the first screen and Health are drawn, and the anonymous MiB by then. */
function visit(logdir: string, cache: string): Promise<[number, number]> {
  return withPage((page) => {
    const began = performance.now();
    const look = async (address: string, server: ChildProcess): Promise<[number, number]> => {
      await loaded(address);
      await secondsToShow(page, address, CHART);
      await secondsUntil(async () => (await page.locator("[aria-busy=true]").count()) === 0);
      await page.getByRole("button", { name: "Health", exact: true }).click();
      await waitForText(`${address}data/annotations`, '"pending":false');
      await secondsUntil(async () => (await page.locator("[aria-busy=true]").count()) === 0);
      return [(performance.now() - began) / 1000, mibOf(server, "RssAnon")];
    };
    return withViewer(runboard, logdir, look, ["--cache_dir", cache]);
  });
}

async function reopen(): Promise<void> {
  for (const steps of [125_000, 1_250_000]) {
    const visits = await withLogs(8, 20, steps, (logdir) =>
      withFolder(async (cache) => {
        await visit(logdir, cache);
        return [await visit(logdir, cache), await visit(logdir, cache), await visit(logdir, cache)];
      }),
    );
    const [seconds, mib] = [0, 1].map((figure) => median(visits.map((each) => each[figure] ?? Number.NaN)));
    console.log(`${(160 * steps) / 1e6} million points reopen in ${seconds?.toFixed(2)} s and ${mib?.toFixed(1)} MiB.`);
  }
}

function bounded(): Promise<void> {
  const serve = async (address: string, server: ChildProcess) => {
    const began = performance.now();
    await loaded(address);
    const seconds = (performance.now() - began) / 1000;
    await fetch(`${address}data/plugin/health/findings`);
    for (let tag = 0; tag < 20; tag++) {
      for (const route of ["chart?runs=0-7", "chart?runs=0-7&smoothing=0.9", "groups?group=0-7"])
        await millisecondsFor(`${address}${SCALARS}/${route}&tag=m${tag}&width=1000`);
    }
    const peak = mibOf(server, "VmHWM").toFixed(0);
    console.log(
      `Under 256 MiB, 200 million points load in ${seconds.toFixed(1)} s, and peak at ${peak} MiB when served.`,
    );
  };
  return withLogs(8, 20, 1_250_000, (logdir) =>
    withViewer(runboard, logdir, serve, [`--memory_bytes=${256 * 2 ** 20}`]),
  );
}

async function append(): Promise<void> {
  for (const runs of [2000, 20_000]) {
    const measure = (logdir: string, address: string, server: ChildProcess) =>
      withPage(async (page) => {
        await loaded(address);
        await secondsToShow(page, `${address}#scalars.tags=m0`, CHART);
        // Among so many, a run is watched once it has been seen to grow.
        await grow(address, () => appendTo(join(logdir, "run7"), scalar("m0", 100, 0.5)));
        await sleep(runs);
        const costs = [];
        for (let step = 101; step < 101 + 3 * ROUNDS; step++) {
          const before = cpuNanoseconds(server);
          appendTo(join(logdir, "run7"), scalar("m0", step, 0.5));
          await sleep(1500);
          const spent = [...cpuNanoseconds(server)].map(([thread, now]) => now - (before.get(thread) ?? 0));
          costs.push(spent.reduce((sum, each) => sum + each) / 1e6);
        }
        const mean = costs.reduce((sum, each) => sum + each) / costs.length;
        console.log(
          `Among ${runs} runs, a point costs ${median(costs).toFixed(1)} ms of CPU; the mean is ${mean.toFixed(1)}.`,
        );
      });
    await withLogs(runs, 5, 100, (logdir) =>
      withViewer(runboard, logdir, (address, server) => measure(logdir, address, server)),
    );
  }
}

function smoothing(): Promise<void> {
  const steps = 10_000_000;
  return withLogs(1, 1, steps, (logdir) =>
    withViewer(runboard, logdir, async (address) => {
      await loaded(address);
      const chart = `${address}${SCALARS}/chart?tag=m0&runs=0&width=1000`;
      const [plain, smoothed] = [[] as number[], [] as number[]];
      const first = await millisecondsFor(`${chart}&smoothing=0.99`);
      for (let round = 0; round < 3 * ROUNDS; round++) {
        await grow(address, () => appendTo(join(logdir, "run0"), scalar("m0", steps + round, 0.5)));
        plain.push(await millisecondsFor(chart));
        smoothed.push(await millisecondsFor(`${chart}&smoothing=0.99`));
      }
      const [one, other] = [plain, smoothed].map((times) => median(times).toFixed(1));
      console.log(
        `10 million points: ${one} ms, and smoothed ${other} ms after an append, ${first.toFixed(0)} ms at first.`,
      );
    }),
  );
}

function groups(): Promise<void> {
  const points = 10_000;
  return withFolder((logdir) => {
    const pointOf = (run: number, index: number) => scalar("loss", 100 * index + run, Math.random());
    const files = Array.from({ length: 100 }, (_, run) =>
      new EventFile(logdir, `run${run}`).append(...Array.from({ length: points }, (_, index) => pointOf(run, index))),
    );
    return withViewer(runboard, logdir, async (address) => {
      await loaded(address);
      const { runs } = await (await fetch(`${address}data/changes`)).json();
      for (const size of [10, 100]) {
        const ids = runs.slice(0, size).map(({ id }: { id: number }) => id);
        const line = (width: number) => `${address}${SCALARS}/groups?tag=loss&group=${ids}&width=${width}`;
        const [anew, grown] = [[] as number[], [] as number[]];
        for (let round = 0; round < ROUNDS; round++) {
          anew.push(await millisecondsFor(line(1000 + round)));
          await grow(address, () => files[0]?.append(pointOf(0, points + size * 2 + round)));
          grown.push(await millisecondsFor(line(1000)));
        }
        console.log(
          `A group of ${size} runs takes ${median(anew).toFixed(1)} ms, and ${median(grown).toFixed(1)} ms after an append.`,
        );
      }
    });
  });
}

function csv(): Promise<void> {
  return withLogs(8, 20, 125_000, (logdir) =>
    withFolder(async (cache) => {
      const seconds = () => {
        const began = performance.now();
        const { status } = spawnSync(runboard, ["export", "--logdir", logdir, "--cache_dir", cache], {
          stdio: "ignore",
        });
        return status === 0 ? (performance.now() - began) / 1000 : Number.NaN;
      };
      seconds();
      console.log(
        `CSV is exported at ${(20 / median([seconds(), seconds(), seconds()])).toFixed(1)} million rows a second.`,
      );
    }),
  );
}

const parts = new Map(Object.entries({ reopen, bounded, append, smoothing, groups, csv }));
for (const name of asked.length > 0 ? asked : parts.keys()) {
  const part = parts.get(name);
  if (!part) throw new Error(`There is no part ${name}; there are: ${[...parts.keys()].join(" ")}`);
  await part();
}
