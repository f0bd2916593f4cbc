import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { withAnthropic, withMemory, withOpenAI } from "carryover";
import OpenAI from "openai";
import { storedTexts, testMemory } from "../support/memory.ts";
import { assertExtends, blocksIn, startModels } from "../support/models/index.ts";
import {
  anthropicAt,
  assertOneBlockEach,
  clientTest,
  drain,
  FACT,
  messages,
  openaiAt,
  QUESTION,
  scope,
} from "./kit.ts";

const chat = { model: "gpt-5-mini", messages };
const claude = { model: "claude-sonnet-5-5", max_tokens: 100, messages };
const apis = {
  chat: (app, extra) => app.openai.chat.completions.create({ ...chat, ...extra }),
  responses: (app, extra) => app.openai.responses.create({ model: "gpt-5-mini", input: messages, ...extra }),
  messages: (app, extra) => app.anthropic.messages.create({ ...claude, ...extra }),
};

clientTest(
  "a wrapped client has the same type and the user's own fetch, and the original has no memory",
  async (app) => {
    let calls = 0;
    const counting = (...args) => ++calls && fetch(...args);
    for (const [original, type, call] of [
      [
        openaiAt(app.models.url, { fetch: counting }),
        OpenAI,
        (client) => client.chat.completions.create(chat),
      ],
      [
        anthropicAt(app.models.url, { fetch: counting }),
        Anthropic,
        (client) => client.messages.create(claude),
      ],
    ]) {
      const wrapped = withMemory(original, app.memory, { scope });
      assert.ok(wrapped instanceof type);
      await call(wrapped);
      await call(original);
    }
    assert.equal(calls, 4);
    assert.deepEqual(
      app.models.requests.map((request) => blocksIn(request).length),
      [1, 0, 1, 0],
    );
  },
);

clientTest("other endpoints pass through untouched", async (app) => {
  await assert.rejects(app.openai.embeddings.create({ model: "e", input: QUESTION }), { status: 404 });
  await assert.rejects(app.openai.beta.threads.messages.create("t", messages[0]), { status: 400 });
  await assert.rejects(app.anthropic.messages.countTokens(claude), { status: 404 });
  assert.deepEqual(
    app.models.requests.map(({ raw }) => raw.includes(FACT)),
    [false, false, false],
  );
  await app.memory.flush();
  assert.deepEqual(app.halves, []);
});

test("anything else is refused with a pointer to beginTurn", () => {
  const { memory } = testMemory();
  const refusal = { code: "unsupported", message: /beginTurn/ };
  for (const stranger of [{}, null, { chat: { completions: {} } }]) {
    assert.throws(() => withMemory(stranger, memory, { scope }), refusal);
  }
  assert.throws(() => withOpenAI(anthropicAt("http://127.0.0.1"), memory, { scope }), refusal);
  assert.throws(() => withAnthropic(openaiAt("http://127.0.0.1"), memory, { scope }), refusal);
});

for (const [api, call] of Object.entries(apis)) {
  clientTest(
    `${api}: chunks arrive before the reply ends, and a cancelled turn keeps only the user's half`,
    async (app) => {
      app.models.script({ text: ["Bis", "cuit"], stall: true });
      for await (const event of await call(app, { stream: true })) {
        if (JSON.stringify(event).includes("Bis")) break;
      }
      await app.models.requests[0].closed;
      await app.memory.flush();
      assert.deepEqual(app.halves, [["user", QUESTION]]);
    },
  );

  for (const fault of ["socket", "event"]) {
    clientTest(`${api}: a stream that breaks by ${fault} keeps only the user's half`, async (app) => {
      app.models.script({ text: ["Bis", "cuit"], break: fault });
      await call(app, { stream: true })
        .then(drain)
        .catch(() => {});
      await app.memory.flush();
      assert.deepEqual(app.halves, [["user", QUESTION]]);
    });
  }

  clientTest(`${api}: the vendor's own error reaches the caller`, async (app) => {
    app.models.script({ status: 400 }, { status: 400 });
    await assert.rejects(call(app), { status: 400, message: /Scripted HTTP 400/ });
    assert.equal(app.models.requests.length, 2);
  });
}

clientTest("previous_response_id injects once, and does not repeat what the provider holds", async (app) => {
  await app.memory.remember({ scope, text: "My car is a green Volvo." });
  let previous_response_id: string | undefined;
  for (const input of [
    "What is my dog called?",
    "And is my dog called anything else?",
    "Which car is my car?",
  ]) {
    ({ id: previous_response_id } = await app.openai.responses.create({
      model: "gpt-5-mini",
      input,
      previous_response_id,
    }));
  }
  const [first, second, third] = app.models.requests;
  assertOneBlockEach([first, second]);
  assertExtends(second, third);
  assert.deepEqual(
    blocksIn(third).map((block) => /Volvo/.test(block)),
    [false, true],
  );
});

