import assert from "node:assert/strict";
import { isBlock } from "../support/models/index.ts";
import {
  assertAppendOnly,
  assertUnchanged,
  car,
  claude,
  dog,
  everywhere,
  sample,
  scenario,
  scope,
  toolCall,
  withTool,
} from "./app.ts";

const pixel =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const image = { type: "file", data: Uint8Array.from(Buffer.from(pixel, "base64")), mediaType: "image/png" };
const question = { type: "text", text: dog.question };
const cached = { anthropic: { cacheControl: { type: "ephemeral" } } };

const rolesOf = ({ prompt }) => prompt.map((part) => (isBlock(part) ? `${part.role} memory` : part.role));

function deepFreeze(value) {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

for (const [placement, system, roles] of [
  [undefined, undefined, ["user", "user memory"]],
  [undefined, "Answer in French", ["system", "user", "user memory"]],
  ["system", undefined, ["system memory", "user"]],
  ["system", "Answer in French", ["system", "system memory", "user"]],
]) {
  scenario(
    `${placement ?? "default"} placement, ${system ? "with a" : "with no"} system prompt`,
    everywhere,
    async (app) => {
      await app.remember(dog.fact);

      const { request } = await app.ask(dog.question, { model: app.wrap({ placement }), system });

      assert.deepEqual(rolesOf(request), roles);
      if (system) assert.equal(request.prompt[0].text, system);
    },
  );
}

scenario("system placement has one fresh block a turn, fixed through a loop", everywhere, async (app) => {
  await app.remember(dog.fact, car.fact);
  const chat = app.chat({ model: app.wrap({ placement: "system" }), ...withTool(app) });
  await chat.say(dog.question);
  app.models.script(toolCall);

  const { requests, blocks } = await chat.say(car.question);

  assert.equal(blocks.length, 1);
  assert.match(blocks[0], /Volvo/);
  assertAppendOnly(requests);
});

for (const placement of [undefined, "system"]) {
  scenario(`cache marks survive ${placement ?? "default"} placement`, claude, async (app) => {
    await app.remember(dog.fact);
    const messages = [
      { role: "system", content: "Be brief.", providerOptions: cached },
      { role: "user", content: [{ ...question, providerOptions: cached }] },
    ];

    const { request, shown } = await app.call({
      model: app.wrap({ placement }),
      messages,
      allowSystemInMessages: true,
    });

    const cache_control = { type: "ephemeral" };
    assert.match(shown, /Biscuit/);
    assert.deepEqual(request.body.system[0], { type: "text", text: "Be brief.", cache_control });
    assert.deepEqual(request.body.messages[0].content[0], { ...question, cache_control });
  });
}

scenario("a cache mark that moves to the newest message does not break replay", claude, async (app) => {
  await app.remember(dog.fact);
  const { added } = await app.call({
    messages: [{ role: "user", content: dog.question, providerOptions: cached }],
  });

  const { shown } = await app.call({
    messages: [
      { role: "user", content: [question] },
      ...added,
      { role: "user", content: "Thanks!", providerOptions: cached },
    ],
  });

  assert.match(shown, /Biscuit/);
  assertAppendOnly(app.models.requests);
});

scenario("text with an image is forwarded unchanged, and replayed", everywhere, async (app) => {
  await app.remember(dog.fact);
  const bare = await app.ask([image, question], { model: app.bare });
  const chat = app.chat();

  const { request, shown } = await chat.say([image, question]);

  assert.match(shown, /Biscuit/);
  assertAppendOnly([bare.request, request, ...(await chat.say([image])).requests]);
  await app.memory.flush();
  assert.ok(!app.store.written().includes(pixel));
});

scenario("an image alone is forwarded unchanged", everywhere, async (app) => {
  await app.remember(dog.fact);
  await assertUnchanged(app, [image]);
});

scenario("an image alone is a turn, so profile memories are shown", sample, async (app) => {
  await app.ask("I'm allergic to sesame");
  assert.match((await app.ask([image])).shown, /sesame/);
});

scenario("frozen arguments are enough", everywhere, async (app) => {
  await app.remember(dog.fact, car.fact);
  const freezing = {
    transformParams: async ({ params }) =>
      Object.freeze({
        ...params,
        prompt: deepFreeze(params.prompt),
        providerOptions: deepFreeze(params.providerOptions),
      }),
  };
  const model = app.ai.wrapLanguageModel({
    model: app.wrap({ scope: deepFreeze({ ...scope }) }),
    middleware: freezing,
  });
  const chat = app.chat({ model, carryover: deepFreeze({ scope: { ...scope } }) });

  await chat.say(dog.question);
  const { blocks } = await chat.say(car.question);

  assert.equal(blocks.length, 2);
  assert.doesNotMatch(JSON.stringify(chat.messages), /<memory>/);
});

scenario("a model that is a class with getters keeps its identity", sample, async (app) => {
  const inner = app.bare;
  class Model {
    #inner = inner;
    get specificationVersion() {
      return this.#inner.specificationVersion;
    }
    get provider() {
      return "custom";
    }
    get modelId() {
      return "custom-1";
    }
    get supportedUrls() {
      return {};
    }
    doGenerate(options) {
      return this.#inner.doGenerate(options);
    }
    doStream(options) {
      return this.#inner.doStream(options);
    }
  }
  app.bare = new Model();
  await app.remember(dog.fact);

  const { specificationVersion, provider, modelId } = app.wrap();

  assert.deepEqual(
    [specificationVersion, provider, modelId],
    [inner.specificationVersion, "custom", "custom-1"],
  );
  assert.match((await app.ask(dog.question)).shown, /Biscuit/);
});
