import assert from "node:assert/strict";
import { blocksIn } from "../support/models/index.ts";
import {
  assertAppendOnly,
  car,
  dog,
  everywhere,
  listenToCapture,
  sample,
  scenario,
  toolCall,
  withTool,
} from "./app.ts";

scenario(
  "a three-step loop with a retry recalls once and captures each half once",
  everywhere,
  async (app) => {
    const captured = await listenToCapture(app);
    await app.remember(dog.fact);
    const contexts = [];
    const model = app.wrap({ onContext: (context) => contexts.push(context) });
    // A second recall would find this.
    const learn = () => app.remember("My other dog is called Waffle.");
    app.models.script(toolCall, { status: 500 }, toolCall, "Biscuit.");

    const { requests, blocks, shown } = await app.ask(dog.question, { model, ...withTool(app, learn) });

    assert.deepEqual(requests.map(blocksIn), Array(4).fill(blocks));
    assert.deepEqual(shown.match(/Biscuit|Waffle/g), ["Biscuit"]);
    assertAppendOnly(requests);
    assert.equal(contexts.length, 1);
    assert.deepEqual(await captured(), [`user: ${dog.question}`, "assistant: Biscuit."]);
  },
);

scenario("a loop that began with no memory gains none halfway", everywhere, async (app) => {
  app.models.script(toolCall);

  const { requests } = await app.ask(
    dog.question,
    withTool(app, () => app.remember(dog.fact)),
  );

  assert.deepEqual(requests.map(blocksIn), [[], []]);
});

scenario("a tool result is neither a query nor a memory", sample, async (app) => {
  await app.remember(dog.fact);
  app.models.script(toolCall);

  const { blocks } = await app.ask(
    "Look it up.",
    withTool(app, async () => `${car.fact} ${dog.question}`),
  );

  assert.deepEqual(blocks, []);
  assert.deepEqual(await app.stored(), [dog.fact]);
});

scenario("turns after a loop extend it", everywhere, async (app) => {
  await app.remember(dog.fact, car.fact);
  const chat = app.chat(withTool(app));
  const parallel = { text: "Let me look.", toolCalls: [...toolCall.toolCalls, ...toolCall.toolCalls] };
  app.models.script(parallel, "Biscuit.", toolCall, "A green one.");

  await chat.say(dog.question);
  await chat.say(car.question);
  const { blocks } = await chat.say("Thanks!");

  assert.equal(blocks.length, 2);
  assertAppendOnly(app.models.requests);
});

scenario("a loop that the app drives survives a restart between its steps", everywhere, async (app) => {
  await app.remember(dog.fact);
  const chat = app.chat({ tools: withTool(app).tools });
  app.models.script(toolCall);
  await chat.say(dog.question);

  await app.restart();
  await app.remember("My other dog is called Waffle.");
  const { shown } = await app.call({ messages: chat.messages, ...withTool(app) });

  assert.deepEqual(shown.match(/Biscuit|Waffle/g), ["Biscuit"]);
  assertAppendOnly(app.models.requests);
});
