// Following logs as they are written.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { cardTags, chartOf, runColor, runRow, watchChartRequests } from "./support/chart";
import { curve, EPOCH, scalar } from "./support/logs";
import { becomes, suite } from "./support/suite";

suite("a page left open", (test) => {
  test("draws new points, and asks only about the run that wrote them", async (bench) => {
    bench.run("finished").append(curve("loss", { to: 100 }, () => 1));
    const training = bench.run("training").append(curve("loss", { to: 100 }, () => 2));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    await becomes(() => chart.legend(), ["1", "2"]);
    const requests = watchChartRequests(page);

    training.append(curve("loss", { from: 100, to: 200 }, () => 3));
    await becomes(() => chart.legend(), ["1", "3"]);
    await chart.drawn();
    assert.ok(await chart.isInked({ x: [0.6, 1], y: [0.9, 1] }));
    assert.ok(await chart.isInked({ x: [0, 0.1], y: [0.45, 0.55] }), "the earlier points are still there");
    assert.ok(requests.length > 0);
    for (const request of requests) assert.match(`${request.get("runs")} ${request.get("cursors")}`, /^(\d) \1:[^,]+$/);
  });

  test("shows runs and tags as they come and go, and no run changes colour", async (bench) => {
    bench.run("m").append(scalar("loss", 0, 1));
    const page = await bench.open();
    const chart = await chartOf(page, "loss");
    const color = await runColor(page, "m");

    bench.run("a", EPOCH + 10).append(scalar("loss", 10, 2), scalar("accuracy", 10, 0.5));
    await becomes(() => chart.legend(), ["2", "1"]);
    await becomes(() => cardTags(page), ["loss", "accuracy"]);
    assert.equal(await runColor(page, "m"), color);

    rmSync(join(bench.logdir, "a"), { recursive: true });
    await runRow(page, "a").waitFor({ state: "detached" });
    await becomes(() => cardTags(page), ["loss"]);
    await page.reload();
    assert.equal(await runColor(page, "m"), color);
  });

  test("leaves behind the points that a restart abandons", async (bench) => {
    bench.run("job").append(curve("loss", { to: 100 }, (step) => step));
    const chart = await chartOf(await bench.open(), "loss");
    bench.run("job", EPOCH + 500).append(curve("loss", { from: 40, to: 42, start: EPOCH + 500 }, () => 7));
    await becomes(() => chart.markers(), ["restart at 40"]);
    assert.deepEqual(await chart.legend(), ["7"]);
  });

  test("keeps its curves while the server is away, and follows the one that comes back", async (bench) => {
    bench.run("b").append(curve("loss", { to: 10 }, () => 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    await page.goto(server.url);
    const chart = await chartOf(page, "loss");

    await server.stop();
    await page.getByText("Server unreachable, retrying").waitFor();
    assert.ok(await chart.isInked());

    // The new server gives its run ids out afresh.
    bench.run("a").append(curve("loss", { to: 10 }, () => 5));
    await bench.serve(["--port", new URL(server.url).port]);
    await becomes(() => chart.legend(), ["5", "1"]);
    await page.getByText("Live", { exact: true }).waitFor();
  });

  test("says in the server's words that it has a new token, and goes on once that is given", async (bench) => {
    const run = bench.run("a").append(scalar("loss", 0, 1));
    const [first, page] = [await bench.serve(["--auth"]), await bench.newPage()];
    await page.goto(first.url);
    const chart = await chartOf(page, "loss");
    await first.stop();
    run.append(scalar("loss", 1, 2));
    const second = await bench.serve(["--auth", "--port", new URL(first.url).port]);
    await page.locator(".notices").getByText("this runboard needs its token").waitFor();
    assert.deepEqual(await chart.legend(), ["1"]);

    // As from another tab, which shares the cookies.
    await page.request.get(second.url);
    await becomes(() => chart.legend(), ["2"]);
    assert.equal(await page.locator(".notices").textContent(), "");
  });

  test("lets go of its connection while hidden, and catches up when shown", async (bench) => {
    const run = bench.run("a").append(scalar("loss", 0, 1));
    const [server, page] = [await bench.serve(), await bench.newPage()];
    const polls = new Set<unknown>();
    page.on("request", (request) => request.url().includes("changes?") && polls.add(request));
    page.on("requestfinished", (request) => polls.delete(request));
    page.on("requestfailed", (request) => polls.delete(request));
    await page.goto(server.url);
    const chart = await chartOf(page, "loss");
    const setHidden = (value: boolean) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);

    await becomes(() => polls.size, 1);
    await setHidden(true);
    await becomes(() => polls.size, 0);
    run.append(scalar("loss", 1, 2));
    await setHidden(false);
    await becomes(() => chart.legend(), ["2"]);
  });
});
