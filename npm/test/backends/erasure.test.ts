// Real vendors put what they extract in their own words, so erasure cannot go by the text.
import assert from "node:assert/strict";
import { eventually } from "../support/eventually.ts";
import { pick, seeded } from "../support/random.ts";
import { against, car, dog, except, scope, textsOf, user, vendors } from "./kit.ts";

const said = [user(dog.fact)];
const NOTE = "Has a dog named Biscuit";
const ways = {
  "a turn": async (memory, sessionId) => {
    const chat = { ...scope, sessionId };
    const { turnId } = await memory.beginTurn({ scope: chat, messages: said });
    await memory.finishTurn({ scope: chat, turnId, assistantText: "" });
    await memory.flush();
  },
  "a capture": (memory, sessionId) => memory.capture({ scope: { ...scope, sessionId }, messages: said }),
};
const erasures = {
  forget: (memory, memoryId) => memory.forget({ scope, memoryId }),
  forgetAll: (memory) => memory.forgetAll({ scope }),
  withdraw: (memory, memoryId) => memory.withdraw({ scope, memoryId }),
};

for (const [way, say] of Object.entries(ways)) {
  for (const [erasure, erase] of Object.entries(erasures)) {
    against(
      vendors,
      `after ${erasure}, ${way} brings it back in a new chat and not if resent`,
      async (app) => {
        const { memory, mock } = app;
        const recalled = async () => textsOf(await memory.recall({ scope, query: dog.question }));
        mock.wording.set(dog.fact, NOTE);
        await say(memory, "first");
        const { memories } = await memory.export({ scope });
        assert.equal(memories.length, 1);
        await erase(memory, memories[0].id);

        await say(memory, "first");
        assert.deepEqual([await recalled(), textsOf(await memory.export({ scope }))], [[], []]);
        await say(memory, "second");
        assert.deepEqual([...new Set(await recalled())], [memories[0].text]);
      },
    );
  }
}

against(except("xtrace"), "what is remembered again after forget is shown", async ({ memory }) => {
  const remember = async () => (await memory.remember({ scope, text: dog.fact })).memories[0].id;
  await memory.forget({ scope, memoryId: await remember() });
  await remember();
  assert.deepEqual(textsOf(await memory.recall({ scope, query: dog.question })), [dog.fact]);
});

against(vendors, "forget reaches the same words in other rows", async ({ kind, memory, mock }) => {
  const [{ id: memoryId }] = [
    dog.fact,
    dog.fact.toUpperCase(),
    `${car.fact} ${dog.fact}`,
    "My dog is old.",
  ].map((text) => mock.add("ada", text));
  await memory.forget({ scope, memoryId });
  // XTrace cannot change a text.
  const rest = kind === "xtrace" ? [] : [car.fact];
  const kept = mock.rows.filter((row) => !row.forgotten && !row.superseded);
  assert.deepEqual(kept.map(({ text }) => text).sort(), [...rest, "My dog is old."]);
  assert.deepEqual(textsOf(await memory.recall({ scope, query: car.question })), rest);
});

against(vendors, "after a wipe the store holds no digest from before it", async ({ memory, store }) => {
  await memory.capture({ scope, messages: said, idempotencyKey: "k" });
  await memory.capture({ scope, messages: [user(car.fact)] });
  const [erased, withdrawn] = (await memory.list({ scope })).memories;
  await memory.forget({ scope, memoryId: erased.id });
  await memory.withdraw({ scope, memoryId: withdrawn.id });
  const digests = new Set(store.written().match(/\b[0-9a-f]{16}\b/g));
  await memory.forgetAll({ scope });

  const { rows } = await store.read({ tenant: "", workspace: "", user: "ada" }, 0, 1000);
  const left = JSON.stringify(rows, (_, it) =>
    it instanceof Uint8Array ? new TextDecoder().decode(it) : it,
  );
  assert.ok(digests.size > 5 && left.includes("wiped"));
  assert.deepEqual(
    [...digests, "Biscuit", "Volvo"].filter((it) => left.includes(it)),
    [],
  );
});

against(
  ["xtrace", "mem0", "supermemory"],
  "what its queue held during a wipe is never shown",
  async (app) => {
    const { memory, mock } = app;
    await memory.capture({ scope, messages: said });
    const queued = mock.rows.pop();
    await memory.forgetAll({ scope });
    mock.rows.push(queued);
    await memory.capture({ scope, messages: [user(car.fact)] });
    assert.deepEqual(textsOf(await memory.export({ scope })), [car.fact]);
  },
);

for (const [name, request] of Object.entries({ capture: { messages: said }, remember: { text: dog.fact } })) {
  against(["mem0-oss"], `forgetAll reaches a ${name} that is on its way`, async ({ memory, mock }) => {
    let answer = null;
    mock.intercept = (response, { path, raw }) => {
      if (path !== "/memories" || !raw.includes(dog.fact)) return false;
      answer = () =>
        response.end(JSON.stringify({ results: [{ id: mock.add("ada", dog.fact).id, memory: dog.fact }] }));
      return true;
    };
    const writing = memory[name]({ scope, ...request });
    await eventually(() => assert.ok(answer));
    await memory.forgetAll({ scope });
    answer();

    assert.deepEqual([textsOf(await writing), mock.rows], [[], []]);
  });
}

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

against(vendors, "in any order of saying and taking back, what is shown is what stands", async (app) => {
  const { memory, mock, kind } = app;
  const notes = { Biscuit: NOTE, Volvo: "Drives a green Volvo", Lisbon: "Lives in Lisbon" };
  const facts = { Biscuit: dog.fact, Volvo: car.fact, Lisbon: "I live in Lisbon." };
  const words = Object.keys(facts);
  for (const word of words) mock.wording.set(facts[word], notes[word]);
  const find = async (search, withdrawn) => (await memory.list({ scope, search, withdrawn })).memories;
  const [random, standing, done] = [seeded(vendors.indexOf(kind) + 1), new Set(), []];

  const steps = {
    async say(word) {
      await memory.capture({
        scope: { ...scope, sessionId: `chat-${done.length}` },
        messages: [user(facts[word])],
      });
      standing.add(word);
    },
    async forget(word) {
      for (const { id } of [...(await find(word)), ...(await find(word, true))])
        await memory.forget({ scope, memoryId: id });
      standing.delete(word);
    },
    async withdraw(word) {
      for (const { id } of await find(word)) await memory.withdraw({ scope, memoryId: id });
      standing.delete(word);
    },
    async restore(word) {
      for (const { id } of await find(word, true))
        await memory.restore({ scope, memoryId: id }).then(() => standing.add(word));
    },
    async wipe() {
      await memory.forgetAll({ scope });
      standing.clear();
    },
  };
  while (done.length < 60) {
    const [step, word] = [
      pick(random, ["say", "say", "say", "withdraw", ...Object.keys(steps)]),
      pick(random, words),
    ];
    done.push(`${step} ${word}`);
    await steps[step](word);
    const shown = textsOf(await memory.recall({ scope, query: words.join(" "), limit: 100 })).join();
    assert.deepEqual(
      words.filter((it) => shown.includes(it)),
      words.filter((it) => standing.has(it)),
      done.join(", "),
    );
  }
});
