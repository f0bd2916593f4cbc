import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { after, beforeEach, test } from "node:test";
import { brotliCompressSync, createGzip, gzipSync } from "node:zlib";
import { eventually } from "../support/eventually.ts";
import { blocksIn, startModels } from "../support/models/index.ts";
import { emptyFolder } from "../support/programs.ts";
import { clientOf, serve, standIn, TOKEN, textsOf, user } from "./kit.ts";

const KEY = "tangerine-for-the-tests";
const CHAT = "/proxy/v1/chat/completions";
const [FACT, QUESTION] = ["My dog is called Biscuit.", "What is my dog called?"];
const saying = (content, more = {}) =>
  JSON.stringify({ model: "gpt-4o", messages: [user(content)], ...more });

let answer: (request, response) => unknown;
const upstream = await standIn((request, response) => answer(request, response));
const shared = await serve(":memory:", ["--upstream", `${upstream.url}/base/`, "--pass-headers", "X-Title"]);
const { memory } = clientOf(shared.url);
beforeEach(() => {
  upstream.requests.length = 0;
  answer = (_, response) => response.end("{}");
});
after(() => Promise.all([shared.stop(), upstream.close()]));

/** Sends the path and the headers exactly as they are given, which `fetch` would not. Null leaves a header out. */
function start(path: string, { server = shared, method = "POST", body = saying("Hi"), headers = {} } = {}) {
  const usual = { authorization: `Bearer ${KEY}`, "carryover-token": TOKEN, "carryover-user": randomUUID() };
  const all = Object.entries({ "content-type": "application/json", ...usual, ...headers });
  const options = { method, path, headers: Object.fromEntries(all.filter(([, value]) => value !== null)) };
  return request(server.url, options).end(method === "GET" ? undefined : Buffer.from(body));
}

async function call(path: string, options = {}) {
  const [reply] = await once(start(path, options), "response");
  return { status: reply.statusCode, headers: reply.headers, text: await text(reply) };
}

test("a call gets the memory of the scope in its headers, and the vendor's key is kept nowhere", async () => {
  using folder = emptyFolder();
  await using models = await startModels();
  await using server = await serve(join(folder.path, "memory.sqlite"), ["--upstream", models.url]);
  const scope = { userId: "zoë", tenantId: "acme", workspaceId: "w" };
  const own = {
    "carryover-user": Buffer.from("zoë").toString("latin1"),
    "carryover-tenant": "acme",
    "carryover-workspace": "w",
  };
  await call(CHAT, { server, body: saying(FACT), headers: { ...own, "carryover-session": "s" } });
  for (const other of [
    {},
    { "carryover-tenant": null },
    { "carryover-workspace": null },
    { "carryover-user": "bob" },
  ]) {
    await call(CHAT, { server, body: saying(QUESTION), headers: { ...own, ...other } });
  }
  const recalled = models.requests.map((request) => /Biscuit/.test(blocksIn(request).join()));
  assert.deepEqual(recalled, [false, true, false, false, false]);
  assert.deepEqual(textsOf(await clientOf(server.url).memory.list({ scope, sessionId: "s" })), [FACT]);

  assert.deepEqual(await server.stop(), { code: 0, log: "" });
  const stored = readdirSync(folder.path)
    .map((file) => readFileSync(join(folder.path, file), "latin1"))
    .join();
  assert.deepEqual([stored.includes("Biscuit"), stored.includes(KEY)], [true, false]);
});

test("a path that ends with a slash gets memory too, and goes on as it was", async () => {
  const userId = randomUUID();
  await memory.remember({ scope: { userId }, text: FACT });
  await call(`${CHAT}/`, { body: saying(QUESTION), headers: { "carryover-user": userId } });
  const [{ url, body }] = upstream.requests;
  assert.deepEqual([url, /Biscuit/.test(body)], ["/base/v1/chat/completions/", true]);
});

