import assert from "node:assert/strict";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { CHAT_LANGUAGES, chat } from "./support/chat-texts.ts";
import { oddKinds } from "./support/odd-texts.ts";
import { between, pick, seeded } from "./support/random.ts";
import { declaration, heldOut, textKinds, untunedScripts } from "./support/texts.ts";

const kinds = Object.entries({ ...textKinds, ...oddKinds, ...untunedScripts });
const estimating = createMemory({ store: inMemoryStore() });

/** From 100 to 2,000. Small budgets are the hardest to keep, so they come up most. */
const anyBudget = (random) => Math.round(100 * 20 ** random());

/** Builds a block from more memories than fit. */
async function block(memory, kind, random, tokenBudget, output = "prompt") {
  const subject = pick(random, [undefined, "Ada", "Ravi Menon", "Oluwaseun"]);
  const days = between(random, 1, 12);
  const memories = [];
  for (let bytes = 0; bytes < 14 * tokenBudget && memories.length < 10 + tokenBudget / 4; ) {
    const text = kind(random);
    const at = new Date(Date.UTC(2024, 4, between(random, 1, days))).toISOString();
    memories.push({ id: `m${memories.length}`, text, at, subject });
    bytes += Buffer.byteLength(text);
  }
  const context = await memory.buildContext({ recall: { memories }, tokenBudget, output });
  assert.ok(context.dropped.length > 0, "every memory fitted");
  assert.ok(context.estimatedTokens <= tokenBudget);
  return context;
}

async function assertSeldomOver(blocks, kindOf, output = "prompt") {
  const random = seeded(2);
  const over = [];
  for (let at = 0; at < blocks; at++) {
    const budget = anyBudget(random);
    const tokens = countTokens((await block(estimating, kindOf(at), random, budget, output)).content);
    if (tokens > budget) over.push(`${tokens} tokens in ${budget}`);
  }
  assert.ok(over.length <= blocks / 100, over.join(", "));
}

async function assertFull(name, kind, least) {
  const tokens = countTokens((await block(estimating, kind, seeded(3), 1000)).content);
  assert.ok(tokens >= least, `${name} filled ${tokens} of 1,000 tokens`);
}

for (const [name, kind] of kinds) {
  test(`${name}: blocks keep to the budget, and use it`, async () => {
    await assertSeldomOver(100, () => kind);
    await assertFull(name, kind, name.startsWith("English") ? 880 : 600);
  });
}

for (const language of CHAT_LANGUAGES) {
  test(`chat in ${language} fills most of the budget, and keeps to it with typos too`, async () => {
    const plain = chat(language, "held out");
    const mistyped = (random) =>
      plain(random).replace(/(\p{L})(\p{L})/gu, (pair, one, other) => (random() < 0.1 ? other + one : pair));
    await assertSeldomOver(100, (at) => (at % 2 ? plain : mistyped));
    await assertFull(language, plain, 820);
  });
}

test("a search offers enough to fill a block, in any kind of text", async () => {
  for (const [name, kind] of kinds) {
    const [random, scope] = [seeded(4), { userId: name }];
    const memories = Array.from({ length: 200 }, (_, n) => ({ text: `Zebra ${n}: ${kind(random)}` }));
    await estimating.remember({ scope, memories });
    const messages = [{ role: "user", content: "Where is my zebra?" }];
    const { dropped, estimatedTokens } = await estimating.contextFor({ scope, messages, tokenBudget: 1000 });
    assert.ok(dropped.length > 0 && estimatedTokens > 800, `${name}: ${estimatedTokens} tokens`);
  }
});

test("blocks also keep to the budget in languages that the estimate was not fitted to", async () => {
  const languages = heldOut.map((code) => declaration(code));
  await assertSeldomOver(500, (at) => languages[at % languages.length]);
  for (const [at, code] of heldOut.entries()) await assertFull(code, languages[at], 600);
});

for (const output of ["prompt", "markdown", "json"]) {
  test(`${output}: a date above every memory is paid for`, async () => {
    const memories = Array.from({ length: 200 }, (_, day) => ({
      id: `m${day}`,
      text: "I went for a run.",
      at: new Date(Date.UTC(2024, 0, day)).toISOString(),
    }));
    const { content } = await estimating.buildContext({ recall: { memories }, tokenBudget: 1000, output });
    const tokens = countTokens(content);
    assert.ok(tokens > 800 && tokens <= 1000, `${tokens} tokens`);
  });

  test(`mixed text keeps to the budget as ${output}`, async () => {
    const mixed = (random) => pick(random, kinds)[1](random);
    await assertSeldomOver(100, () => mixed, output);
  });
}

const counters = {
  o200k: (text) => countTokens(text),
  "a count of bytes": (text) => Buffer.byteLength(text),
  "a count that grows faster than the text": (text) => Math.ceil(text.length ** 1.3 / 10),
};

for (const [name, count] of Object.entries(counters)) {
  test(`with countTokens as ${name}, no block is over`, async () => {
    const memory = createMemory({ store: inMemoryStore(), countTokens: count });
    const random = seeded(4);
    for (const [kindName, kind] of kinds) {
      for (const budget of [100, between(random, 101, 999), 1000]) {
        const { content, estimatedTokens } = await block(memory, kind, random, budget);
        assert.ok(count(content) <= budget, `${kindName}: ${count(content)} tokens in ${budget}`);
        assert.equal(estimatedTokens, count(content));
        if (budget === 1000) assert.notEqual(content, "", kindName);
      }
    }
  });
}

test("countTokens may admit a memory that the estimate has no room for", async () => {
  const recall = { memories: [{ id: "m", text: "I keep bees on the roof.", at: "2026-03-01" }] };
  const idsBy = async (countTokens) => {
    const memory = createMemory({ store: inMemoryStore(), countTokens });
    return (await memory.buildContext({ recall, tokenBudget: 30 })).memoryIds;
  };
  assert.deepEqual(await idsBy(undefined), []);
  assert.deepEqual(await idsBy(() => 30), ["m"]);
  assert.deepEqual(await idsBy(() => 31), []);
});
