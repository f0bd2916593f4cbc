import assert from "node:assert/strict";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { faultyStore, storedTexts, testMemory } from "../support/memory.ts";

const scope = { userId: "ann" };
const messages = [{ role: "user", content: "I live in Lisbon." }];

test("a large long-lived Memory is read again at most once, however many short-lived ones come and go", async () => {
  const store = inMemoryStore();
  let loads = 0;
  const read = (key, since, limit) => {
    if (since === 0) loads++;
    return store.read(key, since, limit);
  };
  const lasting = createMemory({ store: { ...store, read } });
  const memories = Array.from({ length: 1000 }, (_, n) => ({
    text: `Note ${n}: ${"a long one ".repeat(600)}`,
  }));
  for (const userId of ["ann", "bob", "cy"]) await lasting.remember({ scope: { userId }, memories });

  loads = 0;
  for (let request = 0; request < 5; request++) {
    await createMemory({ store: inMemoryStore() }).recall({ scope, query: "note" });
    for (const userId of ["ann", "bob", "cy"]) await lasting.recall({ scope: { userId }, query: "note" });
  }
  assert.equal(loads, 3);
});

test("in an outage, a Memory per request keeps its unsaved writes until there are a thousand", async () => {
  const store = faultyStore();
  const commit = (changes) =>
    isDown ? Promise.reject(new Error("The disk is full.")) : store.commit(changes);
  let isDown = true;
  const requests = [];
  for (let n = 0; n < 1010; n++) {
    const request = testMemory({ store: { ...store, commit } });
    await request.memory.beginTurn({ scope: { userId: `user${n}` }, messages });
    await request.memory.flush();
    requests.push(request);
  }
  const gaveUp = requests.flatMap(({ errors }, n) => (/given up/.test(errors.join()) ? [n] : []));
  assert.deepEqual(gaveUp, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);

  isDown = false;
  assert.deepEqual(await storedTexts(requests[10].memory, { userId: "user10" }), ["I live in Lisbon."]);
});
