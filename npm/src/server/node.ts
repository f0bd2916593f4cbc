import type { Handler } from "./handler.ts";

/** The parts of Node's request and response that are used, so that other runtimes need no Node types. */
interface Incoming {
  method?: string;
  url?: string;
  headers: Record<string, string | string[] | undefined>;
  iterator(options: { destroyOnReturn: boolean }): AsyncIterator<Uint8Array>;
  resume(): unknown;
}

interface Outgoing {
  writeHead(status: number, headers?: Record<string, string>): { end(body?: string): unknown };
}

/** Adapts a handler to `node:http` and Express. Mount it before any body parser. */
export function toNodeListener(handler: Handler): (incoming: Incoming, outgoing: Outgoing) => Promise<void> {
  return async (incoming, outgoing) => {
    const chunks = incoming.iterator({ destroyOnReturn: false });
    const request = toRequest(incoming, chunks);
    const response = request ? await handler(request) : new Response(null, { status: 405, headers: ALLOW });
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text());
    // The rest of a refused body is thrown away, or the client would see a reset in place of the answer.
    await chunks.return?.();
    incoming.resume();
  };
}

const ALLOW = { allow: "POST" };

/** Gives nothing for what a `Request` cannot hold, such as the method TRACE. */
function toRequest(incoming: Incoming, chunks: AsyncIterator<Uint8Array>): Request | undefined {
  const { method, url = "/" } = incoming;
  const pull = async (body: ReadableStreamDefaultController): Promise<void> => {
    const { done, value } = await chunks.next();
    if (done) body.close();
    else body.enqueue(value);
  };
  const body = method === "POST" ? new ReadableStream({ pull }, { highWaterMark: 0 }) : null;
  const headers = Object.entries(incoming.headers)
    .filter(([name]) => !name.startsWith(":"))
    .map(([name, value]): [string, string] => [name, String(value)]);
  try {
    // The Host header is the caller's to choose, so it stays out of the URL.
    const path = url.startsWith("/") ? url : "/";
    return new Request(`http://localhost${path}`, { method, headers, body, ...{ duplex: "half" } });
  } catch {
    return undefined;
  }
}
