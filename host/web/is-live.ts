// Which runs the run list marks as still going.

import { type Run, signal } from "runboard";

/** Writers flush every two minutes by default, so a run that wrote this recently is probably still going. */
const LIVE_SECONDS = 150;

const now = signal(Date.now() / 1000);
setInterval(() => {
  now.value = Date.now() / 1000;
}, 10_000);

/** Whether a run wrote in the last few minutes. Calling it subscribes to the clock. */
export function isLive(run: Run): boolean {
  return !run.earlier && now.value - Math.max(run.last_time, run.grew_at ?? 0) < LIVE_SECONDS;
}
