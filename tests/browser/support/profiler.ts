// A gRPC server on loopback, in place of a trainer's profiler or a TPU's master.

import { once } from "node:events";
import { createServer, type ServerHttp2Stream } from "node:http2";
import type { AddressInfo } from "node:net";

export class Profiler {
  /** The calls so far, each with its request once that is whole. */
  readonly calls: { request: Buffer; isOver: boolean }[] = [];
  /** What every call is answered with. Without it, a call lasts until it is cancelled. */
  reply: Buffer | undefined;
  readonly #server = createServer().on("stream", (stream) => this.#answer(stream));

  static async start(reply?: Buffer): Promise<Profiler> {
    const profiler = new Profiler();
    profiler.reply = reply;
    // Unreferenced, so that it ends with the tests.
    await once(profiler.#server.listen(0, "127.0.0.1").unref(), "listening");
    return profiler;
  }

  get address(): string {
    return `127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  #answer(stream: ServerHttp2Stream): void {
    const chunks: Buffer[] = [];
    const header = Buffer.alloc(5);
    stream.on("data", (chunk: Buffer) => chunks.push(chunk));
    stream.on("error", () => {});
    stream.on("end", () => {
      const call = { request: Buffer.concat(chunks).subarray(header.length), isOver: false };
      this.calls.push(call);
      stream.on("close", () => {
        call.isOver = true;
      });
      if (!this.reply) return;
      header.writeUInt32BE(this.reply.length, 1);
      stream.respond({ ":status": 200, "content-type": "application/grpc" }, { waitForTrailers: true });
      stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
      stream.end(Buffer.concat([header, this.reply]));
    });
  }
}
