// Names from the logs are only ever text. Every tab is shown logs in which each name is markup.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { freePort, Program } from "./support/grpc";
import { curve, editRecords, field, graphDef, integerField, numbers, scalar, strings, tensor } from "./support/logs";
import { bitmap, wave } from "./support/pictures";
import { type Bench, eventually, suite } from "./support/suite";
import { hparams } from "./support/sweep";

/** Short enough to fit over the start of a name in a recording, whose lengths must stay as they are. */
const ELEMENT = "<x-x>";

/** A name, whose `role` tells it from the others. */
const marked = (role: string) => `${role}${ELEMENT}<img src=x onerror=alert(1)><b data-injected>`;
const RUN = marked("run");

/** Writes the element over the start of each of the `names`. */
function overwriting(...names: string[]) {
  const pattern = new RegExp(names.join("|"), "g");
  return (bytes: Buffer) =>
    Buffer.from(
      bytes.toString("latin1").replace(pattern, (name) => ELEMENT + name.slice(ELEMENT.length)),
      "latin1",
    );
}

function write(bench: Bench, name: string, content: string | Buffer): void {
  writeFileSync(join(bench.logdir, RUN, name), content);
}

function writeSummaries(bench: Bench): void {
  const series = (plugin: string) => ({ plugin, tag: marked(plugin) });
  const layout = field(
    2,
    field(1, marked("category")),
    field(2, field(1, marked("chart")), field(2, field(1, "^tag"))),
  );
  const vertices = { ...series("mesh"), content: Buffer.concat([field(2, marked("mesh")), integerField(3, 1)]) };
  const node = (name: string, ...more: Buffer[]) => field(1, field(1, name), field(2, marked("op")), ...more);
  const attribute = field(5, field(1, marked("key")), field(2, field(2, marked("attribute"))));
  bench.run(RUN).append(
    scalar(marked("tag"), 0, 0, { displayName: marked("display"), description: marked("description") }),
    curve(marked("tag"), { from: 1, to: 10 }, (step) => (step < 8 ? step : Number.NaN)),
    scalar(`${marked("group")}/loss`, 0, 1),
    // Damaged, for the notice.
    scalar("lost", 0, 1).fill(0xff, 20, 21),
    strings({ plugin: "custom_scalars", tag: "custom_scalars__config__" }, 0, [], [layout]),
    hparams({ [marked("hparam")]: marked("value") }),
    strings(series("images"), 0, [3], ["4", "4", bitmap(4, 4, [200, 0, 0])]),
    strings(series("audio"), 0, [1, 2], [wave([0, 1, 0]), marked("clip")]),
    strings(series("text"), 0, [], [marked("earlier")]),
    strings(series("text"), 1, [], [marked("words")]),
    ...[0, 1].map((step) => tensor(series("histograms"), step, [[0, 1, 5]])),
    tensor(series("pr_curves"), 0, Array(6).fill([1, 0.5])),
    numbers(vertices, 0, [1, 3, 3], [0, 0, 0, 1, 0, 0, 0, 1, 0]),
    graphDef(Buffer.concat([node(marked("in")), node(marked("node"), field(3, marked("in")), attribute)])),
  );
  bench.run("plain").append(hparams({ [marked("hparam")]: "plain" }), scalar(`${marked("group")}/loss`, 0, 2));
}

function writeEmbedding(bench: Bench): void {
  write(bench, "v.tsv", "1\t0\t0\n0\t1\t0\n0\t0\t1\n");
  const rows = ["label", "near", "far"].map((role) => `${marked(role)}\t${marked("class")}\n`);
  write(bench, "m.tsv", `word\t${marked("column")}\n${rows.join("")}`);
  write(
    bench,
    "projector_config.pbtxt",
    `embeddings { tensor_name: "${marked("embedding")}" tensor_path: "v.tsv" metadata_path: "m.tsv" }`,
  );
}

function writeTrace(bench: Bench): void {
  const lane = { pid: 1, tid: 1 };
  const span = { ph: "X", ...lane, ts: 0, dur: 1000 };
  const traceEvents = [
    { ph: "M", ...lane, name: "process_name", args: { name: marked("process") } },
    { ph: "M", ...lane, name: "thread_name", args: { name: marked("thread") } },
    { ...span, cat: "user_annotation", name: "ProfilerStep#1" },
    { ...span, cat: "cpu_op", name: marked("event"), dur: 990, args: { [marked("key")]: marked("argument") } },
    { ...span, pid: 0, cat: "kernel", name: marked("kernel") },
  ];
  write(bench, `${marked("host")}.pt.trace.json`, JSON.stringify({ traceEvents }));
}

