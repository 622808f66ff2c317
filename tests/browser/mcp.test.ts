// `runboard mcp`, through the protocol's own client.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { curve, EventFile, scalar } from "./support/logs";
import { BINARY } from "./support/server";
import { writeTrainerSweep } from "./support/sweep-logs";

const folder = mkdtempSync(join(tmpdir(), "runboard-"));
const logdir = join(folder, "logs");
const args = ["mcp", "--logdir", logdir, "--no_cache"];
const env = { RUNBOARD_PLUGIN_PATH: "", XDG_CONFIG_HOME: folder, XDG_DATA_HOME: folder };

before(() => {
  writeTrainerSweep(join(logdir, "hf"));
  const spiky = (step: number) => (step === 4321 ? 70 : step === 777 ? -5 : Math.sin(step));
  const wide = new EventFile(logdir, "wide").append(curve("x", { to: 10_000 }, spiky));
  wide.append(...Array.from({ length: 3000 }, (_, layer) => scalar(`norm/layer_${layer}`, 0, layer)));
  cpSync("tests/fixtures/profile/torch_synthetic", join(logdir, "traced"), { recursive: true });
});
after(() => rmSync(folder, { recursive: true }));

for (const [era, mode] of [
  ["with a handshake", "legacy"],
  ["without one", { pin: "2026-07-28" }],
] as const) {
  describe(`the MCP server, ${era}`, () => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    before(() => client.connect(new StdioClientTransport({ command: BINARY, args, env, stderr: "ignore" })));
    after(() => client.close());

    async function text(name: string, input: object = {}): Promise<string> {
      const [block] = (await client.callTool({ name, arguments: { ...input } })).content;
      assert.ok(block?.type === "text" && block.text.length < 20_000);
      return block.text;
    }
    const call = async (name: string, input: object = {}) => JSON.parse(await text(name, input));
    const namesIn = (rows: { job: string }[]) => rows.map(({ job }) => job);

    it("lists tools that only read", async () => {
      const { tools } = await client.listTools();
      assert.equal(tools.length, 8);
      assert.ok(tools.every(({ annotations }) => annotations?.readOnlyHint));
    });

    it("finds the diverged job, and what sets it apart from the best", async () => {
      const { findings } = await call("list_findings", { severity: "serious" });
      assert.deepEqual(namesIn(findings), ["hf/diverged", "hf/overflow", "hf/preempted"]);
      assert.match(findings[0].text, /diverged at step 200.*train\/grad_norm moved first/);
      const { ranking } = await call("leaderboard", { metric: "train/loss", where: "run ~ hf" });
      assert.deepEqual(namesIn(ranking).slice(0, 3), ["hf/best", "hf/slow", "hf/overflow"]);
      const { hparams } = await call("compare_jobs", { a: "hf/best", b: "hf/diverged" });
      assert.deepEqual(hparams, [{ name: "learning_rate", a: 0.01, b: 0.005 }]);
      const groups = await call("leaderboard", { group_by: ["learning_rate"] });
      assert.equal(groups.ranking[0].group, "learning_rate=0.01");
      assert.doesNotMatch(await text("get_job", { job: "hf/best" }), /hush/);
    });

    it("keeps a series' extremes, and says what it left out", async () => {
      const { points, left_out } = await call("get_series", { job: "wide", tag: "x", points: 20 });
      assert.ok(points.length <= 20);
      for (const step of [0, 777, 4321, 9999]) assert.ok(new Map(points).has(step));
      assert.match(left_out[0], new RegExp(`^${10_000 - points.length} points`));
      assert.match((await call("get_job", { job: "wide" })).left_out[0], /^2901 more in "metrics"/);
      const page = await call("list_jobs", { limit: 2, offset: 1 });
      assert.deepEqual(namesIn(page.jobs), ["hf/diverged", "hf/overflow"]);
      assert.ok(page.left_out.includes('3 more in "jobs": raise offset for the next.'));
    });

    it("gives a profile's overview and top kernels", async () => {
      const { profiles } = await call("list_profiles");
      const { mean_step, kernels } = await call("get_profile", { profile: profiles[0].profile, limit: 2 });
      assert.ok(mean_step.duration_us > 0 && kernels.length === 2 && kernels[0].total_us >= kernels[1].total_us);
    });

    it("answers a mistake in words", async () => {
      assert.match(await text("get_job", { job: "hf/bset" }), /did you mean "hf\/best"/);
      assert.match(await text("get_series", { job: "wide", tag: "x", points: "9" }), /must be a whole number/);
      assert.match(await text("list_jobs", { where: "lr <" }), /no run has/);
      await assert.rejects(client.callTool({ name: "delete_job" }), { code: -32602 });
    });
  });
}

it("the MCP server answers faulty lines as JSON-RPC demands, and ends with its input", () => {
  const meta = { "io.modelcontextprotocol/protocolVersion": "1900-01-01" };
  const requests = [
    { id: 1, method: "tools/list" },
    { id: 2, method: "tools/list", params: { _meta: meta } },
    { id: 3, method: "initialize", params: { protocolVersion: "2024-11-05" } },
    { method: "notifications/initialized" },
    { id: null, method: "ping" },
    { id: "x", method: "resources/list" },
  ].map((each) => JSON.stringify({ jsonrpc: "2.0", ...each }));
  const input = [...requests, "{", "x".repeat(2e6), ""].join("\r\n");
  const { stdout, status } = spawnSync(BINARY, args, { input, env, encoding: "utf8" });
  const answers = stdout.trim().split("\n");
  assert.deepEqual(
    answers.map((line) => JSON.parse(line)).map(({ error, result }) => error?.code ?? result.protocolVersion),
    [-32602, -32022, "2024-11-05", -32600, -32601, -32700, -32600],
  );
  assert.equal(status, 0);
});
