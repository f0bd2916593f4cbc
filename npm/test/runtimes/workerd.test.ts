import assert from "node:assert/strict";
import { test } from "node:test";
import { temporaryFolders } from "../stores/suite.ts";
import { eventually } from "../support/eventually.ts";
import { blocksIn, type Models, startModels } from "../support/models/index.ts";
import { packedProject } from "../support/packed.ts";
import { deploy, dryRun } from "./wrangler.ts";

const project = packedProject("npm/test/runtimes/fixtures/worker");
const bundle = dryRun(project, "chat.js");
const newFolder = temporaryFolders();

const WAYS = {
  object: "a Durable Object",
  shared: "D1, with one Memory",
  fresh: "D1, with a Memory per request",
};

async function start(models: Models, via: string, { state = newFolder(), commitMs = 0, ...options } = {}) {
  const worker = await deploy(bundle, state, {
    durableObjects: { USERS: { className: "User", useSQLite: true } },
    d1Databases: ["DB"],
    bindings: { OPENAI_BASE_URL: `${models.url}/v1`, COMMIT_MS: commitMs },
    ...options,
  });
  async function send(operation: string, user: string, body?: string, signal?: AbortSignal) {
    const response = await worker.fetch(`/${operation}?user=${user}&via=${via}`, {
      method: "POST",
      body,
      signal,
    });
    if (!response.ok) assert.fail(await response.text());
    return response;
  }
  const json = async (operation: string, user = "ann", body?: object) =>
    (await send(operation, user, JSON.stringify(body))).json();
  /** The parsed values of the user's rows of one kind. */
  const stored = async (user: string, kind: string) =>
    (await json("rows", user)).filter(({ key }) => key.startsWith(kind)).map(({ value }) => value);
  return { ...worker, send, json, stored };
}

for (const [via, way] of Object.entries(WAYS)) {
  for (const operation of ["stream", "generate"]) {
    test(`${way}, ${operation}: both halves are saved after the response, and outlast a restart`, async () => {
      await using models = await startModels();
      const state = newFolder();
      {
        await using worker = await start(models, via, { state, commitMs: 200 });
        const userHalfSaved = eventually(async () =>
          assert.match(`${await worker.stored("ann", "memory/")}`, /Lisbon/),
        );
        // The reply ends only then, so that what it writes needs a `waitUntil` of its own.
        models.script({ text: ["Noted", "."], stall: userHalfSaved });
        assert.equal(await (await worker.send(operation, "ann", "I live in Lisbon.")).text(), "Noted.");
        await userHalfSaved;
        await eventually(async () =>
          assert.match(`${await worker.stored("ann", "turn/")}`, /"finished":true/),
        );
        assert.deepEqual(worker.logs, []);
      }
      await using worker = await start(models, via, { state });
      for (const user of ["ann", "bob"])
        await (await worker.send(operation, user, "Where do I live?")).text();
      assert.match(blocksIn(models.requests[1])[0], /I live in Lisbon/);
      assert.deepEqual(blocksIn(models.requests[2]), []);
    });
  }

  test(`${way}: 200 overlapping requests from 20 users, some cancelled, lose and mix nothing`, async () => {
    await using models = await startModels();
    await using worker = await start(models, via, { commitMs: 5 });
    const users = Array.from({ length: 20 }, (_, index) => `user${index}`);
    const said = (user: string) => Array.from({ length: 10 }, (_, n) => `My parking space is ${user}-${n}x.`);
    for (const user of users) {
      await worker.json("call", user, { method: "remember", text: `My locker is ${user}-blue.` });
    }

    // No reply ends until all 200 have begun, and every fifth never does.
    const allBegun = eventually(() => assert.equal(models.requests.length, 200));
    for (let n = 0; n < 200; n++) {
      models.script(
        n % 5 ? { text: ["Noted", "."], stall: allBegun } : { text: ["Stuck", "."], stall: true },
      );
    }
    async function turn(user: string, text: string): Promise<string> {
      const cancel = new AbortController();
      const response = await worker.send("stream", user, text, cancel.signal);
      let reply = "";
      for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
        reply += chunk;
        if (reply === "Stuck") break;
      }
      cancel.abort();
      return reply;
    }
    const replies = await Promise.all(users.flatMap((user) => said(user).map((text) => turn(user, text))));
    assert.equal(replies.filter((reply) => reply === "Noted.").length, 160);
    assert.equal(replies.filter((reply) => reply === "Stuck").length, 40);

    for (const request of models.requests) {
      assert.equal(blocksIn(request).length, 1);
      assert.equal(new Set(request.raw.match(/user\d+(?=-)/g)).size, 1, request.raw);
    }
    for (const user of users) {
      await eventually(async () => {
        const texts = `${await worker.stored(user, "memory/")}`.match(/My parking space[^"]+/g);
        assert.deepEqual(texts?.sort(), said(user));
      });
    }
    assert.deepEqual(worker.logs, []);
  });
}

for (const compatibilityDate of ["2023-03-01", "2026-12-01"]) {
  test(`compatibility date ${compatibilityDate}: first calls may overlap, and flush may wait for other requests`, async () => {
    await using models = await startModels();
    await using worker = await start(models, "shared", { compatibilityDate, commitMs: 300 });
    const users = ["ann", "bob", "cy"];
    await Promise.all(
      users.map(async (user) => (await worker.send("stream", user, "I live in Lisbon.")).text()),
    );
    await worker.json("call", "ann", { method: "flush" });
    for (const user of users) assert.match(`${await worker.stored(user, "memory/")}`, /Lisbon/);
    assert.deepEqual(worker.logs, []);
  });
}

test("a Memory per request does not fill the isolate", async (t) => {
  await using models = await startModels();
  await using worker = await start(models, "fresh");
  const memories = Array.from({ length: 1000 }, (_, n) => ({
    text: `Note ${n}. ${`Shelf ${n} is full. `.repeat(120)}`,
  }));
  await worker.json("call", "ann", { method: "remember", memories });
  for (let request = 0; request < 40; request++) {
    const recall = await worker.json("call", "ann", { method: "recall", query: "note 7", limit: 1 });
    assert.equal(recall.memories.length, 1);
  }
  const [bytes, ...others] = await worker.json("wasmBytes");
  t.diagnostic(`wasm memory: ${bytes} bytes`);
  assert.deepEqual(others, []);
  assert.ok(bytes < 64e6, `${bytes} bytes is over half of an isolate`);
});

test("with no store, createMemory throws at once and names the choices", async () => {
  await using models = await startModels();
  await using worker = await start(models, "shared", { compatibilityFlags: ["nodejs_compat"] });
  const { code, message } = await worker.json("noStore");
  assert.equal(code, "no_store");
  assert.match(message, /durableObjectStore.*d1Store.*backend/);
});

test("one Worker may use both entries", async () => {
  await using worker = await deploy(dryRun(project, "both.js"), newFolder(), {});
  assert.equal(await (await worker.fetch("/")).text(), "I live in Lisbon.");
  assert.deepEqual(worker.logs, []);
});
