// Follows the debugger's state with a long poll.

import { detail, type Loaded, pollJson, reasonOf, server, useEffect, useState, whileVisible } from "runboard";
import { ROUTE, type Status } from "./wire";

/** A running program changes the state thousands of times a second; a user who steps should not wait. */
const PAUSE_MS = { running: 100, stepping: 15, failed: 1000 };

async function poll(signal: AbortSignal, accept: (status: Status) => void, fail: (reason: string) => void) {
  let known: Status | undefined;
  while (!signal.aborted) {
    try {
      const seen = { seen: known?.version, gates_seen: known?.session?.gate_version };
      const status = await pollJson<Status>(`${ROUTE}/status`, seen, signal);
      // Gates can be many, so they are left out while they are as seen.
      if (status.session) status.session.gates ??= known?.session?.gates ?? [];
      known = status;
      accept(status);
    } catch (error) {
      if (signal.aborted) return;
      known = undefined;
      fail(reasonOf(error));
    }
    const pace = !known ? "failed" : known.session && !known.session.continuing ? "stepping" : "running";
    await detail.sleep(PAUSE_MS[pace]);
  }
}

/** A failure replaces the last state, since a stop that can no longer be stepped from would mislead. */
export function useStatus(): Loaded<Status> {
  const [loaded, setLoaded] = useState<Loaded<Status>>({ state: "loading" });
  const [retries, setRetries] = useState(0);
  useEffect(() => {
    const accept = (value: Status) => setLoaded({ state: "ready", value, stale: false });
    const fail = (reason: string) => setLoaded({ state: "failed", reason, retry: () => setRetries(retries + 1) });
    return whileVisible((signal) => poll(signal, accept, fail));
  }, [server.instance.value, retries]);
  return loaded;
}
