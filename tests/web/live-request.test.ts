import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { LiveRequest, type Loaded } from "../../sdk/web/data/live-request";
import { reasonOf } from "../../sdk/web/data/reason";
import { failureReason, UnreachableError } from "../../sdk/web/data/requests";

interface Call {
  signal: AbortSignal;
  previous: string | undefined;
  resolve(value: string): void;
  reject(error: Error): void;
}

/** A request whose every load the test ends by hand. */
function scripted() {
  const events = new EventEmitter();
  const reports: Loaded<string>[] = [];
  const request = new LiveRequest<string>(
    (signal, previous) => new Promise((resolve, reject) => events.emit("call", { signal, previous, resolve, reject })),
    (loaded) => reports.push(loaded),
  );
  const callAfter = async (action: () => void): Promise<Call> => {
    const called = once(events, "call");
    action();
    return (await called)[0];
  };
  return { request, reports, callAfter };
}

test("changes during a request let it finish, and then ask again with its answer", async () => {
  const { request, reports, callAfter } = scripted();
  const first = await callAfter(() => request.refresh());
  request.refresh();
  request.refresh();
  const second = await callAfter(() => first.resolve("one"));
  assert.equal(first.signal.aborted, false);
  assert.equal(second.previous, "one");
  assert.deepEqual(reports, [{ state: "ready", value: "one", stale: false }]);
});

test("a stopped request is cancelled and reports nothing", async () => {
  const { request, reports, callAfter } = scripted();
  const call = await callAfter(() => request.refresh());
  request.stop();
  call.resolve("late");
  await setImmediate();
  assert.ok(call.signal.aborted);
  assert.deepEqual(reports, []);
});

test("an unreachable server leaves the last answer standing, and is asked again unbidden", async () => {
  const { request, reports, callAfter } = scripted();
  (await callAfter(() => request.refresh())).resolve("one");
  const failing = await callAfter(() => request.refresh());
  const retry = await callAfter(() => failing.reject(new UnreachableError()));
  assert.equal(retry.previous, "one");
  assert.equal(reports.length, 1);
});

test("a failure is told in the server's words, and a proxy's page is not recited", () => {
  assert.equal(failureReason(400, '{"error": "width must be 1 to 8192"}'), "width must be 1 to 8192");
  assert.equal(failureReason(502, "<html>Bad Gateway</html>"), "The server answered with status 502.");
  assert.equal(failureReason(503, "no upstream\n"), "The server answered with status 503: no upstream");
});

test("anything that is thrown has words", () => {
  const cyclic: { self?: unknown } = {};
  cyclic.self = cyclic;
  const worded = [new TypeError("No."), "No.", { message: "No." }, { error: "No." }];
  assert.deepEqual(worded.map(reasonOf), ["No.", "No.", "No.", "No."]);
  assert.deepEqual([404, { message: { code: 7 } }].map(reasonOf), ["404", '{"message":{"code":7}}']);
  for (const mute of [undefined, null, "", {}, new Error(), cyclic]) assert.match(reasonOf(mute), /without saying why/);
  assert.equal(reasonOf(new Error(`Bad: ${{}}`)), "Bad: (an object in place of a message)");
});
