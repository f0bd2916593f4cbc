import assert from "node:assert/strict";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { eventually } from "../support/eventually.ts";
import { storedTexts, testMemory } from "../support/memory.ts";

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

/** A thousand requests, each with its own `Memory` and a write that the store has refused. */
async function outage() {
  const store = inMemoryStore();
  const state = { isDown: true, store, requests: [] };
  const commit = (changes) =>
    state.isDown ? Promise.reject(new Error("The disk is full.")) : store.commit(changes);
  const retries = [];
  for (let n = 0; n < 1000; n++) {
    const request = testMemory({ store: { ...store, commit }, waitUntil: (work) => retries.push(work) });
    await request.memory.beginTurn({ scope: { userId: `user${n}` }, messages });
    state.requests.push(request);
  }
  await Promise.all(retries);
  return state;
}

test("past a thousand, an evicted Memory tries its unsaved writes again, and keeps them for its next use", async () => {
  const state = await outage();
  const { store, requests } = state;
  const setAside = () => requests.flatMap(({ errors }, n) => (/set aside/.test(errors.join()) ? [n] : []));
  const reader = createMemory({ store });
  assert.deepEqual(setAside(), []);

  await reader.recall({ scope, query: "Lisbon" });
  await eventually(() => assert.deepEqual(setAside(), [0]));

  state.isDown = false;
  await createMemory({ store }).recall({ scope, query: "Lisbon" });
  await eventually(async () =>
    assert.deepEqual(await storedTexts(reader, { userId: "user1" }), ["I live in Lisbon."]),
  );
  assert.deepEqual(await storedTexts(requests[0].memory, { userId: "user0" }), ["I live in Lisbon."]);
  assert.deepEqual(setAside(), [0]);
});
