// Follows the debugger's state with a long poll.

import { type Loaded, pollJson, reasonOf, server, useEffect, useState } from "runboard";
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
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS[pace]));
  }
}

/** A failure replaces the last state, since a stop that can no longer be stepped from would mislead. */
export function useStatus(): Loaded<Status> {
  const [loaded, setLoaded] = useState<Loaded<Status>>({ state: "loading" });
  useEffect(() => {
    let polling: AbortController | undefined;
    // A browser has six connections to a server for all its tabs, so a hidden one lets go of its own.
    const followWhileVisible = () => {
      polling?.abort();
      if (document.hidden) return;
      polling = new AbortController();
      void poll(
        polling.signal,
        (value) => setLoaded({ state: "ready", value, stale: false }),
        (reason) => setLoaded({ state: "failed", reason, retry: followWhileVisible }),
      );
    };
    document.addEventListener("visibilitychange", followWhileVisible);
    followWhileVisible();
    return () => {
      document.removeEventListener("visibilitychange", followWhileVisible);
      polling?.abort();
    };
  }, [server.instance.value]);
  return loaded;
}
