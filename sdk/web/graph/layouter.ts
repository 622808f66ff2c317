// The page's side of the layout worker.

import type { Layout, LayoutQuestion } from "./layout";

const MAX_REMEMBERED = 2000;

function startWorker(): Worker {
  const url = new URL("graph-layout.js", import.meta.url);
  try {
    return new Worker(url, { type: "module" });
  } catch {
    // A sandboxed frame has no origin of its own, so it may start a worker only from a blob.
    const script = `const early = []; onmessage = (event) => early.push(event.data);
      import(${JSON.stringify(url)}).then(() => {
        onmessage = null;
        for (const data of early) dispatchEvent(new MessageEvent("message", { data }));
      }, reportError);`;
    return new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  }
}

/** Remembers its answers, so opening a group lays out only that group and those around it. */
export class Layouter {
  #worker: Worker | undefined = undefined;
  /** The worker answers in the order it was asked. A string says what went wrong. */
  readonly #waiting: ((answer: Layout | string) => void)[] = [];
  readonly #answers = new Map<string, Promise<Layout>>();

  /** Starts the worker ahead of the first question. */
  start(): Worker {
    if (!this.#worker) {
      this.#worker = startWorker();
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
