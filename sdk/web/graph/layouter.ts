// The page's side of the layout worker.

import type { Layout, LayoutQuestion } from "./layout";

const MAX_REMEMBERED = 2000;

/** Remembers its answers, so opening a group lays out only that group and those around it. */
export class Layouter {
  #worker: Worker | undefined = undefined;
  /** The worker answers in the order it was asked. A string says what went wrong. */
  readonly #waiting: ((answer: Layout | string) => void)[] = [];
  readonly #answers = new Map<string, Promise<Layout>>();

  /** Starts the worker ahead of the first question. */
  start(): Worker {
    if (!this.#worker) {
      this.#worker = new Worker(new URL("graph-layout.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#waiting.shift()?.(data);
      this.#worker.onerror = () => this.stop();
    }
    return this.#worker;
  }

  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#answers.clear();
    for (const answer of this.#waiting.splice(0)) answer("its worker did not run.");
  }

  layOut(question: LayoutQuestion): Promise<Layout> {
    const key = JSON.stringify(question);
    const known = this.#answers.get(key);
    if (known) return known;
    const layout = new Promise<Layout>((resolve, reject) => {
      this.start().postMessage(question);
      this.#waiting.push((answer) =>
        typeof answer === "string" ? reject(new Error(`The graph could not be laid out: ${answer}`)) : resolve(answer),
      );
    });
    if (this.#answers.size >= MAX_REMEMBERED) this.#answers.clear();
    this.#answers.set(key, layout);
    return layout;
  }
}
