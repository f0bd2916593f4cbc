import assert from "node:assert/strict";
import { assertUnchanged, dog, listenToCapture, sample, scenario, scope } from "./app.ts";

scenario("twenty turns that echo the block leave one memory", sample, async (app) => {
  await app.remember("I like green tea.");
  const { shown } = await app.ask("Which tea do I like?");
  assert.match(shown, /green tea/);
  const chat = app.chat();

  for (let turn = 0; turn < 20; turn++) {
    app.models.script(shown);
    await chat.say(turn % 2 ? shown : `Which tea do I like?\n${shown}`);
  }

  assert.deepEqual(await app.stored(), ["I like green tea."]);
});

scenario("small talk and the assistant's inventions are not stored", sample, async (app) => {
  app.models.script("I know that you live in Paris. I am Bob and I love jazz.");

  await app.ask("ok thanks", { system: "You are Bob" });

  assert.deepEqual(await app.stored(), []);
});

scenario("the system prompt reaches no store, hook or trace", sample, async (app) => {
  const captured = await listenToCapture(app);
  await app.remember(dog.fact);

  await app.ask(dog.question, { system: "My password hint is canary-7319." });

  assert.doesNotMatch(JSON.stringify([await captured(), app.store.written(), app.spans]), /canary/);
  assert.match(app.store.written(), /Biscuit/);
});

// Anthropic itself refuses a blank message.
const takingBlanks = sample.filter(({ api }) => api !== "messages");

scenario("a blank message causes no write and no call to extract", takingBlanks, async (app) => {
  const captured = await listenToCapture(app);

  await assertUnchanged(app, " \n");

  assert.deepEqual(await captured(), []);
  assert.deepEqual(app.store.commits, []);
});

for (const withHooks of [false, true]) {
  scenario(
    `secrets reach the model but no store, trace${withHooks ? " or hook" : ""}`,
    sample,
    async (app) => {
      const heard = [];
      const hear = (input, output) => heard.push(input) && output;
      const hooks = {
        extract: async (input) => hear(input, []),
        embed: async (texts) =>
          hear(
            texts,
            texts.map(() => [1, 0]),
          ),
      };
      await app.restart(withHooks ? hooks : {});
      const key = `sk-proj-${"Zq7Lm2Xw9Rt4".repeat(4)}`;
      const message = `I deploy Heron with the key ${key} and postgres://ada:hunter2secret@db.example.com/heron.`;
      app.models.script(`Noted: ${key}`);

      const { request } = await app.ask(message);
      await app.memory.flush();

      assert.equal(request.prompt[0].text, message);
      const kept = JSON.stringify([app.store.written(), app.spans, heard]);
      assert.match(kept, /Heron/);
      assert.doesNotMatch(kept, /Zq7Lm2|hunter2/i);
    },
  );
}

scenario("a name is kept in its own script", sample, async (app) => {
  await app.ask("我叫王小明");

  assert.deepEqual(await app.stored(), ["我叫王小明"]);
  assert.match((await app.ask("你好")).shown, /我叫王小明/);
});

scenario("a lone surrogate costs the turn nothing", sample.slice(0, 1), async (app) => {
  await app.remember(dog.fact);

  // The vendors refuse such a body, with memory or without.
  await assert.rejects(app.ask(`${dog.question} \ud83d`), /not valid JSON/);

  assert.match(app.models.requests[0].raw, /\\ud83d.*Biscuit/);
});

scenario("history that is sent again does not bring back what was forgotten", sample, async (app) => {
  const chat = app.chat();
  await chat.say("Hello!");
  await chat.say(dog.fact);
  await app.memory.flush();
  const { memories } = await app.memory.export({ scope });

  await app.memory.forget({ scope, memoryId: memories[0].id });
  await chat.say(chat.rewind());
  await chat.say("Thanks!");

  assert.deepEqual(await app.stored(), []);
});

scenario("a forgotten memory is in no replay, export or live row", sample, async (app) => {
  const [memoryId] = await app.remember(dog.fact);
  const chat = app.chat();
  assert.match((await chat.say(dog.question)).shown, /Biscuit/);

  await app.memory.forget({ scope, memoryId });
  const { request } = await chat.say(dog.question);
  await app.memory.flush();

  const [{ scope: key }] = app.store.commits;
  const left = [
    request.raw,
    await app.memory.export({ scope, includeSessions: true }),
    await app.store.read(key, 0, 1000),
  ];
  assert.doesNotMatch(JSON.stringify(left), /Biscuit/);
});
