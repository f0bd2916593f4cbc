import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createHandler } from "carryover/server";
import { testMemory } from "../support/memory.ts";
import { post, served, textsOf, user } from "./kit.ts";

const ada = { userId: "ada", tenantId: "acme" };
const bob = { userId: "bob", tenantId: "acme" };
const recall = (scope) => post("recall", { scope, query: "tea" });

/** A body that counts how much of it was asked for, and never ends. */
function endless() {
  const seen = { chunks: 0 };
  function pull(body) {
    seen.chunks++;
    body.enqueue(new Uint8Array(1e6));
  }
  return { seen, init: { body: new ReadableStream({ pull }, { highWaterMark: 0 }), duplex: "half" } };
}

test("a turn with a bad scope is refused, and does not pass for one with no memories", async () => {
  assert.equal(await served("all").status(post("beginTurn", { scope: { userId: "" }, messages: [] })), 400);
  const options = { sharedScopes: [bob, { userId: "" }] };
  const response = await served("all").handler(post("beginTurn", { scope: ada, messages: [], options }));
  assert.match((await response.json()).error.message, /userId` is empty.*`sharedScopes\[1\]`/);
});

test("only the served operations have a path, and only for a JSON POST", async () => {
  const { handler, status } = served("all");
  for (const name of ["serve", "openStep", "Recall", "recall/", ""])
    assert.equal(await status(post(name, {})), 404);
  const got = await handler(post("recall", null, { method: "GET", body: null }));
  assert.deepEqual([got.status, got.headers.get("allow")], [405, "POST"]);
  assert.equal(
    await status(post("export", { scope: ada }, { headers: { "content-type": "text/plain" } })),
    415,
  );
  const latin1 = Buffer.from(JSON.stringify({ scope: ada, text: "café" }), "latin1");
  for (const body of ["", "[]", "{", latin1, "[".repeat(1e5)]) {
    assert.equal(await status(post("remember", null, { body })), 400);
  }
  assert.equal(await status(post("export", null, { body: `\ufeff{"scope":\r\n{"userId":"ada"}}` })), 200);
});

test("what would be dropped is refused by name, at any depth", async () => {
  const { handler } = served(ada);
  const parts = [{ role: "user", parts: [{ type: "text", text: "I keep bees." }] }];
  const scope = { ...ada, sessionId: "s" };
  for (const [name, fields, message] of [
    ...["capture", "contextFor", "explain", "beginTurn", "appendSession"].map((it) => [
      it,
      { messages: parts },
      /`parts`/,
    ]),
    ["enqueueRemember", { messages: parts, idempotencyKey: "k" }, /`parts`/],
    ["list", { withdrwan: true }, /`withdrwan` is not a known field/],
    ["get", { memoryId: "m", scope: { ...ada, tenant: "t" } }, /`tenant` is not a known field/],
    ["remember", { memories: [{ text: "tea", expires: "2030-01-01" }] }, /`expires` is not.*`memories\[0\]`/],
    ["recall", { query: "tea", sharedScopes: [{ user: "team" }] }, /`user` is not a known field/],
    ["beginTurn", { messages: [], options: { timezone: "UTC" } }, /`timezone` is not a known field/],
    ["recallDirectives", { action: { tool: "shell", arguments: {} } }, /`arguments` is not a known field/],
  ]) {
    const response = await handler(post(name, { scope, ...fields }));
    assert.equal(response.status, 400, name);
    assert.match((await response.json()).error.message, message);
  }
});

test("5.0 is a whole number, as Python writes one, and 5.5 is not", async () => {
  const { handler, memory } = served(ada);
  await memory.remember({ scope: ada, memories: [..."abcdef"].map((text) => ({ text })) });
  const list = (limit) =>
    handler(post("list", null, { body: `{"scope":${JSON.stringify(ada)},"limit":${limit}}` }));
  assert.equal((await (await list("5.0")).json()).memories.length, 5);
  assert.match((await (await list("5.5")).json()).error.message, /`limit`: expected a whole number/);
});

test("large bodies wait for room, and hold up neither small ones nor another caller's", async () => {
  const { memory } = testMemory();
  const handler = createHandler(memory, { authenticate: ({ headers }) => ({ userId: headers.get("user") }) });
  /** Sends 100 kB of a body whose length is not announced, and so takes the room of the largest. */
  function upload(userId: string, padding = 100_000) {
    const [{ readable, writable }, seen] = [new TransformStream(), { isRead: false }];
    const writer = writable.getWriter();
    writer.write(Buffer.from(" ".repeat(padding)));
    const reading = writer.write(Buffer.from(JSON.stringify({ scope: { userId } })));
    reading.then(() => Object.assign(seen, { isRead: true }));
    const headers = { "content-type": "application/json", user: userId };
    const response = handler(post("list", null, { headers, body: readable, duplex: "half" }));
    return {
      seen,
      reading,
      end: async () => (await Promise.all([response, writer.close()]))[0].status,
      writer,
    };
  }
  const admitted = (userId) =>
    Promise.all(
      [1, 2, 3, 4].map(async () => {
        const one = upload(userId);
        await one.reading;
        return one;
      }),
    );

  const [first, ...adas] = await admitted("ada");
  const fifth = upload("ada");
  const bobs = await admitted("bob");
  const eves = upload("eve");
  assert.equal(await upload("ada", 1000).end(), 200);
  await sleep(100);
  assert.deepEqual([fifth.seen.isRead, eves.seen.isRead], [false, false]);

  // One that is broken off gives its room back too.
  await first.writer.abort();
  await Promise.race([fifth.reading, eves.reading]);
  const statuses = await Promise.all([...adas, ...bobs, fifth, eves].map((one) => one.end()));
  assert.deepEqual(statuses, Array(9).fill(200));
});

test("a body that finds no room in time gets 503, and room that is never given back lapses", async (t) => {
  const { handler, errors } = served(ada);
  const data = JSON.stringify({ scope: ada }).padEnd(100_000);
  const stalled = new TransformStream();
  const writer = stalled.writable.getWriter();
  const holding = handler(post("import", null, { body: stalled.readable, duplex: "half" }));
  for (const chunk of [data, " "]) await writer.write(Buffer.from(chunk));

  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const clock = setInterval(() => t.mock.timers.tick(10_000), 20);
  const crowded = await handler(post("list", null, { body: data })).finally(() => clearInterval(clock));
  assert.deepEqual([crowded.status, errors.map(({ code }) => code)], [503, ["timeout"]]);
  t.mock.timers.tick(300_000);
  assert.equal((await handler(post("list", null, { body: data }))).status, 200);
  await Promise.all([writer.close(), holding]);
});

test("no body is read before the caller is known, and none past the limit", async () => {
  const [stranger, friend] = [endless(), endless()];
  assert.equal(await served(null).status(post("remember", null, stranger.init)), 401);
  assert.equal(await served(ada).status(post("remember", null, friend.init)), 413);
  assert.deepEqual([stranger.seen.chunks, friend.seen.chunks], [0, 9]);
});

test("the server's own errors go to onError, and not to a confined caller", async () => {
  for (const [grant, isShown] of [
    [ada, false],
    ["all", true],
  ]) {
    const { handler, store, errors } = served(grant);
    store.fault = "throw";
    const response = await handler(recall(ada));
    const { error } = await response.json();
    assert.deepEqual(
      [response.status, error.code, /is down/.test(error.message)],
      [503, "store_failed", isShown],
    );
    assert.match(errors[0].message, /is down/);
  }
  const { handler, errors } = served(ada, {
    authenticate: () => Promise.reject(new Error("ldap-7 is down")),
  });
  const response = await handler(recall(ada));
  assert.equal(response.status, 500);
  assert.doesNotMatch(await response.text(), /ldap/);
  assert.match(errors[0].message, /ldap/);
});

test("a failed job does not show a confined caller its cause", async () => {
  const { memory, errors } = testMemory({
    policy: { veto: () => Promise.reject(new Error("ldap-7 is down")) },
  });
  await memory.jobs.enqueueRemember({ scope: ada, messages: [user("I live in Oslo.")], idempotencyKey: "k" });
  await memory.jobs.drain();
  assert.match(errors[0].message, /ldap/);
  const response = await createHandler(memory, { authenticate: () => ada })(post("listJobs", { scope: ada }));
  const [{ error }] = (await response.json()).jobs;
  assert.deepEqual([error.code, /ldap/.test(error.message)], ["hook_failed", false]);
});

test("only the listed origins get CORS headers", async () => {
  const from = (origin, method = "OPTIONS") => post("flush", null, { method, headers: { origin } });
  const allowed = async (handler, request) =>
    (await handler(request)).headers.get("access-control-allow-origin");
  const [app, other] = ["https://app.example", "https://app.example.net"];
  assert.equal(await allowed(served("all").handler, from(app)), null);
  const { handler, status } = served(null, { cors: { origins: [app] } });
  assert.deepEqual([await status(from(app)), await status(from(app, "POST"))], [204, 401]);
  assert.equal(await allowed(handler, from(app, "POST")), app);
  assert.equal(await allowed(handler, from(other)), null);
  assert.throws(() => served(null, { cors: { origins: ["*"] } }), /cors\.origins/);
});

test("a provider is asked with the scope once the caller may reach it, and may decline", async () => {
  const [{ memory }, asked] = [testMemory(), []];
  const memoryForAccess = (access) => (asked.push(access) && access.userId === "ada" ? memory : null);
  const handler = createHandler({ memoryForAccess }, { authenticate: () => ({ tenantId: "acme" }) });
  const status = async (scope) => (await handler(post("remember", { scope, text: "tea" }))).status;
  assert.deepEqual([await status(ada), await status(bob), await status({ userId: "eve" })], [200, 403, 403]);
  assert.deepEqual(asked, [ada, bob]);
  assert.deepEqual(textsOf(await memory.export({ scope: ada })), ["tea"]);
});
