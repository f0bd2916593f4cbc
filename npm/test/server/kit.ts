import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buffer, text } from "node:stream/consumers";
import { createMemory } from "carryover";
import { createHandler } from "carryover/server";
import manifest from "../../../package.json" with { type: "json" };
import { testMemory } from "../support/memory.ts";
import { root } from "../support/programs.ts";

export const TOKEN = "a-token-for-the-tests";
/** Long enough for a busy machine. */
export const timeoutMs = 60_000;

export const COMMAND = join(root, manifest.bin.carryover);

function start(args: string[], { env = {}, cwd = root } = {}) {
  const settings = { ...process.env, CARRYOVER_DB: "", CARRYOVER_TOKEN: TOKEN, ...env };
  return spawn(process.execPath, [COMMAND, ...args], { env: settings, cwd });
}

/** Runs the `carryover` command to its end. */
export async function carryover(args: string[], { input = "", ...options } = {}) {
  const child = start(args, options);
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { code, stdout, stderr };
}

/** Waits for a server's first line. `stop` gives its exit code and what it logged. */
export async function running(child) {
  const [log, closed] = [text(child.stderr), once(child, "close")];
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (line === undefined) throw new Error(`The server did not start: ${await log}`);
  async function stop(signal = "SIGTERM") {
    child.kill(signal);
    return { code: (await closed)[0], log: await log };
  }
  return {
    url: /http:\/\/[\d.:]+/.exec(line)[0],
    line,
    pid: child.pid,
    stop,
    [Symbol.asyncDispose]: () => stop(),
  };
}

/** Starts `carryover serve` on a free loopback port. */
export function serve(db: string, args: string[] = [], options = {}) {
  return running(start(["serve", "--db", db, "--port", "0", ...args], options));
}

/** A loopback server that answers as `answer` says, and keeps what it was sent. */
export async function standIn(answer: (request, response: ServerResponse) => unknown) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: await buffer(incoming), closed: once(response, "close") };
    requests.push(request);
    answer(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close, [Symbol.asyncDispose]: close };
}

export function clientOf(baseUrl: string, options = {}) {
  const errors = [];
  const backend = { kind: "carryover", baseUrl, apiKey: TOKEN } as const;
  const memory = createMemory({
    backend,
    timeoutMs,
    onError: (error) => void errors.push(error),
    ...options,
  });
  return { memory, errors };
}

/** A client joined to a handler with no socket between. `link.through` stands in the way of each request. */
export function linked(clientOptions = {}, serverOptions = {}) {
  const server = testMemory({ timeoutMs, ...serverOptions });
  const handler = createHandler(server.memory, { authenticate: () => "all" });
  const link = { sent: [], handler, through: (request: Request) => handler(request) };
  async function fetch(request: Request) {
    link.sent.push({ operation: request.url.split("/").pop(), body: await request.clone().text() });
    return link.through(request);
  }
  return { ...clientOf("http://127.0.0.1", { fetch, ...clientOptions }), server, link };
}

/** A handler whose every caller has this grant. */
export function served(grant, options = {}) {
  const server = testMemory({ timeoutMs });
  const handler = createHandler(server.memory, { authenticate: () => grant, ...options });
  return { ...server, handler, status: async (request) => (await handler(request)).status };
}

export function post(operation: string, body: unknown, init = {}): Request {
  return new Request(`http://127.0.0.1/api/memory/v1/${operation}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    ...init,
  });
}

export const user = (content: unknown) => ({ role: "user", content });
export const assistant = (content: unknown) => ({ role: "assistant", content });
export const textsOf = ({ memories }) => memories.map(({ text }) => text);
