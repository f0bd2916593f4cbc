// What servers and vendors do to a request that memory has edited.
import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryFetch, memoryMiddleware, withAnthropic, withOpenAI } from "carryover";
import { testMemory } from "../support/memory.ts";
import { assertExtends, blocksIn, startModels } from "../support/models/index.ts";
import { targets } from "../support/sdks.ts";
import { anthropicAt, assertOneBlockEach, FACT, messages, openaiAt, QUESTION, scope } from "./kit.ts";

async function knowing() {
  const made = testMemory({ recall: "matches", timeoutMs: 20_000 });
  await made.memory.remember({ scope, text: FACT });
  return made;
}

const wrap = ({ ai, model }, models, memory, options = {}) =>
  ai.wrapLanguageModel({
    model: model(models.url),
    middleware: memoryMiddleware(memory, { scope, ...options }),
  });

for (const placement of ["user", "system"]) {
  test(`${placement} placement suits a server that takes only strings and one system message`, async () => {
    await using models = await startModels({ plainChat: true });
    const { memory, errors } = await knowing();

    await withOpenAI(openaiAt(models.url), memory, { scope, placement }).chat.completions.create({
      model: "qwen",
      messages: [{ role: "system", content: "Be brief." }, ...messages],
    });
    for (const target of targets.filter(({ api }) => api === "chat")) {
      const model = wrap(target, models, memory, { placement });
      await target.ai.generateText({ model, system: "Be brief.", prompt: QUESTION });
    }

    assertOneBlockEach(models.requests);
    for (const { body } of models.requests) assert.equal(body.messages.length, 2);
    assert.deepEqual(errors, []);
  });
}

for (const target of targets.filter(({ api }) => api === "chat")) {
  test(`${target.name}: the middleware sends the caller's own prompt once ours is refused`, async () => {
    await using models = await startModels();
    const { memory, errors } = await knowing();
    const model = wrap(target, models, memory);

    models.script({ status: 400 }, "One.", { status: 422 }, "Two.", { status: 400 }, { status: 400 });
    assert.equal((await target.ai.generateText({ model, prompt: QUESTION })).text, "One.");
    assert.equal(await target.ai.streamText({ model, prompt: QUESTION }).text, "Two.");
    await assert.rejects(target.ai.generateText({ model, prompt: QUESTION }), { statusCode: 400 });

    assert.deepEqual(
      models.requests.map((request) => blocksIn(request).length),
      [1, 0, 1, 0, 1, 0],
    );
    assert.deepEqual(
      errors.map(({ code }) => code),
      ["unsupported", "unsupported"],
    );
  });
}

for (const marksLatest of [true, false]) {
  test(`thinking stays valid in an app that writes ${marksLatest ? "the latest" : "earlier"} text as parts`, async () => {
    await using models = await startModels();
    const { memory, errors } = await knowing();
    const client = withAnthropic(anthropicAt(models.url), memory, { scope });
    const said = (text, asParts) => ({ role: "user", content: asParts ? [{ type: "text", text }] : text });
    const send = (...messages) =>
      client.messages.create({ model: "m", max_tokens: 9, thinking: { type: "adaptive" }, messages });

    const { content } = await send(said(QUESTION, marksLatest));
    await send(said(QUESTION, !marksLatest), { role: "assistant", content }, said("Thanks!", marksLatest));

    assertOneBlockEach(models.requests);
    assertExtends(...models.requests);
    assert.match(models.requests[1].raw, /signature/);
    assert.deepEqual(errors, []);
  });
}

test("a block that was refused is not replayed, so the thinking made without it stays valid", async () => {
  await using models = await startModels();
  const { memory, errors } = await knowing();
  const client = withAnthropic(anthropicAt(models.url), memory, { scope });
  const send = (messages) =>
    client.messages.create({ model: "m", max_tokens: 9, thinking: { type: "adaptive" }, messages });

  models.script({ status: 400 });
  const { content } = await send(messages);
  await send([
    ...messages,
    { role: "assistant", content },
    { role: "user", content: "What is my dog called?" },
  ]);

  const [, own, next, ...resent] = models.requests;
  assertExtends(own, next);
  assertOneBlockEach([next]);
  assert.deepEqual([resent, errors.length], [[], 1]);
});

test("what a compaction has dropped is shown again", async () => {
  const { memory } = await knowing();
  const sent = [];
  const fetch = memoryFetch(memory, {
    scope,
    fetch: async (_, { body }) => sent.push(body) && new Response(null),
  });
  const send = (messages) =>
    fetch("http://127.0.0.1/v1/messages", { method: "POST", body: JSON.stringify({ messages }) });
  const after = (part) => [
    ...messages,
    { role: "assistant", content: [part] },
    { role: "user", content: "What is my dog called?" },
  ];

  await send(messages);
  await send(after({ type: "text", text: "Let me see." }));
  await send(after({ type: "compaction", content: "They asked about a pet." }));

  assert.deepEqual(
    sent.map((body) => JSON.parse(body).messages.at(-1).content.includes(FACT)),
    [true, false, true],
  );
});