test("a wrong token is 401 and a missing user 400, and the upstream hears of neither", async () => {
  for (const [headers, status, cause] of [
    [{ "carryover-token": "another" }, 401, /credentials/],
    [{ "carryover-token": null, authorization: `Bearer ${TOKEN}` }, 401, /credentials/],
    [{ "carryover-user": null }, 400, /`carryover-user` is missing/],
    [{ "carryover-user": "" }, 400, /`carryover-user` is missing/],
    [{ "carryover-user": "zo\xeb" }, 400, /`carryover-user` is not UTF-8/],
    [{ "carryover-tenant": "" }, 400, /tenantId` is empty/],
    [{ "carryover-tennant": "acme" }, 400, /`carryover-tennant` is not known/],
  ]) {
    const reply = await call(CHAT, { headers });
    assert.deepEqual([reply.status, cause.test(reply.text)], [status, true], reply.text);
  }
  assert.deepEqual(upstream.requests, []);
});

test("with --tenant, a call is that tenant's and can name no other", async () => {
  await using server = await serve(":memory:", ["--upstream", upstream.url, "--tenant", "acme"]);
  assert.equal((await call(CHAT, { server, headers: { "carryover-tenant": "other" } })).status, 403);
  await call(CHAT, { server, body: saying(FACT), headers: { "carryover-user": "ada" } });
  const scope = { userId: "ada", tenantId: "acme" };
  assert.deepEqual(textsOf(await clientOf(server.url).memory.list({ scope })), [FACT]);
});

test("only the vendor's headers leave, and none leads elsewhere", async () => {
  await using elsewhere = await standIn((_, response) => response.end());
  const { host } = new URL(elsewhere.url);
  const passed = { "x-api-key": KEY, "anthropic-beta": "b", "openai-project": "p", "x-title": "App" };
  const kept = {
    host,
    "x-forwarded-host": host,
    "helicone-target-url": elsewhere.url,
    cookie: "id=1",
    "api-key": TOKEN,
  };
  await call(CHAT, { headers: { ...passed, ...kept, "carryover-session": "s" } });

  const { connection, "content-length": _, "accept-encoding": __, ...sent } = upstream.requests[0].headers;
  const usual = {
    host: new URL(upstream.url).host,
    authorization: `Bearer ${KEY}`,
    "content-type": "application/json",
  };
  assert.deepEqual([sent, elsewhere.requests], [{ ...usual, ...passed }, []]);
});

test("no path leads outside the upstream's URL, and no redirect is followed or passed on", async () => {
  await using elsewhere = await standIn((_, response) => response.end());
  const { host } = new URL(elsewhere.url);
  const paths = [
    "/../admin",
    "/%2e%2e/admin",
    "/..%2fadmin",
    "/%252e%252e/admin",
    "/..;/admin",
    "\\..\\admin",
  ];
  for (const path of [...paths, `//${host}/`, `/\\${host}/`, `@${host}/`, `/${elsewhere.url}/`]) {
    assert.ok([400, 401].includes((await call(`/proxy${path}`)).status), path);
  }
  assert.equal((await call(`${elsewhere.url}${CHAT}`)).status, 401);
  assert.deepEqual(upstream.requests, []);

  for (const status of [301, 302, 307, 308]) {
    answer = (_, response) => response.writeHead(status, { location: elsewhere.url }).end();
    const reply = await call(CHAT);
    assert.deepEqual([reply.status, reply.headers.location], [502, undefined]);
  }
  assert.deepEqual(elsewhere.requests, []);
});

test("any other call, and a body that memory cannot read, go through byte for byte", async () => {
  answer = (_, response) =>
    response.writeHead(429, { "retry-after": "7", "set-cookie": "id=1" }).end("Slow down.");
  const binary = Buffer.alloc(200_000, 0xff);
  for (const [method, path, body] of [
    ["GET", "/v1/models/meta%2Fllama?limit=2&after=a%20b", ""],
    ["DELETE", "/v1/files/f", ""],
    ["POST", "/v1/files", binary],
    ["POST", "/v1/chat/completions", binary],
    ["POST", "/v1/chat/completions", "{ not JSON"],
    ["POST", "/v1/chat/completions", " ".repeat(32_000_001)],
  ]) {
    const { status, headers, text } = await call(`/proxy${path}`, { method, body });
    assert.deepEqual(
      [status, headers["retry-after"], headers["set-cookie"], text],
      [429, "7", undefined, "Slow down."],
    );
    const sent = upstream.requests.pop();
    assert.deepEqual(
      [sent.method, sent.url, sent.body.equals(Buffer.from(body))],
      [method, `/base${path}`, true],
    );
  }
});

test("a compressed reply arrives decoded, and memory reads it", async () => {
  for (const [encoding, compress] of Object.entries({ gzip: gzipSync, br: brotliCompressSync })) {
    const [userId, id] = [randomUUID(), `resp_${encoding}`];
    const output = [
      { type: "message", role: "assistant", content: [{ type: "output_text", text: "Where do you live?" }] },
    ];
    const reply = JSON.stringify({ id, object: "response", status: "completed", output });
    answer = (_, response) => response.setHeader("content-encoding", encoding).end(compress(reply));
    const say = (fields) =>
      call("/proxy/v1/responses", { body: JSON.stringify(fields), headers: { "carryover-user": userId } });
    await memory.remember({ scope: { userId }, text: FACT });

    const { headers, text } = await say({ input: QUESTION });
    assert.deepEqual([headers["content-encoding"], text], [undefined, reply]);
    assert.match(String(upstream.requests.pop().body), /Biscuit/);
    // Only the reply's id tells that the vendor already holds the block.
    await say({ input: QUESTION, previous_response_id: id });
    assert.doesNotMatch(String(upstream.requests.pop().body), /Biscuit/);
  }
});

for (const encoding of ["identity", "gzip"]) {
  test(`each event of a stream in ${encoding} arrives before the next is sent`, async () => {
    const opened = Promise.withResolvers();
    answer = (_, response) => {
      response
        .writeHead(200, { "content-type": "text/event-stream", "content-encoding": encoding })
        .flushHeaders();
      const gzip = createGzip({ flush: 2 });
      if (encoding === "gzip") gzip.pipe(response);
      opened.resolve(encoding === "gzip" ? gzip : response);
    };
    const [reply] = await once(start(CHAT, { body: saying("Hi", { stream: true }) }), "response");
    const [source, chunks] = [await opened.promise, reply.setEncoding("utf8")[Symbol.asyncIterator]()];
    for (const event of ["data: {}\n\n", "data: [DONE]\n\n"]) {
      source.write(event);
      assert.equal((await chunks.next()).value, event);
    }
    source.end();
    assert.equal((await chunks.next()).done, true);
  });
}

test("a caller's abort reaches the upstream, before its answer and during it", {
  timeout: 60_000,
}, async () => {
  for (const hasBegun of [false, true]) {
    const userId = randomUUID();
    const arrived = Promise.withResolvers();
    answer = (request, response) => {
      if (hasBegun) response.writeHead(200, { "content-type": "text/event-stream" }).write("data: {}\n\n");
      arrived.resolve(request);
    };
    const calling = start(CHAT, { body: saying(FACT), headers: { "carryover-user": userId } }).on(
      "error",
      () => {},
    );
    const [{ closed }] = await Promise.all([arrived.promise, hasBegun && once(calling, "response")]);
    calling.destroy();
    await closed;
    await eventually(async () => assert.deepEqual(textsOf(await memory.list({ scope: { userId } })), [FACT]));
  }
});

test("an upstream that fails is a 502, or a reply that is plainly cut short", async () => {
  await using server = await serve(":memory:", ["--upstream", upstream.url]);
  answer = (_, response) => response.destroy();
  const { status, text } = await call(`${CHAT}?key=${KEY}`, { server });
  assert.deepEqual([status, JSON.parse(text).error.code], [502, "backend_failed"]);
  answer = (_, response) => response.write("data: {}\n\n", () => response.destroy());
  await assert.rejects(call(CHAT, { server }), { code: "ECONNRESET" });

  const { code, log } = await server.stop();
  assert.deepEqual([code, /ECONNRESET/.test(log), log.includes(KEY)], [0, true, false]);
});

test("a store that fails does not fail the call", async () => {
  using folder = emptyFolder();
  const path = join(folder.path, "memory.sqlite");
  await using server = await serve(path, ["--upstream", upstream.url]);
  await clientOf(server.url).memory.remember({ scope: { userId: "ada" }, text: FACT });
  using database = new DatabaseSync(path);
  for (const { name } of database.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all()) {
    database.exec(`DROP TABLE ${name}`);
  }

  const { status } = await call(CHAT, { server, body: saying(QUESTION) });
  assert.deepEqual([status, String(upstream.requests[0].body)], [200, saying(QUESTION)]);
  assert.match((await server.stop()).log, /store_failed/);
});
