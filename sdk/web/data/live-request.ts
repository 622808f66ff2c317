// A request that is repeated as its data changes, one at a time.

import { reasonOf } from "./reason";
import { onSlowWork, type SlowWork, UnreachableError } from "./requests";
import { sleep } from "./sleep";

/**
 * Every state a request can be in. Whether a ready value is empty is for its view to say. `slow` is set while the
 * server reports its progress with the answer.
 */
export type Loaded<T> =
  | { state: "loading"; slow?: SlowWork }
  | { state: "failed"; reason: string; retry(): void }
  /** `stale`: the value answers an earlier question, and is shown until the new answer comes. */
  | { state: "ready"; value: T; stale: boolean; slow?: SlowWork };

/** Whether the answer to the present question is still on its way. */
export function isPending(loaded: Loaded<unknown>): boolean {
  return loaded.state === "loading" || (loaded.state === "ready" && loaded.stale);
}

/** `previous` is the last answer to the same question, so that only what is new need be fetched. */
export type Load<T> = (signal: AbortSignal, previous: T | undefined) => Promise<T>;

const RETRY_MS = 1000;
const MAX_BACK_OFF_MS = 2000;

/** Keeps the answer to one question fresh, until it is stopped. */
export class LiveRequest<T> {
  readonly #load: Load<T>;
  readonly #report: (loaded: Loaded<T>) => void;
  readonly #stopper = new AbortController();
  #answer: T | undefined;
  #busy = false;
  #outdated = false;

  constructor(load: Load<T>, report: (loaded: Loaded<T>) => void) {
    this.#load = load;
    this.#report = report;
    // An answer that is only being refreshed stays on screen.
    onSlowWork(this.#stopper.signal, (slow) => {
      if (this.#answer === undefined) report({ state: "loading", slow });
    });
  }

  /** Asks again. A request under way is left to finish, or data that never stops changing would never show. */
  refresh(): void {
    this.#outdated = true;
    if (!this.#busy) void this.#catchUp();
  }

  stop(): void {
    this.#stopper.abort();
  }

  async #catchUp(): Promise<void> {
    this.#busy = true;
    while (this.#outdated && !this.#stopper.signal.aborted) {
      this.#outdated = false;
      const backOffMs = await this.#ask();
      await sleep(backOffMs);
    }
    this.#busy = false;
  }

  /** Returns how long to back off: as long as it took, so that costly refreshes come less often. */
  async #ask(): Promise<number> {
    const { signal } = this.#stopper;
    const began = performance.now();
    try {
      this.#answer = await this.#load(signal, this.#answer);
      if (!signal.aborted) this.#report({ state: "ready", value: this.#answer, stale: false });
    } catch (error) {
      if (signal.aborted) return 0;
      const unreachable = error instanceof UnreachableError;
      // The shell says when the server is away. What is on screen is still worth looking at.
      if (!unreachable || this.#answer === undefined) {
        this.#report({ state: "failed", reason: reasonOf(error), retry: () => this.refresh() });
      }
      if (unreachable) {
        this.#outdated = true;
        return RETRY_MS;
      }
    }
    return Math.min(performance.now() - began, MAX_BACK_OFF_MS);
  }
}
