import assert from "node:assert/strict";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { scope, setUp, user } from "./governance/kit.ts";
import { startModels } from "./support/models/index.ts";
import { targets } from "./support/sdks.ts";

const REPLY = JSON.stringify({ changes: [{ action: "add", text: "I am a cellist." }] });

for (const target of targets) {
  test(`\`llm\` takes a language model: ${target.name}`, async () => {
    await using models = await startModels();
    models.script(REPLY);
    const { turn, stored, errors } = setUp({ llm: target.model(models.url) });

    await turn([user("I play the cello for a living.")]);

    assert.deepEqual([await stored(), errors], [["I am a cellist."], []]);
    assert.match(models.requests[0].raw, /long-term notes.*cello for a living/s);
  });
}

test("`llm` takes a function, and the turn does not wait for it", async () => {
  const reply = Promise.withResolvers();
  const { memory, stored } = setUp({ llm: (_, { signal }) => (signal.aborted ? "" : reply.promise) });
  const { turnId } = await memory.beginTurn({ scope, messages: [user("I play the cello.")] });
  await memory.finishTurn({ scope, turnId, assistantText: "Lovely." });

  reply.resolve(REPLY);
  await memory.flush();

  assert.deepEqual(await stored(), ["I am a cellist."]);
});

test("a model's name, or `llm` beside `extract`, is refused", async () => {
  const store = inMemoryStore();
  assert.throws(() => createMemory({ store, llm: "openai/gpt-5" }), /`llm`/);
  const both = createMemory({ store, llm: () => REPLY, extract: () => [] });
  await assert.rejects(both.recall({ scope, query: "cello" }), /`llm` or `extract`/);
});
