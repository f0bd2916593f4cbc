import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { withAnthropic } from "carryover";
import { faultyStore, testMemory } from "../support/memory.ts";
import { assertExtends, blocksIn, startModels } from "../support/models/index.ts";
import { anthropicAt, FACT, scope } from "./kit.ts";

/** A conversation with signed thinking, whose memory can be swapped between turns. */
async function converse(models, streamed) {
  const app = { ...testMemory({ recall: "matches", timeoutMs: 20_000 }), history: [] };
  const texts = [FACT, "My car is a green Volvo.", "The bakery that I run is in Lisbon."];
  app.facts = (await app.memory.remember({ scope, memories: texts.map((text) => ({ text })) })).memories;
  app.restart = async (store = app.store) => {
    await app.memory.close();
    Object.assign(app, testMemory({ store, recall: "matches", timeoutMs: 20_000 }));
  };
  app.say = async (content) => {
    const { messages } = withAnthropic(anthropicAt(models.url), app.memory, { scope });
    app.history.push({ role: "user", content });
    const body = {
      model: "claude-sonnet-5-5",
      max_tokens: 100,
      thinking: { type: "adaptive" },
      messages: app.history,
    };
    const reply = await (streamed ? messages.stream(body).finalMessage() : messages.create(body));
    app.history.push({ role: "assistant", content: reply.content });
    return models.requests.at(-1);
  };
  await app.say("What is my dog called?");
  await app.say("Which car do I have?");
  return app;
}

const changes = {
  nothing() {},
  "a restart": (app) => app.restart(),
  "a regenerate": (app) => app.say(app.history.splice(-2)[0].content),
  "a forget": (app) => app.memory.forget({ scope, memoryId: app.facts[0].id }),
  async "a store outage"(app) {
    await app.restart();
    app.store.fault = "throw";
    await app.say("Hello?");
    await app.memory.flush();
    app.store.fault = undefined;
  },
  async "lost records"(app) {
    const data = await app.memory.export({ scope });
    await app.restart(faultyStore());
    await app.memory.import({ scope, data });
  },
};

for (const [name, change] of Object.entries(changes)) {
  for (const streamed of [false, true]) {
    test(`no ${streamed ? "streamed " : ""}turn fails after ${name}`, async () => {
      await using models = await startModels();
      const app = await converse(models, streamed);
      const before = models.requests.slice();
      await change(app);

      const after = await app.say("Where is my bakery?");
      assertExtends(after, await app.say("Thanks!"));

      assertExtends(before[0], before[1]);
      assert.match(blocksIn(after).at(-1), /Lisbon/);
      const needsRetry = ["a store outage", "lost records"].includes(name);
      assert.equal(models.requests.filter(({ refused }) => refused).length, needsRetry ? 1 : 0);
      if (name === "a forget") assert.doesNotMatch(after.raw, /Biscuit/);
      else if (!needsRetry) assertExtends(before[0], after);
      await app.memory.close();
    });
  }
}

test("a conversation that began in format 1 keeps its prompt and its thinking", async (t) => {
  const { now, commits, history, sent } = JSON.parse(
    readFileSync(join(import.meta.dirname, "conversation-v1.json"), "utf8"),
  );
  t.mock.timers.enable({ apis: ["Date"], now });
  await using models = await startModels();
  const { memory, store, errors } = testMemory({ timeoutMs: 20_000 });
  for (const commit of commits) await store.commit(commit);

  await withAnthropic(anthropicAt(models.url), memory, { scope }).messages.create({
    model: "claude-sonnet-5-5",
    max_tokens: 100,
    thinking: { type: "adaptive" },
    messages: [...history, { role: "user", content: "Thanks!" }],
  });

  const [{ body }, ...resent] = models.requests;
  assert.deepEqual([body.messages.slice(0, 2), resent, errors], [[...sent, history[1]], [], []]);
});
