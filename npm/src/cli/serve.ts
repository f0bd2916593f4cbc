import { createHash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type MemoryError, messageOf } from "../error.ts";
import type { Memory } from "../memory.ts";
import { withCors } from "../server/cors.ts";
import { createHandler, type Grant, type Handler, toNodeListener } from "../server/index.ts";
import { createProxy, PROXY_PREFIX } from "../server/proxy.ts";
import { type Arguments, atMostWords, type Command, Misuse, wholeNumber } from "./command.ts";
import { STORE_OPTIONS, tokenOf, withMemory } from "./open.ts";
import { note, print } from "./output.ts";
import { baseUrlOf, MODEL_OPTIONS, modelsOf } from "./serve-models.ts";

const TOKEN = /^[!-~]{16,}$/;
/** How long the requests under way get once the server is told to stop. */
const GRACE_MS = 5000;
/** Longer than clients and proxies keep a connection, or they would send on one that is being closed. */
const KEEP_ALIVE_MS = 65_000;

export const serve: Command = {
  usage: "serve [options]",
  summary: "Serve the memory API over HTTP.",
  options: {
    host: { value: "ADDRESS", help: "Where to listen. Default: 127.0.0.1" },
    port: { value: "N", help: "0 takes any free port. Default: 7077" },
    ...STORE_OPTIONS,
    tenant: { value: "ID", help: "Confine the token to this tenant. Default: it reaches everything" },
    cors: { value: "ORIGINS", help: "The pages that may call, with commas between. Default: none" },
    "cache-mb": { value: "N", help: "The size of the cache of scopes. Default: 32" },
    "drain-seconds": { value: "N", help: "How often to run due jobs and expiries. Default: 60" },
    upstream: { value: "URL", help: "Also serve /proxy/* as URL/*, with memory" },
    "pass-headers": {
      value: "NAMES",
      help: "Further headers that go on to the upstream, with commas between",
    },
    ...MODEL_OPTIONS,
  },
  async run(args) {
    atMostWords(args, 0);
    const [host, port] = [args.text("host") ?? "127.0.0.1", wholeNumber(args, "port", 0, 65_535) ?? 7077];
    // Node would take an empty host for every interface.
    for (const option of ["host", "tenant"]) {
      if (args.text(option)?.trim() === "") throw new Misuse(`--${option} is empty.`);
    }
    const drainMs = 1000 * (wholeNumber(args, "drain-seconds", 1, 86_400) ?? 60);
    const cacheBytes = 1e6 * (wholeNumber(args, "cache-mb", 1, 2000) ?? 32);
    const handlerFor = await routesOf(args);
    const onError = ({ code, message }: MemoryError): void =>
      note(args, { error: { code, message } }, `carryover: ${code}: ${message}`);

    await withMemory(args, { create: true, cacheBytes, onError, ...modelsOf(args) }, async (memory) => {
      const listener = toNodeListener(handlerFor(memory));
      // A store that is out of reach fails here, before anyone is told that the server is up.
      await memory.jobs.drain({ maxJobs: 0 });
      const stopping = stopSignal();
      const server = await listen(listener, host, port, stopping);
      const url = urlOf(server.address() as AddressInfo);
      print(args, { url }, [`Listening on ${url}`]);

      const closed = (stopping.aborted ? Promise.resolve() : once(stopping, "abort")).then(() =>
        close(server),
      );
      await drainUntil(stopping, memory, drainMs, onError);
      await closed;
    });
  },
};

/** Checks the options before any database is opened, and gives what serves the API and the proxy. */
async function routesOf(args: Arguments): Promise<(memory: Memory) => Handler> {
  const grantFor = await accessOf(args);
  const authenticate = ({ headers }: Request): Grant | null =>
    grantFor(/^bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "");
  const origins = listOf(args, "cors");
  const upstream = args.has("upstream") ? baseUrlOf(args, "upstream") : undefined;
  const passHeaders = listOf(args, "pass-headers")?.map((name) => name.toLowerCase()) ?? [];
  if (!upstream && passHeaders.length > 0) throw new Misuse("--pass-headers needs --upstream.");

  return (memory) => {
    const api = createHandler(memory, { authenticate });
    const proxy = upstream && createProxy(memory, { upstream, passHeaders, grantFor });
    return withCors(origins && { origins }, (request) =>
      proxy && new URL(request.url).pathname.startsWith(`${PROXY_PREFIX}/`) ? proxy(request) : api(request),
    );
  };
}

function listOf(args: Arguments, option: string): string[] | undefined {
  const items = args.text(option)?.split(",");
  return items?.map((item) => item.trim());
}

/** Gives the function from a caller's token to what it reaches. */
async function accessOf(args: Arguments): Promise<(given: string) => Grant | null> {
  const token = await tokenOf(args);
  if (!TOKEN.test(token)) throw new Misuse("The token must be 16 or more ASCII characters, with no space.");
  const tenantId = args.text("tenant");
  const grant: Grant = tenantId === undefined ? "all" : { tenantId };
  // Digests have one length, so comparing them takes the same time for any guess.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  const expected = digest(token);
  return (given) => (timingSafeEqual(digest(given), expected) ? grant : null);
}

/** Only the first signal is caught, so a second one ends the process at once. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  const heard = (): void => {
    process.off("SIGINT", heard).off("SIGTERM", heard);
    stop.abort();
  };
  process.on("SIGINT", heard).on("SIGTERM", heard);
  return stop.signal;
}

async function listen(
  api: RequestListener,
  host: string,
  port: number,
  stopping: AbortSignal,
): Promise<Server> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (incoming, outgoing) => {
    outgoing.once("close", () => stopping.aborted && server.closeIdleConnections());
    if (incoming.url?.split("?")[0] === "/health") outgoing.writeHead(204).end();
    else api(incoming, outgoing);
  });
  await once(server.listen(port, host), "listening").catch((cause) => {
    throw new Error(`Cannot listen: ${messageOf(cause)}. Choose another --host or --port.`, { cause });
  });
  return server;
}

function urlOf({ address, family, port }: AddressInfo): string {
  return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
}

async function close(server: Server): Promise<void> {
  const impatience = setTimeout(() => server.closeAllConnections(), GRACE_MS);
  await once(server.close(), "close");
  clearTimeout(impatience);
}

async function drainUntil(
  signal: AbortSignal,
  memory: Memory,
  everyMs: number,
  onError: (error: MemoryError) => void,
): Promise<void> {
  while (!signal.aborted) {
    const drained = await memory.jobs.drain().catch(onError);
    // A round that found jobs may have left some.
    await sleep(drained?.jobs.length ? 0 : everyMs, undefined, { signal }).catch(() => {});
  }
}
