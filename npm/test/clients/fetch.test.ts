import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, wrapLanguageModel } from "ai";
import { memoryFetch, memoryMiddleware } from "carryover";
import { testMemory } from "../support/memory.ts";
import { blocksIn } from "../support/models/index.ts";
import { assertOneBlockEach, clientTest, messages, QUESTION, scope } from "./kit.ts";

const body = JSON.stringify({ model: "gpt-5-mini", messages });
const bytes = new TextEncoder().encode(body);
const headers = { authorization: "Bearer test", "content-length": String(bytes.length) };
const post = { method: "POST", headers };
const chatAt = ({ models }) => `${models.url}/v1/chat/completions`;

const inputs = {
  "a string": (url) => [url, { ...post, body }],
  "a URL": (url) => [new URL(`${url}?api-version=1`), { ...post, body }],
  "a Request": (url) => [new Request(url, { ...post, body })],
  "a Request and an init": (url) => [new Request(url, { ...post, body: "{}" }), { body }],
  bytes: (url) => [url, { ...post, body: bytes }],
  "a Blob": (url) => [url, { ...post, body: new Blob([bytes]) }],
  "a stream": (url) => [url, { ...post, body: new Blob([bytes]).stream(), duplex: "half" }],
};

for (const [name, input] of Object.entries(inputs)) {
  clientTest(`${name} gets memory, and both halves are heard`, async (app) => {
    app.models.script("Biscuit.");
    const response = await memoryFetch(app.memory, { scope })(...input(chatAt(app)));

    assert.equal((await response.json()).choices[0].message.content, "Biscuit.");
    assertOneBlockEach(app.models.requests);
    await app.memory.flush();
    assert.deepEqual(app.halves, [
      ["user", QUESTION],
      ["assistant", "Biscuit."],
    ]);
  });

  clientTest(`${name} goes out as it was once our edit is refused`, async (app) => {
    app.models.script({ status: 400 });
    const response = await memoryFetch(app.memory, { scope })(...input(chatAt(app)));

    assert.equal((await response.json()).choices.length, 1);
    assert.deepEqual(
      app.models.requests.map(({ raw }) => raw === body),
      [false, true],
    );
    const [error, ...others] = app.errors.splice(0);
    assert.deepEqual([error.code, others], ["unsupported", []]);
    assert.match(error.cause, /Scripted HTTP 400/);
  });
}

for (const [name, init, reason] of [
  ["signed for AWS", { headers: { authorization: "AWS4-HMAC-SHA256 Signature=1" }, body }, /signed/],
  ["under a digest", { headers: { "content-digest": "sha-256=:1:" }, body }, /signed/],
  ["compressed", { body: gzipSync(body) }, /not text/],
]) {
  clientTest(`a request that is ${name} is left alone, and onError hears why`, async (app) => {
    const sent = [];
    const fetch = async (_, given) => sent.push(given) && new Response("{}");
    await memoryFetch(app.memory, { scope, fetch })(chatAt(app), { method: "POST", ...init });

    assert.deepEqual(sent, [{ method: "POST", ...init }]);
    assert.match(app.errors.pop().message, reason);
  });
}

clientTest("a Request's signal still aborts the call", async (app) => {
  app.models.script({ text: ["Bis", "cuit"], stall: true });
  const controller = new AbortController();
  const streamed = JSON.stringify({ ...JSON.parse(body), stream: true });
  const request = new Request(chatAt(app), { ...post, body: streamed, signal: controller.signal });
  const response = await memoryFetch(app.memory, { scope })(request);
  controller.abort();

  await assert.rejects(response.text(), { name: "AbortError" });
  await app.models.requests[0].closed;
});

clientTest("a client's fetchOptions carry one call's options", async (app) => {
  const content = "Answer from the manual. Manual: press the red button.";
  const claude = { model: "claude-sonnet-5-5", max_tokens: 9, messages: [{ role: "user", content }] };
  const asking = (carryover) => ({ fetchOptions: { carryover } });
  await app.anthropic.messages.create(claude, asking({ userText: QUESTION }));
  await app.openai.responses.create({ model: "m", input: content }, asking({ userText: QUESTION }));
  await app.openai.responses.create({ model: "m", input: QUESTION }, asking({ scope: { userId: "bob" } }));
  await app.openai.responses.create({ model: "m", input: QUESTION }, asking({ userId: "bob" }));

  assert.deepEqual(
    app.models.requests.map((request) => blocksIn(request).length),
    [1, 1, 0, 0],
  );
  assert.doesNotMatch(JSON.stringify(app.models.requests), /carryover|bob/);
  assert.match(app.errors.pop().message, /has `userId`/);
});

test("any other request reaches the inner fetch with the same arguments", async () => {
  const sent = [];
  const fetch = memoryFetch({ memoryForAccess: assert.fail }, { scope, fetch: (...args) => sent.push(args) });
  const [request, init] = [new Request("http://127.0.0.1/v1/embeddings", { ...post, body }), {}];
  await fetch(request, init);

  assert.ok(sent[0][0] === request && sent[0][1] === init && !request.bodyUsed);
});

for (const outer of ["fetch", "middleware"]) {
  clientTest(
    `under a ${outer} with another memory, both add their block, and one memory adds it once`,
    async (app) => {
      const other = testMemory({ timeoutMs: 30_000 }).memory;
      await other.remember({ scope, text: "My dog is a beagle." });
      for (const [inner, blocks] of [
        [other, 2],
        [app.memory, 1],
      ]) {
        const fetch = memoryFetch(inner, { scope });
        if (outer === "fetch")
          await memoryFetch(app.memory, { scope, fetch })(chatAt(app), { ...post, body }).then((reply) =>
            reply.text(),
          );
        else {
          const model = createOpenAI({ baseURL: `${app.models.url}/v1`, apiKey: "test", fetch }).chat(
            "gpt-5-mini",
          );
          await generateText({
            model: wrapLanguageModel({ model, middleware: memoryMiddleware(app.memory, { scope }) }),
            prompt: QUESTION,
          });
        }
        assert.equal(blocksIn(app.models.requests.at(-1)).length, blocks);
      }
    },
  );
}

clientTest("a path that ends with a slash gets memory", async (app) => {
  const send = (url, init) => fetch(url.replace(/\/$/, ""), init);
  await memoryFetch(app.memory, { scope, fetch: send })(`${chatAt(app)}/`, { ...post, body });
  assertOneBlockEach(app.models.requests);
});
