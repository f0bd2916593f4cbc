import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler } from "carryover/server";
import openapi from "../../../openapi.json" with { type: "json" };
import { testMemory } from "../support/memory.ts";
import { post, textsOf, timeoutMs, user } from "./kit.ts";

const ada = { userId: "ada", tenantId: "acme" };
const bob = { userId: "bob", tenantId: "acme" };
const recall = (scope) => post("recall", { scope, query: "tea" });

function served(grant, options = {}) {
  const server = testMemory({ timeoutMs });
  const handler = createHandler(server.memory, { authenticate: () => grant, ...options });
  return { ...server, handler, status: async (request) => (await handler(request)).status };
}

/** A body that counts how much of it was asked for, and never ends. */
function endless() {
  const seen = { chunks: 0 };
  function pull(body) {
    seen.chunks++;
    body.enqueue(new Uint8Array(1e6));
  }
  return { seen, init: { body: new ReadableStream({ pull }, { highWaterMark: 0 }), duplex: "half" } };
}

/** A valid request for each operation, less its scope. */
const REQUESTS = {
  remember: { text: "tea" },
  capture: { messages: [] },
  recall: { query: "tea" },
  contextFor: { messages: [] },
  beginTurn: { messages: [] },
  finishTurn: { turnId: "" },
  revise: { memoryId: "m", text: "tea", reason: "wrong" },
  forget: { memoryId: "m" },
  import: { data: {} },
  addDirective: { kind: "lesson", text: "Run the tests.", triggers: ["git push"] },
  recallDirectives: { entities: ["git push"] },
  appendSession: { messages: [] },
  enqueueRemember: { messages: [], idempotencyKey: "k" },
  planTurn: { conversation: { exchanges: [] } },
  settleTurn: { turnId: "t" },
};

test("a confined caller reaches no other scope, through any operation", async () => {
  const unscoped = ["buildContext", "renderDirectives", "forgetUser", "forgetTenant", "flush"];
  const operations = Object.keys(openapi.paths).map((path) => path.slice("/v1/".length));
  const strangers = [{ userId: "ada" }, { ...ada, tenantId: "other" }];
  for (const [grant, others] of [
    [ada, [...strangers, bob, { ...ada, workspaceId: "w" }]],
    [{ tenantId: "acme" }, strangers],
  ]) {
    const { status } = served(grant);
    for (const name of operations.filter((name) => !unscoped.includes(name))) {
      const call = (scope) => status(post(name, { scope: { ...scope, sessionId: "s" }, ...REQUESTS[name] }));
      for (const scope of others) assert.equal(await call(scope), 403, `${name} ${JSON.stringify(scope)}`);
      assert.notEqual(await call(ada), 403, name);
    }
  }
});

test("what spans scopes needs a grant that spans them", async () => {
  const calls = [
    ["forgetUser", ada],
    ["forgetTenant", { tenantId: "acme" }],
    ["forgetUser", { userId: "ada" }],
    ["forgetTenant", { tenantId: "other" }],
    ["drainJobs", {}],
    ["flush", {}],
  ];
  const statuses = (grant) =>
    Promise.all(calls.map(([name, body]) => served(grant).status(post(name, body))));
  assert.deepEqual(await statuses(ada), [403, 403, 403, 403, 403, 403]);
  assert.deepEqual(await statuses({ tenantId: "acme" }), [200, 200, 403, 403, 403, 403]);
  assert.deepEqual(await statuses("all"), [200, 200, 200, 200, 200, 200]);
});

test("a shared scope's directives can be read if it is granted, and nothing else of it", async () => {
  const team = { userId: "team", tenantId: "acme" };
  const shared = () => post("recallDirectives", { scope: ada, entities: ["git push"], sharedScopes: [team] });
  assert.equal(await served(ada).status(shared()), 403);
  const { status } = served({ ...ada, sharedScopes: [team] });
  assert.equal(await status(shared()), 200);
  assert.equal(await status(post("listDirectives", { scope: team })), 200);
  assert.equal(await status(post("addDirective", { scope: team, ...REQUESTS.addDirective })), 403);
  assert.equal(await status(recall(team)), 403);
});

test("a result that names nobody grants nothing", async () => {
  const inherited = Object.assign(Object.create({ userId: "bob" }), { tenantId: "acme" });
  const grants = [{}, true, "ALL", [], { workspaceId: "w" }, { tenantId: "" }, { userId: "" }, inherited];
  for (const userId of [undefined, null, "", 7]) grants.push({ tenantId: "acme", userId });
  for (const grant of [...grants, { tenantId: "acme", user: "bob" }]) {
    const { status } = served(grant);
    assert.deepEqual([await status(recall(ada)), await status(recall({ userId: "ada" }))], [403, 403]);
  }
  for (const grant of [null, undefined, false]) assert.equal(await served(grant).status(recall(ada)), 401);
  assert.throws(() => createHandler(testMemory().memory, {}), /authenticate/);
});

test("a turn with a bad scope is refused, and does not pass for one with no memories", async () => {
  assert.equal(await served("all").status(post("beginTurn", { scope: { userId: "" }, messages: [] })), 400);
});

test("a repeated key cannot name a second scope", async () => {
  const [own, other] = [JSON.stringify(ada), JSON.stringify(bob)];
  for (const scopes of [
    `${other},"scope":${own}`,
    `${own},"scope":${other}`,
    `{"userId":"bob",${own.slice(1)}`,
  ]) {
    assert.equal(await served(ada).status(post("export", null, { body: `{"scope":${scopes}}` })), 400);
  }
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
