import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler } from "carryover/server";
import openapi from "../../../openapi.json" with { type: "json" };
import { testMemory } from "../support/memory.ts";
import { post, served, textsOf, user } from "./kit.ts";

const [ada, bob, team] = ["ada", "bob", "team"].map((userId) => ({ userId, tenantId: "acme" }));
const member = { ...ada, sharedScopes: [team] };
const recall = (scope) => post("recall", { scope, query: "tea" });

/** A valid request for each operation, less its scope. */
const REQUESTS = {
  remember: { text: "tea" },
  capture: { messages: [] },
  recall: { query: "tea" },
  contextFor: { messages: [] },
  beginTurn: { messages: [] },
  explain: { messages: [] },
  get: { memoryId: "m" },
  withdraw: { memoryId: "m" },
  restore: { memoryId: "m" },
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

const unscoped = ["buildContext", "renderDirectives", "forgetUser", "forgetTenant", "flush"];
const scoped = Object.keys(openapi.paths)
  .map((path) => path.slice("/v1/".length))
  .filter((name) => !unscoped.includes(name));

test("a confined caller reaches no other scope, through any operation", async () => {
  const strangers = [{ userId: "ada" }, { ...ada, tenantId: "other" }];
  for (const [grant, others] of [
    [ada, [...strangers, bob, { ...ada, workspaceId: "w" }]],
    [{ tenantId: "acme" }, strangers],
  ]) {
    const { status } = served(grant);
    for (const name of scoped) {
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

/** Every place below a schema where a scope can be named, such as `["options", "sharedScopes"]`. */
function scopePlaces(schema, path = [], inside = []): string[][] {
  if (typeof schema !== "object") return [];
  const name = schema.$ref?.split("/").pop();
  if (name === "Scope") return [path];
  if (inside.includes(name)) return [];
  if (name) return scopePlaces(openapi.components.schemas[name], path, [...inside, name]);
  return [
    ...[schema.items ?? [], schema.anyOf ?? [], schema.oneOf ?? []]
      .flat()
      .flatMap((it) => scopePlaces(it, path, inside)),
    ...Object.entries(schema.properties ?? {}).flatMap(([field, it]) =>
      scopePlaces(it, [...path, field], inside),
    ),
  ];
}

test("wherever the OpenAPI file lets a request name a second scope, the grant decides", async () => {
  const places = Object.entries(openapi.paths).flatMap(([path, { post }]) =>
    scopePlaces(post.requestBody?.content["application/json"].schema)
      // `buildContext` only prints the scope that it is given.
      .filter((place) => !["scope", "recall.memories.sharedFrom"].includes(place.join(".")))
      .map((place) => [path.slice("/v1/".length), place]),
  );
  assert.ok(places.length >= 6);
  const outsider = { userId: "team", tenantId: "other" };
  for (const [name, place] of places) {
    const sharing = (...scopes) =>
      post(name, {
        scope: ada,
        ...REQUESTS[name],
        ...place.reduceRight((it, field) => ({ [field]: it }), scopes),
      });
    for (const [grant, scopes, status] of [
      [ada, [team], 403],
      [member, [team], 200],
      [member, [team, bob], 403],
      [member, [{ ...team, workspaceId: "w" }], 403],
      [{ tenantId: "acme" }, [team], 200],
      [{ tenantId: "acme" }, [outsider], 403],
    ]) {
      assert.equal(
        await served(grant).status(sharing(...scopes)),
        status,
        `${name} ${JSON.stringify(scopes)}`,
      );
    }
  }
});

test("options that are written as a list cannot hide a shared scope", async () => {
  const fields = Object.keys(openapi.components.schemas.TurnOptions.properties);
  const options = fields.map((field) => (field === "sharedScopes" ? [bob] : null));
  for (const name of ["beginTurn", "planTurn"]) {
    assert.equal(await served(ada).status(post(name, { scope: ada, ...REQUESTS[name], options })), 400);
  }
});

test("a granted shared scope is read along with the caller's own, and never by itself or for writing", async () => {
  const { memory, handler, status } = served(member);
  await memory.remember({ scope: team, text: "The team drinks oolong tea." });
  const messages = [user("Which tea does the team drink?")];
  const turn = await handler(post("beginTurn", { scope: ada, messages, options: { sharedScopes: [team] } }));
  assert.match((await turn.json()).context.content, /oolong/);
  for (const name of scoped) {
    const request = post(name, { scope: { ...team, sessionId: "s" }, ...REQUESTS[name] });
    assert.equal(await status(request), name === "listDirectives" ? 200 : 403, name);
  }
});

test("the id of another scope's memory reaches nothing", async () => {
  const { memory, handler } = served(member);
  for (const owner of [bob, team]) {
    const [{ id: memoryId }] = (await memory.remember({ scope: owner, text: "I drink oolong." })).memories;
    for (const name of ["get", "withdraw", "restore", "revise", "forget"]) {
      const response = await handler(post(name, { scope: ada, ...REQUESTS[name], memoryId }));
      assert.match(await response.text(), /"not_found"|^{"forgotten":0}$/, name);
    }
    assert.deepEqual(textsOf(await memory.list({ scope: owner })), ["I drink oolong."]);
  }
});

test("a result that names nobody grants nothing", async () => {
  const inherited = ["bob", undefined].map((userId) =>
    Object.assign(Object.create({ userId }), { tenantId: "acme" }),
  );
  const grants = [{}, true, "ALL", [], { workspaceId: "w" }, { tenantId: "" }, { userId: "" }, ...inherited];
  for (const userId of [undefined, null, "", 7]) grants.push({ tenantId: "acme", userId });
  for (const grant of [...grants, { tenantId: "acme", user: "bob" }]) {
    const { status } = served(grant);
    assert.deepEqual([await status(recall(ada)), await status(recall({ userId: "ada" }))], [403, 403]);
  }
  for (const grant of [null, undefined, false]) assert.equal(await served(grant).status(recall(ada)), 401);
  assert.throws(() => createHandler(testMemory().memory, {}), /authenticate/);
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
