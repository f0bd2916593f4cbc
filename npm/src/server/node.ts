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
  writableEnded: boolean;
  writeHead(status: number, headers?: Record<string, string>): unknown;
  flushHeaders?(): unknown;
  write(chunk: Uint8Array): boolean;
  end(): unknown;
  destroy(): unknown;
  on(event: "close" | "drain", listener: () => void): unknown;
}

const ALLOW = { allow: "POST" };
const WITH_BODY = ["POST", "PUT", "PATCH"];

/** Adapts a handler to `node:http` and Express. Mount it before any body parser. */
export function toNodeListener(handler: Handler): (incoming: Incoming, outgoing: Outgoing) => Promise<void> {
  return async (incoming, outgoing) => {
    const hangUp = new AbortController();
    outgoing.on("close", () => outgoing.writableEnded || hangUp.abort());
    const chunks = incoming.iterator({ destroyOnReturn: false });
    const request = toRequest(incoming, chunks, hangUp.signal);
    const response = request ? await handler(request) : new Response(null, { status: 405, headers: ALLOW });
    // A body that breaks off must not look whole.
    await send(response, outgoing, hangUp.signal).catch(() => outgoing.destroy());
    // The rest of a refused body is thrown away, or the client would see a reset in place of the answer.
    await chunks.return?.();
    incoming.resume();
  };
}

/** Gives nothing for what a `Request` cannot hold, such as the method TRACE. */
function toRequest(
  incoming: Incoming,
  chunks: AsyncIterator<Uint8Array>,
  signal: AbortSignal,
): Request | undefined {
  const { method = "GET", url = "/" } = incoming;
  const pull = async (body: ReadableStreamDefaultController): Promise<void> => {
    const { done, value } = await chunks.next();
    if (done) body.close();
    else body.enqueue(value);
  };
  const body = WITH_BODY.includes(method) ? new ReadableStream({ pull }, { highWaterMark: 0 }) : null;
  const headers = Object.entries(incoming.headers)
    .filter(([name]) => !name.startsWith(":"))
    .map(([name, value]): [string, string] => [name, String(value)]);
  try {
    // The Host header is the caller's to choose, so it stays out of the URL.
    const path = url.startsWith("/") ? url : "/";
    return new Request(`http://localhost${path}`, { method, headers, body, signal, ...{ duplex: "half" } });
  } catch {
    return undefined;
  }
}

/** Writes each chunk as it comes, at the pace at which the caller reads. */
async function send(
  { status, headers, body }: Response,
  outgoing: Outgoing,
  hungUp: AbortSignal,
): Promise<void> {
  if (hungUp.aborted) return body?.cancel();
  const reader = body?.getReader();
  let wake = (): void => {};
  outgoing.on("drain", () => wake());
  hungUp.addEventListener("abort", () => {
    reader?.cancel().catch(() => {});
    wake();
  });

  outgoing.writeHead(status, Object.fromEntries(headers));
  if (headers.get("content-type")?.startsWith("text/event-stream")) outgoing.flushHeaders?.();
  for (let chunk = await reader?.read(); chunk?.value && !hungUp.aborted; chunk = await reader?.read()) {
    if (outgoing.write(chunk.value)) continue;
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  outgoing.end();
}
