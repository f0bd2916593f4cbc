import assert from "node:assert/strict";
import { test } from "node:test";
import { assistant, clockOf, DAY, scope, setUp, textsOf, user } from "./kit.ts";

const SECRET = "I work at Zyxcorp.";

test("revise replaces the text by id, keeps the history, and is idempotent", async () => {
  const { memory, remember, turn } = setUp();
  const memoryId = await remember(SECRET);
  const history = [user("Where do I work?"), assistant("OK.")];
  assert.match((await turn(history.slice(0, 1))).context.content, /Zyxcorp/);

  const request = { scope, memoryId, text: "I work at Initech.", reason: "New job", evidence: "Ticket 7" };
  const { memory: revised } = await memory.revise(request);

  assert.deepEqual([revised.id, revised.text], [memoryId, "I work at Initech."]);
  assert.partialDeepStrictEqual(revised.history, [
    { reason: "New job", evidence: "Ticket 7", previousText: SECRET },
  ]);
  assert.deepEqual((await memory.revise(request)).memory, revised);
  const later = await turn([...history, user(SECRET), assistant("OK."), user("So where do I work?")]);
  assert.doesNotMatch(
    JSON.stringify([later.messages[0], later.context, await memory.export({ scope })]),
    /Zyxcorp/,
  );
  assert.match(JSON.stringify(await memory.export({ scope, includeHistory: true })), /Zyxcorp/);
  await assert.rejects(memory.revise({ ...request, scope: { userId: "bob" } }), { code: "not_found" });
});

test("a revise that is retried by key does not undo a later one", async () => {
  const { memory, remember, stored } = setUp();
  const first = { scope, memoryId: await remember("one"), text: "two", reason: "r", idempotencyKey: "k" };
  await memory.revise(first);
  await memory.revise({ ...first, text: "three", idempotencyKey: undefined });
  await memory.revise(first);
  assert.deepEqual(await stored(), ["three"]);
  await assert.rejects(memory.revise({ ...first, text: "four" }), { code: "conflict" });
});

test("forget takes the text out of revisions, vectors, blocks, sessions, summaries and jobs, and nothing else", async () => {
  const { memory, remember, turn, rows, stored } = setUp({
    embed: (texts) => texts.map((it) => [1, it.length]),
  });
  const memoryId = await remember("I work at Oldzyx.");
  await memory.revise({ scope, memoryId, text: SECRET, reason: "Left Oldzyx" });
  await turn([user("Where do I work?")]);
  for (const sessionId of ["open", "ended"]) {
    const messages = [user(SECRET), assistant(`You said: ${SECRET.toUpperCase()}`), user("I keep bees.")];
    await memory.sessions.append({ scope: { ...scope, sessionId }, messages });
  }
  await memory.sessions.end({ scope: { ...scope, sessionId: "ended" }, archive: "summary" });
  await memory.jobs.enqueueRemember({
    scope,
    messages: [user(`${SECRET} I own a kayak.`)],
    idempotencyKey: "k",
  });
  await memory.flush();
  assert.ok((await rows()).match(/zyxcorp/gi).length >= 5);

  assert.deepEqual(await memory.forget({ scope, memoryId }), { forgotten: 1 });

  assert.doesNotMatch(await rows(), /zyx/i);
  await memory.jobs.drain();
  assert.deepEqual(
    (await stored()).map((text) => text.match(/bees|kayak/)?.[0]),
    ["bees", "kayak"],
  );
  assert.deepEqual(await memory.forget({ scope, memoryId }), { forgotten: 0 });
});

