import assert from "node:assert/strict";
import { test } from "node:test";
import { assistant, scope, setUp, textsOf, user } from "./kit.ts";

const messages = [user("I keep bees."), assistant("You own a lighthouse.")];

test("extract sees both halves masked, and may supersede only what it was shown", async () => {
  const inputs = [];
  const app = setUp({
    extract(input) {
      inputs.push(input);
      return [
        { text: "Works at Initech", supersedes: input.existing[0].id },
        { text: "Is vegan", kind: "profile", subject: null, supersedes: unrelated },
      ];
    },
  });
  const work = await app.remember("I work at Acme.");
  const unrelated = await app.remember("The kettle is blue.");

  await app.turn(
    [{ role: "system", content: "canary" }, user("I work at Initech now. password=hunter2x")],
    "Noted.",
  );

  assert.deepEqual(
    inputs.flatMap((it) => it.messages.map(({ role }) => role)),
    ["user", "assistant"],
  );
  assert.doesNotMatch(JSON.stringify(inputs), /hunter2x|canary|kettle/);
  const { memories } = await app.memory.export({ scope });
  assert.deepEqual(textsOf({ memories }), ["The kettle is blue.", "Works at Initech", "Is vegan"]);
  assert.deepEqual([memories[1].id, memories[2].kind], [work, "profile"]);
  assert.deepEqual(
    app.errors.map(({ code }) => code),
    ["hook_failed"],
  );
});

for (const [name, extract] of Object.entries({
  throws: () => Promise.reject(new Error("no")),
  "gives nothing": () => {},
  "gives prose": () => "The user keeps bees",
  "gives strings": () => ["bees"],
  "gives a blank fact": () => [{ text: " " }],
  "gives an unknown kind": () => [{ text: "x", kind: "rumour" }],
  "gives thousands of facts": () => Array(5000).fill({ text: "x" }),
})) {
  test(`the built-in policy applies if extract ${name}`, async () => {
    const { memory, errors } = setUp({ extract });
    assert.deepEqual(textsOf(await memory.capture({ scope, messages })), ["I keep bees."]);
    assert.deepEqual(
      errors.map(({ code }) => code),
      ["hook_failed"],
    );
  });
}

test("assistant text is kept only if the policy allows it, and never as profile", async () => {
  const off = await setUp().memory.capture({ scope, messages });
  assert.deepEqual(off.skipped, [{ index: 1, reason: "assistant_text" }]);
  const on = await setUp({ policy: { assistantText: true } }).memory.capture({
    scope,
    messages: [assistant("My name is Bob.")],
  });
  assert.partialDeepStrictEqual(on.memories, [
    { text: "My name is Bob.", subject: "Assistant", kind: "fact" },
  ]);
});

test("the host's mask covers every write and every hook", async () => {
  const seen = [];
  const { memory, remember, turn, rows } = setUp({
    policy: { mask: async (text) => text.replaceAll(/EMP-\d+/g, "[staff]") },
    embed: (texts) => seen.push(texts) && texts.map(() => [1, 2]),
    extract: (input) => seen.push(input) && [{ text: "Badge EMP-5" }],
  });
  const memoryId = await remember("My badge is EMP-1.");
  await memory.flush();
  await memory.revise({ scope, memoryId, text: "My badge is EMP-2.", reason: "was EMP-1" });
  await turn([user("Is my badge EMP-3?")], "EMP-3");
  await memory.sessions.append({ scope: { ...scope, sessionId: "s" }, messages: [user("EMP-4")] });
  const all = JSON.stringify(seen) + (await rows());
  assert.match(all, /\[staff\]/);
  assert.doesNotMatch(all, /EMP-/);
});

test("a mask or a veto that fails lets nothing through", async () => {
  for (const policy of [{ mask: () => undefined }, { veto: () => Promise.reject(new Error("no")) }]) {
    const { memory, turn, stored, errors } = setUp({ policy });
    await assert.rejects(memory.capture({ scope, messages }), { code: "hook_failed" });
    await turn(messages.slice(0, 1));
    assert.deepEqual([await stored(), errors.map(({ code }) => code)], [[], ["hook_failed"]]);
  }
});

test("a veto skips a memory, with that reason", async () => {
  const { memory } = setUp({ policy: { veto: ({ text }) => text.includes("bees") } });
  const captured = await memory.capture({ scope, messages: [user("I keep bees."), user("I own a kayak.")] });
  assert.deepEqual(
    [textsOf(captured), captured.skipped],
    [["I own a kayak."], [{ index: 0, reason: "vetoed" }]],
  );
});

test("every kind of work leaves a span, with ids and no user text", async () => {
  const { memory, remember, turn, spans } = setUp();
  const memoryId = await remember("My canary is yellow.");
  await turn([user("What colour is my canary?")], "canary");
  await memory.revise({ scope, memoryId, text: "My canary is red.", reason: "canary" });
  await memory.jobs.enqueueRemember({
    scope,
    messages: [user("I fed my canary.")],
    idempotencyKey: "canary",
    reason: "canary",
  });
  await memory.jobs.drain();
  await memory.export({ scope });
  await memory.forget({ scope, memoryId });

  const named = Object.groupBy(spans, ({ name }) => name);
  assert.deepEqual(Object.keys(named).sort(), [
    "block",
    "erasure",
    "export",
    "job",
    "recall",
    "revision",
    "skip",
    "write",
  ]);
  for (const name of ["write", "recall", "block", "revision", "erasure"])
    assert.deepEqual(named[name][0].memoryIds, [memoryId]);
  assert.equal(named.skip[0].reason, "question");
  assert.ok(named.block[0].tokens > 0 && spans.every(({ durationMs }) => durationMs >= 0));
  assert.doesNotMatch(JSON.stringify(spans), /canary/);
});

test("erasing a chat takes back what its `extract` changed in another's memory", async () => {
  const changes = { kind: "profile", metadata: { from: "b" }, expiresAt: "2999-01-01" };
  const { memory } = setUp({
    extract: ({ existing }) => [{ text: "I live in Porto.", supersedes: existing[0].id, ...changes }],
  });
  const [before] = (await memory.remember({ scope, text: "I live in Lisbon.", metadata: { from: "a" } }))
    .memories;
  const chat = { ...scope, sessionId: "b" };
  const { memories } = await memory.capture({ scope: chat, messages: [user("I now live in Porto.")] });
  assert.deepEqual([memories[0].id, memories[0].kind], [before.id, "profile"]);

  await memory.forgetSession({ scope: chat });
  assert.deepEqual((await memory.get({ scope, memoryId: before.id })).memory, before);

  // What the app has set since is not the chat's doing.
  const other = { ...scope, sessionId: "c" };
  await memory.capture({ scope: other, messages: [user("I have moved to Porto.")] });
  await memory.revise({ scope, memoryId: before.id, metadata: { from: "app" } });
  await memory.forgetSession({ scope: other });
  const { memory: after } = await memory.get({ scope, memoryId: before.id });
  assert.deepEqual(after, { ...before, metadata: { from: "app" } });
});
