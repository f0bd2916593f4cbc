import { request as http, type IncomingMessage } from "node:http";
import { request as https } from "node:https";
import { pipeline, Readable, type Transform } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

const DECODERS = new Map<string, () => Transform>([
  ["gzip", createUnzip],
  ["deflate", createUnzip],
  ["br", createBrotliDecompress],
]);

/** Headers about the vendor's connection or origin, which would be untrue of ours. */
const NOT_OURS =
  /^(connection|keep-alive|transfer-encoding|trailer|upgrade|alt-svc|set-cookie|strict-transport-security|(proxy|access-control)-.*)$/;
const BODILESS = [204, 205, 304];

/**
 * A `fetch` for a vendor. It follows no redirect, and waits as long as the caller does: Node's own gives up
 * after five minutes, and a model may think for longer.
 */
export function fetchUpstream(url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const { method, body, signal } = init;
  const headers = new Headers(init.headers);
  headers.set("accept-encoding", "gzip");
  if (!(body instanceof ReadableStream)) headers.delete("content-length");

  const replying = new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: Object.fromEntries(headers), signal: signal ?? undefined };
    const outgoing = (String(url).startsWith("https:") ? https : http)(String(url), options, resolve);
    outgoing.on("error", reject);
    if (body instanceof ReadableStream) pipeline(Readable.from(body), outgoing, () => {});
    else outgoing.end(body);
  });
  return replying.then((reply) => responseTo(method, reply));
}

function responseTo(method: string | undefined, reply: IncomingMessage): Response {
  const { statusCode: status = 502 } = reply;
  const headers = new Headers();
  for (const [name, value] of Object.entries(reply.headers)) {
    if (!NOT_OURS.test(name)) headers.set(name, String(value));
  }
  if (method === "HEAD" || BODILESS.includes(status)) {
    reply.resume();
    return new Response(null, { status, headers });
  }
  // Memory has to read the reply, and the caller may not know the encoding.
  const decoder = DECODERS.get(headers.get("content-encoding")?.toLowerCase() ?? "");
  if (decoder) for (const name of ["content-encoding", "content-length"]) headers.delete(name);
  return new Response(toWeb(decoder ? pipeline(reply, decoder(), () => {}) : reply), { status, headers });
}

/** Unlike `Readable.toWeb`, it reads nothing ahead, and so loses nothing that came before a break. */
function toWeb(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  async function pull(stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { done, value } = await chunks.next();
    if (done) stream.close();
    else stream.enqueue(value);
  }
  return new ReadableStream({ pull, cancel: () => void source.destroy() }, { highWaterMark: 0 });
}
