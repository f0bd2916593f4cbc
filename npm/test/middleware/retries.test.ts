import assert from "node:assert/strict";
import { dog, everywhere, listenToCapture, scenario, streaming } from "./app.ts";

scenario("the SDK's retries send the same bytes and capture once", everywhere, async (app) => {
  const captured = await listenToCapture(app);
  await app.remember(dog.fact);
  app.models.script({ status: 429 }, { status: 500 }, "Biscuit.");

  const { requests, request, blocks } = await app.ask(dog.question);

  assert.equal(blocks.length, 1);
  assert.deepEqual(
    requests.map(({ raw }) => raw),
    Array(3).fill(request.raw),
  );
  assert.deepEqual(await captured(), [`user: ${dog.question}`, "assistant: Biscuit."]);
});

for (const status of [400, 429]) {
  scenario(
    `a ${status} reaches the caller as it was, and the user's half is kept`,
    everywhere,
    async (app) => {
      app.models.script({ status });
      const thrown = [];
      const watch = (call) => call().catch((error) => thrown.push(error) && Promise.reject(error));
      const middleware = {
        wrapGenerate: ({ doGenerate }) => watch(doGenerate),
        wrapStream: ({ doStream }) => watch(doStream),
      };
      app.bare = app.ai.wrapLanguageModel({ model: app.bare, middleware });

      await assert.rejects(app.ask(dog.fact, { maxRetries: 0 }), (error) => error === thrown[0]);

      assert.equal(thrown[0].statusCode, status);
      assert.equal(app.models.requests.length, 1);
      assert.deepEqual(await app.stored(), [dog.fact]);
    },
  );
}

const withStreamRetries = streaming.filter(({ name }) => name.startsWith("ai 7"));

scenario("streamRetries reruns a half-finished step with the same block", withStreamRetries, async (app) => {
  const captured = await listenToCapture(app);
  await app.remember(dog.fact);
  app.models.script({ text: ["Bis", "cuit."], break: "event" }, "Biscuit.");

  const { requests, request, shown } = await app.ask(dog.question, { streamRetries: 1 });

  assert.match(shown, /Biscuit/);
  assert.deepEqual(
    requests.map(({ raw }) => raw),
    [request.raw, request.raw],
  );
  assert.deepEqual(await captured(), [`user: ${dog.question}`, "assistant: Biscuit."]);
});
