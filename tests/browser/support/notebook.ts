// A notebook as hosted ones are: its page frames another origin, where a proxy strips a prefix and passes the rest on.

import { once } from "node:events";
import { createServer, type RequestListener, request, type Server } from "node:http";
import type { AddressInfo } from "node:net";

const PREFIX = "/user/me/proxy/6006/";

async function listen(listener: RequestListener): Promise<Server> {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

const portOf = (server: Server) => (server.address() as AddressInfo).port;

export interface Notebook {
  /** Of the notebook's own page, whose one frame is called "cell". */
  url: string;
  /** Of runboard, through the proxy. */
  proxyUrl: string;
  /** The paths that were asked of the proxy outside its prefix. It answers them with 403. */
  strays: string[];
}

/** Runs `body` with a notebook that shows `#fragment` of the runboard at `target`. */
export async function inNotebook(target: string, fragment: string, body: (notebook: Notebook) => Promise<void>) {
  const strays: string[] = [];
  const proxy = await listen((incoming, outgoing) => {
    const { url = "", method, headers } = incoming;
    if (!url.startsWith(PREFIX)) {
      strays.push(url);
      outgoing.writeHead(403).end();
      return;
    }
    const passed = request(target + url.slice(PREFIX.length), { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    passed.on("error", () => outgoing.destroy());
    outgoing.on("close", () => passed.destroy());
    incoming.pipe(passed);
  });
  const proxyUrl = `http://127.0.0.1:${portOf(proxy)}${PREFIX}`;
  const page = await listen((_, outgoing) =>
    outgoing
      .writeHead(200, { "Content-Type": "text/html" })
      .end(`<iframe name="cell" src="${proxyUrl}#${fragment}" sandbox="allow-scripts allow-same-origin"
        width="1300" height="850"></iframe>`),
  );
  try {
    // By its name, loopback is another site too, and not only another origin.
    await body({ url: `http://localhost:${portOf(page)}/`, proxyUrl, strays });
  } finally {
    for (const server of [proxy, page]) server.close().closeAllConnections();
  }
}
