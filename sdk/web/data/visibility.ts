// Asking the server again and again, but only while someone can see the answers.

import { useEffect, useState } from "preact/hooks";

/**
 * Runs a long poll whenever the page is in view, until what it returns is called. A browser has six connections to a
 * server for all its tabs, so a hidden one lets go of its own.
 */
export function whileVisible(poll: (signal: AbortSignal) => Promise<void>): () => void {
  let polling: AbortController | undefined;
  const follow = () => {
    polling?.abort();
    if (document.hidden) return;
    polling = new AbortController();
    void poll(polling.signal);
  };
  document.addEventListener("visibilitychange", follow);
  follow();
  return () => {
    document.removeEventListener("visibilitychange", follow);
    polling?.abort();
  };
}

/** Counts up while the page is in view: a `revision` for files that are not runs, of which the shell hears nothing. */
export function useTicks(intervalMs: number): number {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || setTicks((count) => count + 1), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return ticks;
}
