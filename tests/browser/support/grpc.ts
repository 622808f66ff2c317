// Plays the part of a TensorFlow program, by replaying what one sent to a debugger.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type ClientHttp2Session, type ClientHttp2Stream, connect } from "node:http2";
import { type AddressInfo, createServer } from "node:net";
import { gzipSync } from "node:zlib";

/** A port that was free a moment ago. The debugger's flags take no 0. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** The fields of a protobuf message, by number: integers, and bytes for all else. */
export function fieldsOf(message: Buffer = Buffer.alloc(0)) {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  };
  const fields: [number, number | Buffer][] = [];
  while (at < message.length) {
    const key = varint();
    const type = key & 7;
    if (type === 0) fields.push([key >> 3, varint()]);
    else {
      const length = type === 2 ? varint() : type === 1 ? 8 : 4;
      fields.push([key >> 3, message.subarray(at, at + length)]);
      at += length;
    }
  }
  const all = (number: number) => fields.filter(([own]) => own === number).map(([, value]) => value);
  return {
    integer: (number: number) => (all(number)[0] as number | undefined) ?? 0,
    bytes: (number: number) => all(number) as Buffer[],
  };
}

interface Recorded {
  /** `T` and `S` are tracebacks and sources; `O`, `E`, `R` and `C` a stream's opening, events, replies and end. */
  kind: string;
  message: Buffer;
}

function readRecording(name: string): Recorded[] {
  const file = readFileSync(`tests/fixtures/debugger/tf2.19/${name}.rpc`);
  const records = [];
  for (let at = 0; at < file.length; ) {
    const end = at + 5 + file.readUInt32LE(at + 1);
    records.push({ kind: file.toString("latin1", at, at + 1), message: file.subarray(at + 5, end) });
    at = end;
  }
  return records;
}

/** One gRPC call. */
class Call {
  readonly #stream: ClientHttp2Stream;
  readonly #chunks: AsyncIterator<Buffer>;
  readonly #gzips: boolean;
  #unread = Buffer.alloc(0);
  #status = "none";

  constructor(connection: ClientHttp2Session, method: string, { gzips = false } = {}) {
    this.#gzips = gzips;
    this.#stream = connection.request({
      ":method": "POST",
      ":path": `/tensorflow.EventListener/${method}`,
      "content-type": "application/grpc",
      "grpc-encoding": gzips ? "gzip" : "identity",
      te: "trailers",
    });
    // A call that fails before any reply has its status in the headers.
    for (const event of ["response", "trailers"]) {
      this.#stream.on(event, (headers) => {
        this.#status = headers["grpc-status"] ?? this.#status;
      });
    }
    this.#chunks = this.#stream[Symbol.asyncIterator]();
  }

  send(message: Buffer): void {
    const body = this.#gzips ? gzipSync(message) : message;
    const header = Buffer.of(Number(this.#gzips), 0, 0, 0, 0);
    header.writeUInt32BE(body.length, 1);
    this.#stream.write(Buffer.concat([header, body]));
  }

  /** The next reply, or undefined once the call is over. */
  async reply(): Promise<Buffer | undefined> {
    const end = () => (this.#unread.length < 5 ? Infinity : 5 + this.#unread.readUInt32BE(1));
    while (this.#unread.length < end()) {
      const chunk = await this.#chunks.next().catch(() => undefined);
      if (!chunk || chunk.done) return undefined;
      this.#unread = Buffer.concat([this.#unread, chunk.value]);
    }
    const reply = this.#unread.subarray(5, end());
    this.#unread = this.#unread.subarray(end());
    return reply;
  }

  /** Half-closes, and gives the call's status code. */
  async finish(): Promise<string> {
    this.#stream.end();
    while (await this.reply());
    return this.#status;
  }
}

const GATE = { disabled: 1, break: 3 };

/** Like the program that was recorded, it holds back tensors whose gate is shut, and waits at breakpoints. */
export class Program {
  readonly #connection: ClientHttp2Session;
  readonly #gates = new Map<string, number>();

  constructor(port: number) {
    this.#connection = connect(`http://127.0.0.1:${port}`);
    // A test may end, and take the server with it, while the program is held.
    this.#connection.on("error", () => {});
  }

  /** Resolves with whether the program reached its end, which it does not if the server goes first. */
  async replay(recording: string, edit = (message: Buffer) => message): Promise<boolean> {
    let call: Call | undefined;
    for (const { kind, message: recorded } of readRecording(recording)) {
      const message = edit(recorded);
      if (this.#connection.closed || this.#connection.destroyed) return false;
      if (kind === "T" || kind === "S") {
        const unary = new Call(this.#connection, kind === "T" ? "SendTracebacks" : "SendSourceFiles");
        unary.send(message);
        if ((await unary.finish()) !== "0") return false;
      } else if (kind === "O") call = new Call(this.#connection, "SendEvents");
      else if (kind === "E" && call && !(await this.#send(call, message))) return false;
      else if (kind === "C" && (await call?.finish()) !== "0") return false;
    }
    this.#connection.close();
    return true;
  }

  /** Sends only a run's metadata, which the protocol allows once. Gives the call's status code. */
  async sendMetadata({ times = 1, gzips = false }): Promise<string> {
    const metadata = readRecording("pills").find(({ kind, message }) => kind === "E" && fieldsOf(message).bytes(6)[0]);
    assert.ok(metadata);
    const call = new Call(this.#connection, "SendEvents", { gzips });
    for (let sent = 0; sent < times; sent++) call.send(metadata.message);
    const status = await call.finish();
    this.#connection.close();
    return status;
  }

  /** The recordings that are replayed have no event in several chunks. */
  async #send(call: Call, event: Buffer): Promise<boolean> {
    const value = fieldsOf(fieldsOf(event).bytes(5)[0]).bytes(1)[0];
    const watchKey = fieldsOf(value).bytes(7)[0]?.toString();
    const gate = watchKey?.endsWith(":DebugIdentity") ? (this.#gates.get(watchKey) ?? GATE.disabled) : undefined;
    if (gate === GATE.disabled) return true;
    call.send(event);
    if (watchKey && gate !== GATE.break) return true;

    const reply = await call.reply();
    for (const change of fieldsOf(reply).bytes(1).map(fieldsOf)) {
      this.#gates.set(`${change.bytes(2)[0]}:${change.integer(3)}:${change.bytes(4)[0]}`, change.integer(1));
    }
    return reply !== undefined;
  }
}
