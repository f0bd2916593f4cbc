import assert from "node:assert/strict";
import { dog, listenToCapture, sample, scenario, streaming } from "./app.ts";

const prompt = dog.fact;

scenario("chunks reach the caller unchanged, before the reply has ended", streaming, async (app) => {
  const firstChunk = Promise.withResolvers();
  app.models.script({ text: ["Hel", "lo"], stall: firstChunk.promise });

  const chunks = [];
  for await (const chunk of app.ai.streamText({ model: app.wrap(), prompt }).textStream) {
    chunks.push(chunk);
    firstChunk.resolve();
  }

  assert.deepEqual(chunks, ["Hel", "lo"]);
});

scenario("the stream has the same parts as without memory", streaming, async (app) => {
  async function partsFrom(model) {
    app.models.script({ text: ["Hel", "lo"] });
    const parts = await Array.fromAsync(app.ai.streamText({ model, prompt }).fullStream);
    return parts.map(({ type, text, finishReason, totalUsage }) => ({
      type,
      text,
      finishReason,
      totalUsage,
    }));
  }

  assert.deepEqual(await partsFrom(app.wrap()), await partsFrom(app.bare));
});

for (const how of ["socket", "event"]) {
  scenario(`a stream that breaks by ${how} keeps the user's half alone`, streaming, async (app) => {
    const captured = await listenToCapture(app);
    app.models.script({ text: ["Hel", "lo"], break: how }, { text: ["Hel", "lo"], break: how });

    const expected = await app.ask(prompt, { model: app.bare }).catch((error) => error);
    await assert.rejects(app.ask(prompt), (error) => {
      assert.deepEqual([error.name, error.message], [expected.name, expected.message]);
      return true;
    });

    assert.deepEqual(await captured(), [`user: ${prompt}`]);
  });
}

scenario("a slow extract does not delay the reply, and waitUntil gets the write", sample, async (app) => {
  const replied = Promise.withResolvers();
  const background = [];
  await app.restart({
    extract: () => replied.promise.then(() => [{ text: "Has a dog named Biscuit." }]),
    waitUntil: (work) => background.push(work),
  });

  await app.ask(prompt);
  replied.resolve();
  await Promise.all(background);

  assert.match(app.store.written(), /Has a dog named Biscuit/);
});
