// Runs the real binary.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export const BINARY = process.env.RUNBOARD_BINARY ?? "build/bin/runboard";

export class Server {
  readonly url: string;
  readonly #process: ChildProcess;

  private constructor(url: string, child: ChildProcess) {
    this.url = url;
    this.#process = child;
  }

  /** Resolves once it listens: on any free port, unless `flags` name one. */
  static start(logdir: string, flags: readonly string[] = [], binary = BINARY): Promise<Server> {
    const port = flags.includes("--port") ? [] : ["--port", "0"];
    // Keeps out the flags and plugins of whoever runs the tests.
    const home = join(logdir, "..", "home");
    const child = spawn(binary, ["--logdir", logdir, "--reload_interval", "0.2", ...port, ...flags], {
      env: {
        ...process.env,
        RUNBOARD_PLUGIN_PATH: "",
        XDG_CONFIG_HOME: home,
        XDG_DATA_HOME: home,
        XDG_CACHE_HOME: home,
      },
      stdio: ["ignore", "ignore", "pipe"],
    });
    return new Promise((resolve, reject) => {
      let output = "";
      child.stderr.on("data", (text) => {
        output += text;
        const url = /runboard \S+ at (http\S+) /.exec(output)?.[1];
        if (url) resolve(new Server(url, child));
      });
      child.on("error", reject);
      child.on("close", (code) => reject(new Error(`${binary} ended with code ${code}:\n${output}`)));
    });
  }

  async stop(): Promise<void> {
    if (this.#process.exitCode !== null || this.#process.signalCode !== null) return;
    this.#process.kill();
    await once(this.#process, "exit");
  }
}