/** Its names are those of ops, op types and functions, and stand in its source code too. */
function writeDump(bench: Bench): void {
  const fixture = "tests/fixtures/debugger_v2/full_health";
  const edit = overwriting("values", "Unpack", "inner");
  for (const name of readdirSync(fixture)) write(bench, name, editRecords(readFileSync(join(fixture, name)), edit));
}

/** Throws in the page, which fails the test, if an element of the markup is ever there, however briefly. */
function watchForElements(): void {
  const selector = "x-x, img[src=x], [data-injected]";
  new MutationObserver((changes) => {
    for (const node of changes.flatMap(({ addedNodes }) => [...addedNodes])) {
      if (node instanceof Element && (node.matches(selector) || node.querySelector(selector))) {
        throw new Error(`Markup became an element at ${location.hash}: ${node.outerHTML}`);
      }
    }
  }).observe(document, { childList: true, subtree: true });
}

function shows(within: Locator, ...texts: string[]): Promise<void> {
  return eventually(async () => {
    const shown = (await within.allTextContents()).join("\n");
    for (const text of texts) assert.ok(shown.includes(text), `${within} lacks ${text}, and has: ${shown}`);
  });
}

/** The names of these roles are there, letter for letter. */
const names = (within: Locator, ...roles: string[]) => shows(within, ...roles.map(marked));

/** Opens a view, and gives the part of the page that the tab fills. */
type Visit = (keys: Record<string, string>) => Promise<Locator>;

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).first();

async function chartTooltip(page: Page, ...roles: string[]): Promise<void> {
  await page.locator(".rb-chart[aria-busy=false] .rb-plot").last().hover();
  await names(page.getByRole("tooltip"), ...roles);
}

async function checkShell(page: Page, visit: Visit): Promise<void> {
  await visit({ tab: "scalars" });
  await names(page.getByRole("complementary", { name: "Runs" }), "run");
  await names(page.locator(".notices p"), "module");
  await page.locator(".notices summary").click();
  await names(page.locator(".notices summary"), "run");
  await names(page.locator(".notices li"), "run");
  await names(await visit({ page: "plugins" }), "module");
}

async function checkScalars(page: Page, visit: Visit): Promise<void> {
  await names(await visit({ tab: "scalars" }), "group", "display", "tag", "run");
  await chartTooltip(page, "run");
  await names(await visit({ tab: "scalars", "scalars.full": marked("tag") }), "description");
  await names(page.getByRole("region", { name: "Runs in this chart" }), "run");
  await names(await visit({ tab: "custom_scalars" }), "category", "chart", "run");
  await chartTooltip(page, "run");
  await names(await visit({ tab: "health" }), "run", "tag");

  await visit({ tab: "scalars", table: "1" });
  await names(page.getByRole("region", { name: "Run table" }), "run", "hparam", "value", "group");
  await names(await visit({ tab: "scalars", "group.by": marked("hparam") }), "value");
  for (const view of ["parallel", "scatter"]) {
    await names(await visit({ tab: "hparams", "hparams.view": view }), "run", "hparam", "value", "group");
  }
}

async function checkSummaries(page: Page, visit: Visit): Promise<void> {
  for (const tab of ["images", "histograms", "mesh"]) await names(await visit({ tab }), tab, "run");
  await names(await visit({ tab: "audio" }), "audio", "run", "clip");
  await names(await visit({ tab: "text" }), "text", "run", "words");
  await page.getByLabel("Search the text").fill("words");
  await names(page.getByRole("complementary", { name: "Matches" }), "text", "run", "words");
  for (const mode of ["raw", "diff"]) await names(await visit({ tab: "text", "text.mode": mode }), "words");
  await names(await visit({ tab: "distributions" }), "histograms", "run");
  await chartTooltip(page, "run");
  await names(await visit({ tab: "pr_curves" }), "pr_curves", "run");
  await chartTooltip(page, "run");
}

