import assert from "node:assert/strict";
import { test } from "node:test";
import { directiveContextForToolCall, inMemoryStore } from "carryover";
import { testMemory } from "../support/memory.ts";
import { hold, lesson, memoryWith, scope } from "./kit.ts";

const forced = { tool: "shell", args: { command: "git push --force" } };

for (const fault of ["throw", "hang"]) {
  test(`a hold that is in the cache holds while the store's calls ${fault}, and a lesson waits`, async () => {
    const countTokens = async (text) => (text.length / 4) | 0;
    const { memory, store, errors } = await memoryWith([hold, lesson], { timeoutMs: 1000, countTokens });
    store.fault = fault;

    const { held, directives } = await directiveContextForToolCall(forced, memory, { scope });

    assert.deepEqual(
      [held?.code, directives.map(({ text }) => text), errors.length],
      ["held", [hold.text], 1],
    );
  });
}

test("a cold instance reads no memory to advise, to list or to add a directive again", async () => {
  const inner = inMemoryStore();
  const { memory } = await memoryWith([hold], { store: inner });
  await memory.remember({ scope, text: "My cat is called Miso." });
  const pages = [];
  const noted =
    (name) =>
    async (...args) => {
      pages.push(await inner[name](...args));
      return pages.at(-1);
    };
  const cold = testMemory({ store: { ...inner, read: noted("read"), select: noted("select") } }).memory;
  const read = () =>
    JSON.stringify(pages, (_, it) => (it instanceof Uint8Array ? new TextDecoder().decode(it) : it));

  assert.ok((await directiveContextForToolCall(forced, cold, { scope })).held);
  await cold.addDirective({ scope, ...hold });
  assert.equal((await cold.listDirectives({ scope })).directives.length, 1);
  assert.doesNotMatch(read(), /Miso/);
  await cold.recall({ scope, query: "cat" });
  assert.match(read(), /Miso/);
});
