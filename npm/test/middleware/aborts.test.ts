import assert from "node:assert/strict";
import {
  assertAppendOnly,
  car,
  dog,
  everywhere,
  listenToCapture,
  scenario,
  streaming,
  toolCall,
  withTool,
} from "./app.ts";

const prompt = "I am allergic to nuts";

/** Streams a reply, and aborts it at its first chunk. */
async function abortMidway(app) {
  app.models.script({ text: ["I will rem", "ember"], stall: true });
  const abort = new AbortController();
  for await (const part of app.ai.streamText({ model: app.wrap(), prompt, abortSignal: abort.signal })
    .fullStream) {
    if (part.type === "text-delta") abort.abort();
  }
  await app.models.requests[0].closed;
}

scenario("an aborted stream stores what the user said", streaming, async (app) => {
  await abortMidway(app);
  assert.deepEqual(await app.stored(), [prompt]);
});

scenario("an aborted stream does not capture the partial answer", streaming, async (app) => {
  const captured = await listenToCapture(app);
  await abortMidway(app);
  assert.deepEqual(await captured(), [`user: ${prompt}`]);
});

scenario("cancelling the model's own stream hangs up on the vendor", streaming, async (app) => {
  app.models.script({ text: ["Hel", "lo"], stall: true });
  const { stream } = await app
    .wrap()
    .doStream({ prompt: [{ role: "user", content: [{ type: "text", text: prompt }] }] });

  for await (const part of stream) if (part.type === "text-delta") break;

  await app.models.requests[0].closed;
  assert.deepEqual(await app.stored(), [prompt]);
});

scenario(
  "an abort before any reply reaches the caller, and keeps the user's half",
  everywhere,
  async (app) => {
    const abort = new AbortController();
    // The mock looks at `then` once it has the request.
    // biome-ignore lint/suspicious/noThenProperty: it stands for a promise that never settles.
    app.models.script({ stall: { then: () => abort.abort() } });

    await assert.rejects(app.ask(prompt, { abortSignal: abort.signal }));

    assert.deepEqual(await app.stored(), [prompt]);
  },
);

scenario("a conversation goes on after a turn that got no answer", everywhere, async (app) => {
  await app.remember(dog.fact, car.fact);
  const chat = app.chat(withTool(app));
  // The second refusal is of the caller's own request.
  app.models.script({ status: 400 }, { status: 400 }, toolCall);

  await assert.rejects(chat.say(dog.question));
  chat.messages.push({ role: "user", content: dog.question });
  const next = await chat.say(car.question);
  const last = await chat.say("Thanks!");

  assert.match(next.shown, /Volvo/);
  assertAppendOnly([...next.requests, ...last.requests]);
});
