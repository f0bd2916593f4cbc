// A mock that took anything would prove nothing of an adapter.
import assert from "node:assert/strict";
import { test } from "node:test";
import recorded from "../fixtures/goodmemory-0.6.0.json" with { type: "json" };
import { contracts, user } from "./kit.ts";
import { KEY, startMock } from "./mocks/plumbing.ts";

const bearer = { authorization: `Bearer ${KEY}` };
const messages = [user("I like tea.")];
const filters = { user_id: "ada" };

function send({ url }, route, body, headers) {
  const [method, path] = route.split(" ");
  const given = Object.entries({ "content-type": "application/json", ...headers }).filter(
    ([, value]) => value,
  );
  return fetch(url + path, {
    method,
    headers: given,
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
}

/** For each vendor: its credentials, then a status, a route, a body and any other headers. */
const CASES = {
  xtrace: [
    bearer,
    [200, "POST /v1/memories/search", { query: "tea", ...filters }],
    [401, "POST /v1/memories/search", { query: "tea", ...filters }, { authorization: "Bearer other" }],
    [403, "POST /v1/memories/search", { query: "tea", ...filters }, { "x-org-id": "other" }],
    [422, "POST /v1/memories/search", { query: "a".repeat(4001), ...filters }],
    [422, "POST /v1/memories/search", { query: "tea", limit: 5, ...filters }],
    [422, "POST /v1/memories/trigger", { entities: [], ...filters }],
    [422, "POST /v1/memories/trigger", { entities: ["git"] }],
    [422, "POST /v1/memories", { messages, ...filters }],
    [400, "POST /v1/memories", { messages: [], conv_id: "c", ...filters }],
    [422, "GET /v1/memories?user_id=ada&limit=501"],
    [400, "GET /v1/memories?user_id=ada&cursor=+/0="],
    [422, "PATCH /v1/memories/1", { text: "I like coffee." }],
  ],
  memmesh: [
    bearer,
    [200, "POST /api/v1/projects/p/memory/context", { turns: messages }],
    [401, "POST /api/v1/projects/p/memory/context", { turns: messages }, { authorization: null }],
    [404, "POST /memory/context", { turns: messages }],
    [400, "POST /api/v1/projects/p/memory/context", { turns: messages, userId: "ada" }],
    [400, "POST /api/v1/projects/p/memory/observe", { text: "I like tea.", userId: null }],
    [400, "POST /api/v1/projects/p/admin/memory/search", { query: "tea", limit: 51 }],
    [400, "GET /api/v1/projects/p/admin/memory?limit=501"],
  ],
  mem0: [
    { authorization: `Token ${KEY}` },
    [200, "POST /v3/memories/search/", { query: "tea", filters }],
    [401, "POST /v3/memories/search/", { query: "tea", filters }, bearer],
    [404, "POST /v3/memories/search", { query: "tea", filters }],
    [400, "POST /v3/memories/search/", { query: "tea", ...filters }],
    [400, "POST /v3/memories/search/", { query: "tea", filters }, { "content-type": "text/plain" }],
    [400, "POST /v3/memories/add/", { messages, filters }],
    [400, "POST /v3/memories/?page_size=201", { filters }],
    [400, "DELETE /v1/memories/"],
  ],
  "mem0-oss": [
    { "x-api-key": KEY },
    [200, "POST /search", { query: "tea", filters }],
    [401, "POST /search", { query: "tea", filters }, { "x-api-key": null, ...bearer }],
    [404, "POST /search/", { query: "tea", filters }],
    [400, "POST /memories", { messages }],
    [422, "POST /memories", { messages: [user([{ type: "text", text: "Hi" }])], ...filters }],
    [422, "GET /memories?user_id=ada&top_k=1001"],
    [403, "DELETE /memories?user_id=ada"],
    [502, "GET /memories/no-uuid"],
    [502, "POST /memories", { messages: [user("tea ".repeat(14_000))], ...filters }],
  ],
  supermemory: [
    bearer,
    [200, "POST /v4/search", { q: "tea", containerTag: "ada" }],
    [401, "POST /v4/search", { q: "tea", containerTag: "ada" }, { authorization: KEY }],
    [400, "POST /v4/search", { query: "tea", containerTag: "ada" }],
    [400, "POST /v4/search", { q: "tea", containerTag: "ada@example.com" }],
    [400, "POST /v4/search", { q: "tea", containerTag: "a".repeat(101) }],
    [400, "POST /v4/memories", { containerTag: "ada", memories: [{ content: "a".repeat(10_001) }] }],
    [400, "DELETE /v4/memories"],
  ],
};

for (const [kind, [credentials, ...cases]] of Object.entries(CASES)) {
  test(`the ${kind} mock refuses what the contract refuses`, async () => {
    await using mock = await startMock(contracts[kind]);
    for (const [status, route, body, headers] of cases) {
      const response = await send(mock, route, body, { ...credentials, ...headers });
      assert.equal(response.status, status, JSON.stringify([route, body, headers]));
    }
  });
}

test("the goodmemory mock refuses what the real bridge refused, with the same code", async () => {
  await using mock = await startMock(contracts.goodmemory);
  const caller = {
    "x-goodmemory-user-id": "u-1",
    "x-goodmemory-workspace-id": "w-1",
    "x-goodmemory-operations": "*",
  };
  const refusals = Object.entries(recorded).filter(([, { status }]) => status !== 200);
  assert.equal(refusals.length, 11);
  for (const [name, { method, path, request, headerOverrides, status, response }] of refusals) {
    const got = await send(mock, `${method} ${path}`, request ?? undefined, {
      ...bearer,
      ...caller,
      ...headerOverrides,
    });
    assert.deepEqual([name, got.status, (await got.json()).error.code], [name, status, response.error.code]);
  }
});