async function checkProjector(page: Page, visit: Visit): Promise<void> {
  await names(await visit({ tab: "projector" }), "embedding", "column");
  await page.getByLabel("Search labels").fill("label");
  await page.getByRole("group", { name: "Matches" }).getByRole("button").click();
  await names(page.getByRole("group", { name: "Nearest neighbours" }), "near", "far");
  await names(page.getByRole("application"), "label");
  await names(page.getByRole("main"), "class");
}

async function checkGraph(page: Page, visit: Visit): Promise<void> {
  await visit({ tab: "graphs" });
  // Captions are cut short.
  const node = page.locator("[data-id^=node]");
  await shows(node, `node${ELEMENT}`);
  await node.click();
  await names(page.getByRole("complementary", { name: "Details" }), "node", "op", "in", "key", "attribute");
}

async function checkProfile(page: Page, visit: Visit): Promise<void> {
  const view = (name: string) => visit({ tab: "profile", "profile.view": name });
  await names(await view("overview"), "run");
  await names(await view("ops"), "event");
  await names(await view("kernels"), "kernel");
  await names(await view("timeline"), "process", "thread");
  const label = page.getByRole("list", { name: "Tracks" }).getByRole("listitem").filter({ hasText: "thread" }).last();
  await page.locator(".timeline-stage[aria-busy=false]").waitFor();
  const box = await label.boundingBox();
  assert.ok(box);
  await page.mouse.move(box.x + box.width + 300, box.y + 30);
  await names(page.getByRole("tooltip"), "event");
  await page.mouse.click(box.x + box.width + 300, box.y + 30);
  await names(page.getByRole("complementary", { name: "Selection" }), "event", "thread", "key", "argument");
}

async function checkDump(page: Page, visit: Visit): Promise<void> {
  await visit({ tab: "debugger-v2" });
  await shows(page.getByRole("region", { name: "Graph traces" }), `${ELEMENT}k`);
  await shows(page.getByRole("region", { name: "Op" }), `${ELEMENT}s:0`);
  await shows(page.getByRole("region", { name: "Stack" }), ELEMENT);
  await shows(page.locator(".rb-source-line"), `${ELEMENT}s`);
}

/** Each mode needs a server of its own. */
async function checkDebugger(bench: Bench, page: Page): Promise<void> {
  const replay = async (flag: string, recording: string) => {
    const port = await freePort();
    const server = await bench.serve(["--host", "127.0.0.1", flag, `${port}`]);
    await page.goto(`${server.url}#tab=debugger`);
    await page.getByText(`127.0.0.1:${port}`).first().waitFor();
    void new Program(port).replay(recording, overwriting("model"));
  };
  const tensor = `${ELEMENT}/log:0`;
  const region = (name: string) => page.getByRole("region", { name, exact: true });

  await replay("--debugger_data_server_grpc_port", "pills");
  await region("Alerts").getByRole("listitem").filter({ hasText: tensor }).click();
  await shows(page.getByRole("article"), tensor);

  await replay("--debugger_port", "stepping");
  await button(page, "Find the first NaN or ∞").click();
  await shows(page.locator("[data-id]"), ELEMENT);
  await shows(region("Nodes"), ELEMENT);
  await shows(region("Tensors"), tensor);
  await page.getByRole("status", { name: "Position" }).getByRole("button", { name: tensor }).click();
  await shows(page.getByRole("article"), tensor);
  await page.getByRole("radio", { name: "Source", exact: true }).click();
  await shows(region("Traceback"), `${ELEMENT}/log`);
}

suite("markup in the logs", (test) => {
  test("is shown as text in every tab, and never becomes an element", async (bench) => {
    for (const writeSome of [writeSummaries, writeEmbedding, writeTrace, writeDump]) writeSome(bench);
    const modules = join(bench.folder, "plugins");
    mkdirSync(modules, { mode: 0o755 });
    writeFileSync(join(modules, `${marked("module")}.so`), marked("content"), { mode: 0o755 });

    const [server, page] = [await bench.serve(["--plugin_dir", modules]), await bench.newPage()];
    await page.addInitScript(watchForElements);
    const visit: Visit = async (keys) => {
      // A fresh page, so that no text of the view before is taken for this one's.
      await page.goto("about:blank");
      await page.goto(`${server.url}#${new URLSearchParams(keys)}`);
      return page.getByRole("main");
    };
    const checks = [checkShell, checkScalars, checkSummaries, checkProjector, checkGraph, checkProfile, checkDump];
    for (const check of checks) await check(page, visit);
    await checkDebugger(bench, page);
  });
});
