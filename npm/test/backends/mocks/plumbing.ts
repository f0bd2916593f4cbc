/**
 * What every vendor's mock shares: a loopback server, routing, a table of rows and a search by words.
 * The rules of each are read from the vendor's SDK or OpenAPI file. A field that those lack is refused too.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { z } from "zod";

/** No masking rule knows its shape, so only the code that guards the key can keep it out of an error. */
export const KEY = "plum-harbour-lantern";

export const filled = z.string().min(1);
export const messagesOf = (...roles) => z.array(z.strictObject({ role: z.enum(roles), content: z.string() }));
export const metadata = z.record(z.string(), z.unknown()).optional();
export const count = (most, usual) => z.coerce.number().int().min(1).max(most).default(usual);

class Answer {
  status: number;
  body: unknown;
  constructor(status, body) {
    Object.assign(this, { status, body });
  }
}

/** For a route to return, when its success is not a 200. */
export const answer = (status, body?) => new Answer(status, body);

/** Ends the route with this refusal, unless `condition` holds. */
export function demand(condition, status, body) {
  if (!condition) throw new Answer(status, body);
  return condition;
}

/** Makes a reader of requests, which refuses with `complaint(message)` whatever a schema does not take. */
export const reader = (status, complaint) => (fields, given) => {
  const { success, data, error } = z.strictObject(fields).safeParse(given);
  demand(success, status, complaint(error && z.prettifyError(error)));
  return data;
};

export const saidByUser = (messages) =>
  messages.filter(({ role }) => role === "user").map((it) => it.content);

/** What a vendor's model extracts: no question, and each statement as `db.reword` has it. */
export const extracted = (db, messages) =>
  saidByUser(messages)
    .filter((text) => !text.endsWith("?"))
    .map(db.reword);

const wordsOf = (text) => text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];

function table() {
  const rows = [];
  const wording = new Map();
  return {
    rows,
    /** The vendor's own words for a message. */
    wording,
    reword: (text) => wording.get(text) ?? text,
    add(owner, text, more = {}) {
      rows.push({ id: randomUUID(), owner, text, created: "2026-03-04T05:06:07.000000+00:00", ...more });
      return rows.at(-1);
    },
    of: (owner) => rows.filter((row) => row.owner === owner),
    find: (id) => rows.find((row) => row.id === id),
    remove: (row) => rows.splice(rows.indexOf(row), 1),
    matching: (owner, query) =>
      rows.filter(
        (row) => row.owner === owner && wordsOf(row.text).some((it) => wordsOf(query).includes(it)),
      ),
  };
}

function parsed(raw) {
  try {
    return raw ? JSON.parse(raw) : undefined;
  } catch {
    return raw;
  }
}

function dispatch({ admit, routes, unknown }, request) {
  try {
    admit(request);
    for (const [route, run] of Object.entries(routes)) {
      const found = new RegExp(`^${route.replaceAll("{}", "([^/]+)")}$`).exec(
        `${request.method} ${request.path}`,
      );
      if (!found) continue;
      const isJson = request.headers["content-type"] === "application/json";
      const outcome = run(
        { ...request, body: isJson ? request.body : undefined },
        ...found.slice(1).map(decodeURIComponent),
      );
      return outcome instanceof Answer ? outcome : answer(200, outcome);
    }
    return answer(404, unknown);
  } catch (thrown) {
    if (thrown instanceof Answer) return thrown;
    throw thrown;
  }
}

/** A server on loopback, which `await using` closes. */
export async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  async function close() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }
  return { url: `http://127.0.0.1:${server.address().port}`, close, [Symbol.asyncDispose]: close };
}

/** An address that refuses connections. One end of an open socket holds its port, so no other test can take it. */
export async function refusing() {
  const server = await listen(() => {});
  const socket = connect({
    port: Number(new URL(server.url).port),
    host: "127.0.0.1",
    localAddress: "127.0.0.1",
  });
  await once(socket, "connect");
  async function close() {
    socket.destroy();
    await server.close();
  }
  return { url: `http://127.0.0.1:${socket.localPort}`, [Symbol.asyncDispose]: close };
}

/** Serves `contract(table)`. While `intercept(response, request)` gives true, it has answered in the vendor's place. */
export async function startMock(contract) {
  const db = table();
  const vendor = contract(db);
  const server = await listen(async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url, "http://127.0.0.1");
    const { method, headers } = incoming;
    const raw = await text(incoming).catch(() => "");
    const request = {
      method,
      path,
      headers,
      query: Object.fromEntries(searchParams),
      raw,
      body: parsed(raw),
    };
    mock.requests.push(request);
    if (mock.intercept?.(response, request)) return;
    const { status, body } = dispatch(vendor, request);
    Object.assign(request, { status, reply: body });
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const mock = { ...server, ...db, ...vendor.kept, requests: [], intercept: undefined };
  return mock;
}
