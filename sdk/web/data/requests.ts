// Requests to the server. Paths are relative, such as "data/runs", so that they work behind any prefix or proxy.

/** A query string's parameters. Those that are undefined are left out, and a list repeats its key. */
export type Parameters = Readonly<Record<string, string | number | readonly string[] | undefined>>;

/** The server did not answer at all, so asking again later may help. */
export class UnreachableError extends Error {
  constructor() {
    super("The server cannot be reached.");
  }
}

/** Of a browser's six connections, one is the long poll's and one stays free for images and downloads. */
const MAX_IN_FLIGHT = 4;
const MAX_REASON_LENGTH = 300;

let inFlight = 0;
const waiting: (() => void)[] = [];

/** Queues here and not in the browser, where cancelling a request that has just begun costs its connection. */
async function inTurn<T>(request: () => Promise<T>): Promise<T> {
  if (inFlight < MAX_IN_FLIGHT) inFlight++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await request();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else inFlight--;
  }
}

function formOf(parameters: Parameters): URLSearchParams {
  return new URLSearchParams(
    Object.entries(parameters).flatMap(([key, value]) => [value ?? []].flat().map((one) => [key, `${one}`])),
  );
}

/** A relative URL with its query string, for a link or an image. */
export function urlOf(path: string, parameters: Parameters = {}): string {
  const query = formOf(parameters)
    .toString()
    .replace(/%(2C|3A)/g, decodeURIComponent);
  return query ? `${path}?${query}` : path;
}

/** The server's own words for a failure, or as much as a proxy in between had to say. */
export function failureReason(status: number, body: string): string {
  try {
    const { error } = JSON.parse(body);
    const message = error?.message ?? error;
    if (typeof message === "string") return message;
  } catch {
    // Not JSON, so not from runboard.
  }
  const words = body.trimStart().startsWith("<") ? "" : body.trim().slice(0, MAX_REASON_LENGTH);
  return `The server answered with status ${status}${words ? `: ${words}` : "."}`;
}

async function fetchAnswer(url: string, signal?: AbortSignal, init?: RequestInit) {
  const unreachable = (): never => {
    signal?.throwIfAborted();
    throw new UnreachableError();
  };
  const response = await fetch(url, { ...init, signal }).catch(unreachable);
  const body = await response.arrayBuffer().catch(unreachable);
  if (!response.ok) throw new Error(failureReason(response.status, new TextDecoder().decode(body)));
  return { status: response.status, body };
}

async function fetchBytes(url: string, signal?: AbortSignal, init?: RequestInit): Promise<ArrayBuffer> {
  return (await fetchAnswer(url, signal, init)).body;
}

const parseJson = (body: ArrayBuffer) => JSON.parse(new TextDecoder().decode(body));

/** What the server is doing for a request, and the share of it that is done. */
export interface SlowWork {
  work: string;
  progress: number;
}

const slowWorkListeners = new WeakMap<AbortSignal, (slow: SlowWork) => void>();

/** Tells `listener` of the server's progress with each request that is given this signal. */
export function onSlowWork(signal: AbortSignal, listener: (slow: SlowWork) => void): void {
  slowWorkListeners.set(signal, listener);
}

/** A plugin may use the status for something else. */
function slowWorkIn(status: number, body: ArrayBuffer): SlowWork | undefined {
  const isReport = status === 202 && new TextDecoder().decode(body).startsWith('{"work":');
  return isReport ? parseJson(body) : undefined;
}

/**
 * Fetches a binary answer. While the server says that it is still working, it asks again; the server sets the pace.
 * A failure throws an Error with the server's own words.
 */
export async function getBytes(path: string, parameters?: Parameters, signal?: AbortSignal): Promise<ArrayBuffer> {
  for (;;) {
    const { status, body } = await inTurn(() => fetchAnswer(urlOf(path, parameters), signal));
    const slow = slowWorkIn(status, body);
    if (!slow) return body;
    if (signal) slowWorkListeners.get(signal)?.(slow);
  }
}

/** Fetches a JSON answer. A failure throws an Error with the server's own words. */
export function getJson<T>(path: string, parameters?: Parameters, signal?: AbortSignal): Promise<T> {
  return getBytes(path, parameters, signal).then(parseJson);
}

/** Sends bytes, such as a file's, and fetches the JSON answer. A failure throws as in `getJson`. */
export function postBytes<T>(path: string, body: Blob): Promise<T> {
  const headers = { "Content-Type": "application/octet-stream" };
  return inTurn(() => fetchBytes(path, undefined, { method: "POST", headers, body })).then(parseJson);
}

/** Sends a form, and fetches the JSON answer. A failure throws as in `getJson`. */
export function postForm<T>(path: string, fields: Parameters = {}): Promise<T> {
  return inTurn(() => fetchBytes(path, undefined, { method: "POST", body: formOf(fields) })).then(parseJson);
}

/** As `getJson`, but outside the queue, which a long poll would hold up. */
export function pollJson<T>(path: string, parameters: Parameters, signal: AbortSignal): Promise<T> {
  return fetchBytes(urlOf(path, parameters), signal).then(parseJson);
}