const cached = Object.freeze({ type: "text", text: "Be brief.", cache_control: { type: "ephemeral" } });
for (const [shape, system, withBlock] of [
  ["absent", undefined, (block) => block],
  ["a string", "Be brief.", (block) => `Be brief.\n\n${block}`],
  ["blocks", Object.freeze([cached]), (text) => [cached, { type: "text", text }]],
]) {
  clientTest(
    `placement system follows a system prompt that is ${shape}`,
    async (app) => {
      await apis.messages(app, { system });
      const { body } = app.models.requests[0];
      assert.deepEqual(body.system, withBlock(blocksIn(app.models.requests[0])[0]));
      assert.deepEqual(body.messages, messages);
    },
    { placement: "system" },
  );

  clientTest(`the default placement leaves alone a system prompt that is ${shape}`, async (app) => {
    await apis.messages(app, { system });
    assert.deepEqual(app.models.requests[0].body.system, system);
  });
}

clientTest(
  "placement system follows OpenAI's developer message and instructions",
  async (app) => {
    await apis.chat(app, { messages: [{ role: "developer", content: "Be brief." }, ...messages] });
    await apis.responses(app, { instructions: "Be brief." });
    const [first, second] = app.models.requests.map(({ body }) => body);
    assert.deepEqual(
      first.messages.map(({ role }) => role),
      ["developer", "user"],
    );
    assert.match(first.messages[0].content, /^Be brief\.\n\n<memory>.*Biscuit/s);
    assert.match(second.instructions, /^Be brief\.\n\n<memory>.*Biscuit/s);
  },
  { placement: "system" },
);

clientTest("images and numbers go out as they were", async (app) => {
  const content = [
    { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } },
    { type: "text", text: QUESTION },
  ];
  await apis.chat(app, { messages: [{ role: "user", content }], temperature: 0.1 + 0.2 });
  const { body } = app.models.requests[0];
  assert.deepEqual([body.messages[0].content.slice(0, 2), body.temperature], [content, 0.1 + 0.2]);
  assertOneBlockEach(app.models.requests);
});

test("one client wrapped for 50 users and called at once, even through another user's wrapper", async () => {
  await using models = await startModels();
  const { memory, errors } = testMemory({ timeoutMs: 60_000 });
  const users = Array.from({ length: 50 }, (_, n) => ({ scope: { userId: `user${n}` }, tag: `tag${n}x` }));
  for (const { scope, tag } of users) await memory.remember({ scope, text: `My dog is called ${tag}.` });
  const clients = [openaiAt(models.url), anthropicAt(models.url)].map((it) =>
    withMemory(it, memory, { scope: users[0].scope }),
  );

  await Promise.all(
    users.map(({ scope, tag }, n) => {
      const client = withMemory(clients[n % 2], memory, { scope });
      const messages = [{ role: "user", content: `My badge says ${tag}. What is my dog called?` }];
      return n % 2
        ? client.messages.create({ ...claude, messages })
        : client.chat.completions.create({ ...chat, messages });
    }),
  );

  const tagsIn = (text) => text.match(/tag\d+x/g);
  assert.equal(models.requests.length, 50);
  for (const { raw } of models.requests) assert.deepEqual(tagsIn(raw), Array(2).fill(tagsIn(raw)[0]));
  for (const { scope, tag } of users)
    assert.deepEqual(tagsIn((await storedTexts(memory, scope)).join()), [tag, tag]);
  assert.deepEqual(errors, []);
});

clientTest("a provider is asked once a turn, across a retry and a thread's steps", async (app) => {
  const asked = [];
  const provider = { memoryForAccess: (access) => asked.push(access) && app.memory };
  const client = withAnthropic(anthropicAt(app.models.url), provider, { scope, access: "token" });
  const tools = [
    { name: "look", input_schema: { type: "object" }, run: () => "seen", parse: (input) => input },
  ];
  app.models.script({ status: 500 }, { toolCalls: [{ name: "look" }] }, { toolCalls: [{ name: "look" }] });
  await client.beta.messages.toolRunner({ ...claude, tools });
  assert.deepEqual(asked, ["token"]);
  await client.messages.create(claude);
  assert.deepEqual(asked, ["token", "token"]);
  assertOneBlockEach(app.models.requests);
});