test("each erasure reaches only what it names", async () => {
  const scopes = [
    { userId: "ada" },
    { userId: "ada", workspaceId: "w" },
    { userId: "ada", tenantId: "t" },
    { userId: "ada", tenantId: "t", workspaceId: "w" },
    { userId: "bob", tenantId: "t" },
    { userId: "ada", tenantId: "t%" },
    { userId: "t" },
  ];
  for (const [erase, gone] of [
    [(memory) => memory.forgetAll({ scope: scopes[0] }), [0]],
    [(memory) => memory.forgetUser({ userId: "ada" }), [0, 1]],
    [(memory) => memory.forgetUser({ userId: "ada", tenantId: "t" }), [2, 3]],
    [(memory) => memory.forgetTenant({ tenantId: "t" }), [2, 3, 4]],
  ]) {
    const { memory, remember, stored } = setUp();
    for (const where of scopes) await remember("kept", where);
    assert.deepEqual(await erase(memory), { forgotten: gone.length });
    for (const [index, where] of scopes.entries())
      assert.deepEqual(await stored(where), gone.includes(index) ? [] : ["kept"]);
  }
});

test("an erasure that could be wider than was meant is refused", async () => {
  const { memory, remember, stored } = setUp();
  await remember("kept");
  for (const erasure of [
    memory.forgetAll({ scope: { ...scope, sessionId: "s" } }),
    memory.forgetAll({ scope: { ...scope, agentId: "a" } }),
    memory.forgetAll({ scope: { ...scope, workspaceID: "w" } }),
    memory.forgetUser({ ...scope, tenantId: "" }),
    memory.forgetTenant({ tenantId: "" }),
    memory.forgetTenant({}),
  ]) {
    await assert.rejects(erasure, { code: "invalid_input" });
  }
  assert.deepEqual(await stored(), ["kept"]);
});

test("expiry hides a memory at once, and a drain erases it with its blocks", async (t) => {
  const pass = clockOf(t);
  const { memory, remember, turn, rows } = setUp({ policy: { expireAfterDays: 2 } });
  await remember(SECRET);
  await turn([user("Where do I work?")]);
  pass(DAY);
  assert.deepEqual(textsOf(await memory.recall({ scope, query: "work" })), [SECRET]);
  pass(DAY);
  assert.deepEqual(textsOf(await memory.recall({ scope, query: "work" })), []);
  await memory.jobs.drain();
  assert.doesNotMatch(await rows(), /Zyxcorp/);
});

test("a block lasts while its conversation goes on, and goes after 30 idle days", async (t) => {
  const pass = clockOf(t);
  const { memory, remember, turn, rows } = setUp();
  await remember(SECRET);
  const messages = [user("Where do I work?")];
  for (let round = 0; round < 3; round++) {
    assert.match(JSON.stringify((await turn(messages)).messages[0]), /Zyxcorp/);
    messages.push(assistant("OK."), user("Thanks!"));
    pass(29 * DAY);
  }
  pass(2 * DAY);
  assert.match(await rows(), /memoryIds/);
  await memory.jobs.drain();
  assert.doesNotMatch(await rows(), /memoryIds/);
});

test("forgetUser and forgetTenant reach a scope whose first write is on its way", async () => {
  const where = { userId: "new", tenantId: "acme", workspaceId: "w" };
  for (const erase of [
    (it) => it.forgetUser({ userId: "new", tenantId: "acme" }),
    (it) => it.forgetTenant({ tenantId: "acme" }),
  ]) {
    const { memory, stored } = setUp({
      extract: () => erase(memory).then(() => [{ text: "Lives in Oslo" }]),
    });
    await memory.capture({ scope: where, messages: [user("I live in Oslo")] });
    assert.deepEqual(await stored(where), []);
  }
});

test("forgotten text leaves a job's reason, and the job stays done", async () => {
  const { memory, rows } = setUp();
  const said = "I work at Blorptech.";
  await memory.jobs.enqueueRemember({
    scope,
    messages: [user(said)],
    reason: `Heard: ${said}`,
    idempotencyKey: "k",
  });
  const { jobs } = await memory.jobs.drain();
  await memory.forget({ scope, memoryId: jobs[0].memoryIds[0] });
  assert.doesNotMatch(await rows(), /Blorptech/);
  assert.equal((await memory.jobs.list({ scope })).jobs[0].status, "succeeded");
});
