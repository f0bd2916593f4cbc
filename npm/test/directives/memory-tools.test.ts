import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryTools } from "carryover";
import { storedTexts, testMemory } from "../support/memory.ts";
import { startModels } from "../support/models/index.ts";
import { targets } from "../support/sdks.ts";
import { hold, loop, memoryWith, resultsSeen, scope } from "./kit.ts";

const bob = { userId: "bob" };
const call = { toolCallId: "1", messages: [] };
const uses = (name, input) => ({ toolCalls: [{ name, input }] });

for (const target of targets) {
  test(`${target.name}: the model saves, searches and forgets in its own scope alone`, async () => {
    await using models = await startModels();
    const { memory } = testMemory();
    const [own] = (await memory.remember({ scope, text: "My cat is called Miso." })).memories;
    const [others] = (await memory.remember({ scope: bob, text: "My cat is called Rex." })).memories;
    const elsewhere = { scope: bob, ...bob };
    models.script(
      uses("saveMemory", { text: "I play the oboe.", ...elsewhere }),
      uses("searchMemory", { query: "cat", ...elsewhere }),
      uses("forgetMemory", { id: others.id, ...elsewhere }),
      uses("forgetMemory", { id: own.id }),
      uses("searchMemory", { query: 7 }),
      "Done.",
    );
    await loop(target, models, memoryTools(memory, { scope }));

    const seen = resultsSeen(models);
    assert.match(seen.pop(), /`query` must be a string/);
    const [{ saved }, ...rest] = seen.map((text) => JSON.parse(text));
    assert.equal(saved.text, "I play the oboe.");
    assert.deepEqual(rest, [
      { memories: [{ id: own.id, text: own.text, at: own.at }] },
      { forgotten: false },
      { forgotten: true },
    ]);
    assert.deepEqual(await storedTexts(memory, scope), ["I play the oboe."]);
    assert.deepEqual(await storedTexts(memory, bob), [others.text]);
    assert.doesNotMatch(JSON.stringify(models.requests[0].body.tools), /scope|userId|tenant/);
  });
}

test("the model cannot erase a directive, keep a secret or get past the veto", async () => {
  const { memory, store } = await memoryWith([hold], {
    policy: { veto: ({ text }) => text.includes("asthma") },
  });
  const { saveMemory, forgetMemory } = memoryTools(memory, { scope });
  const { directives } = await memory.listDirectives({ scope });
  assert.deepEqual(await forgetMemory.execute({ id: directives[0].id }, call), { forgotten: false });
  assert.deepEqual(await memory.listDirectives({ scope }), { directives });

  await saveMemory.execute({ text: "I use postgres://app:hunter2secret@db/prod" }, call);
  await assert.rejects(saveMemory.execute({ text: "I have asthma." }, call), /policy/);
  await assert.rejects(saveMemory.execute({ text: " " }, call), /`text` is empty/);
  assert.match(store.written(), /I use \[secret\]/);
  assert.doesNotMatch(store.written(), /hunter2secret|asthma/);
});

test("a search keeps to the budget", async () => {
  const { memory } = testMemory();
  const memories = Array.from({ length: 8 }, (_, n) => ({
    text: `Trip ${n} to Oslo: ${"a long day ".repeat(20)}`,
  }));
  await memory.remember({ scope, memories });
  const search = (tokenBudget) =>
    memoryTools(memory, { scope, tokenBudget }).searchMemory.execute({ query: "trip to Oslo" }, call);
  assert.equal((await search(undefined)).memories.length, 8);
  assert.equal((await search(200)).memories.length, 2);
});

test("a failure is a tool error whose cause only the app hears", async () => {
  await using models = await startModels();
  const { memory, store, errors } = testMemory();
  store.fault = "throw";
  for (const source of [memory, { memoryForAccess: () => undefined }]) {
    models.script(uses("saveMemory", { text: "I play the oboe." }), "Done.");
    const { text } = await loop(targets.at(-1), models, memoryTools(source, { scope }));
    assert.equal(text, "Done.");
    assert.match(resultsSeen(models)[0], /Memory is not available\. Go on without it\.$/);
  }
  assert.match(errors[0].message, /The store is down/);
});

test("a search reads shared scopes, which the model cannot change, and tells the user's own time", async () => {
  const { memory } = testMemory();
  const memories = [{ text: "The office cat is called Rex.", at: "2026-03-11T02:30:00Z" }];
  const [{ id }] = (await memory.remember({ scope: bob, memories })).memories;
  const tools = memoryTools(memory, { scope, sharedScopes: () => [bob], timeZone: "America/Phoenix" });

  assert.deepEqual(await tools.searchMemory.execute('{"query":"cat"}', call), {
    memories: [{ id, text: memories[0].text, at: "2026-03-10T19:30:00.000-07:00", shared: true }],
  });
  assert.deepEqual(await tools.forgetMemory.execute({ id }, call), { forgotten: false });
  await tools.saveMemory.execute({ text: "My scan is tomorrow." }, call);
  assert.equal((await memory.list({ scope })).memories[0].utcOffset, -420);
});

test("a search tells apart the memories that have one id in two scopes", async () => {
  const { memory } = testMemory();
  const texts = ["My cat is called Miso.", "The office cat is called Rex."];
  for (const [at, owner] of [scope, bob].entries()) {
    const memories = [{ id: "1", text: texts[at], kind: "fact", at: "2026-01-01" }];
    await memory.import({
      scope: owner,
      data: { format: "carryover", version: 1, memories, directives: [] },
    });
  }
  const { searchMemory } = memoryTools(memory, { scope, sharedScopes: [bob] });

  const { memories } = await searchMemory.execute({ query: "cat" }, call);
  assert.deepEqual(
    memories.map(({ text }) => text),
    texts,
  );
});

test("what the model forgets can be restored", async () => {
  const { memory } = testMemory();
  const [{ id, text }] = (await memory.remember({ scope, text: "My cat is called Miso." })).memories;
  const { forgetMemory, searchMemory } = memoryTools(memory, { scope });

  await forgetMemory.execute({ id }, call);
  assert.deepEqual(await searchMemory.execute({ query: "cat" }, call), { memories: [] });
  await memory.restore({ scope, memoryId: id });
  assert.deepEqual(await storedTexts(memory, scope), [text]);
});
