// Real vendors put what they extract in their own words, so erasure cannot go by the text.
import assert from "node:assert/strict";
import { eventually } from "../support/eventually.ts";
import { against, dog, except, scope, textsOf, user } from "./kit.ts";

const said = [user(dog.fact)];
const ways = {
  "a turn": async (memory) => {
    const { turnId } = await memory.beginTurn({ scope, messages: said });
    await memory.finishTurn({ scope, turnId, assistantText: "" });
    await memory.flush();
  },
  "a capture": (memory) => memory.capture({ scope, messages: said }),
};
const erasures = {
  forget: (memory, memoryId) => memory.forget({ scope, memoryId }),
  forgetAll: (memory) => memory.forgetAll({ scope }),
};

for (const [way, say] of Object.entries(ways)) {
  for (const [erasure, erase] of Object.entries(erasures)) {
    against(
      except("goodmemory"),
      `${way} that is resent does not undo ${erasure}`,
      async ({ memory, mock }) => {
        await say(memory);
        for (const row of mock.rows) row.text = "Has a dog named Biscuit";
        const { memories } = await memory.export({ scope });
        assert.equal(memories.length, 1);
        await erase(memory, memories[0].id);

        await say(memory);

        assert.deepEqual(textsOf(await memory.export({ scope })), []);
      },
    );
  }
}

against(["mem0-oss"], "forgetAll reaches a write that is on its way", async ({ memory, mock }) => {
  let answer = () => {};
  mock.intercept = (response, { method, path }) => {
    if (method !== "POST" || path !== "/memories") return false;
    answer = () =>
      response.end(JSON.stringify({ results: [{ id: mock.add("ada", dog.fact).id, memory: dog.fact }] }));
    return true;
  };
  const capturing = memory.capture({ scope, messages: said });
  await eventually(() => assert.equal(mock.requests.length, 1));
  await memory.forgetAll({ scope });
  answer();

  assert.deepEqual(textsOf(await capturing), []);
  assert.deepEqual(mock.rows, []);
});

against(
  ["xtrace"],
  "a memory whose owner the vendor leaves out is looked for in the list",
  async ({ memory, mock }) => {
    const [own, other] = [mock.add("ada", dog.fact), mock.add("bob", dog.fact)];
    mock.intercept = (response, { method, path }) =>
      method === "GET" &&
      path.startsWith("/v1/memories/") &&
      response.end(JSON.stringify({ id: path.split("/").at(-1), type: "fact", text: dog.fact }));

    assert.deepEqual(await memory.forget({ scope, memoryId: other.id }), { forgotten: 0 });
    assert.deepEqual(await memory.forget({ scope, memoryId: own.id }), { forgotten: 1 });
    assert.deepEqual(mock.rows, [other]);
  },
);

against(
  ["mem0", "mem0-oss", "memmesh"],
  "a revised memory leaves its old date behind",
  async ({ memory }) => {
    const { memories } = await memory.remember({
      scope,
      memories: [{ text: "I live in Paris.", at: "2020-01-01" }],
    });
    const dateOf = async () => (await memory.export({ scope })).memories[0].at.slice(0, 4);
    assert.equal(await dateOf(), "2020");
    await memory.revise({ scope, memoryId: memories[0].id, text: "I live in Oslo.", reason: "moved" });
    assert.equal(await dateOf(), "2026");
  },
);
