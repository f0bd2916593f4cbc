import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { testMemory } from "../support/memory.ts";
import { root } from "../support/programs.ts";
import { against, car, dog, except, scope, textsOf, user, vendors } from "./kit.ts";

const recalled = async (memory, query, whose = scope) =>
  textsOf(await memory.recall({ scope: whose, query }));

against(except("xtrace"), "remember stores verbatim, under the vendor's ids", async ({ memory, mock }) => {
  const request = { scope, memories: [{ text: dog.fact }, { text: "x = f(`y`);" }], idempotencyKey: "once" };
  const { memories } = await memory.remember(request);
  const pairs = (rows) => rows.map(({ id, text }) => [id, text]);
  assert.deepEqual(pairs(memories), pairs(mock.rows));
  assert.deepEqual(textsOf({ memories }), textsOf(request));
  assert.deepEqual(pairs((await memory.remember(request)).memories), pairs(mock.rows));
  assert.deepEqual(await recalled(memory, dog.question), [dog.fact]);
});

against(except("xtrace"), "a date, a subject and a kind come back", async ({ memory }) => {
  const given = { text: dog.fact, at: "2024-02-03T04:05:06.000Z", subject: "Ada", kind: "profile" };
  await memory.remember({ scope, memories: [given] });
  const [{ text, at, subject, kind }] = (await memory.recall({ scope, query: dog.question })).memories;
  assert.deepEqual({ text, at: new Date(at).toISOString(), subject, kind }, given);
});

against(except("xtrace"), "an exact repeat of remember makes no second row", async ({ memory, mock }) => {
  const idsOf = async (...memories) =>
    (await memory.remember({ scope, memories })).memories.map(({ id }) => id);
  const [id] = await idsOf({ text: dog.fact });
  assert.deepEqual([await idsOf({ text: dog.fact }, { text: dog.fact }), mock.rows.length], [[id, id], 1]);
});

against(vendors, "a capture tells when each thing was said", async ({ kind, memory, sent }) => {
  const dates = ["2024-02-03T04:05:06.000Z", "2025-06-07T08:09:10.000Z"];
  await memory.capture({
    scope,
    messages: [dog, car].map(({ fact }, at) => ({ ...user(fact), at: dates[at] })),
  });
  // XTrace's spec does not say which date its memories then have.
  if (kind === "xtrace") return assert.match(sent(), /2024-02-03T04:05:06.*2025-06-07T08:09:10/);
  const { memories } = await memory.export({ scope });
  assert.deepEqual(memories.map(({ at }) => new Date(at).toISOString()).sort(), dates);
});

against(except("xtrace", "memmesh"), "a capture tells who said it", async ({ memory }) => {
  const messages = [
    { ...user(dog.fact), subject: "Ada" },
    { ...user(car.fact), name: "Ben" },
  ];
  await memory.capture({ scope, messages });
  assert.deepEqual(
    (await memory.export({ scope })).memories.map(({ subject }) => subject),
    ["Ada", "Ben"],
  );
});

against(vendors, "a health fact in the third person is of the profile", async ({ memory, mock }) => {
  for (const text of ["Grows kiwi in the garden", "Is allergic to kiwi"]) mock.add("ada", text);
  const { memory: embedded } = testMemory();
  await embedded.import({ scope, data: await memory.export({ scope }) });
  for (const holder of [memory, embedded]) {
    assert.deepEqual(textsOf(await holder.list({ scope, kind: "profile" })), ["Is allergic to kiwi"]);
  }
});

against(
  vendors,
  "list pages and searches here, and its cursor outlasts a write",
  async ({ memory, mock, sent }) => {
    const texts = Array.from({ length: 7 }, (_, day) => `My dog ran on day ${day}.`);
    for (const [day, text] of texts.entries())
      mock.add("ada", text, { created: `2025-01-0${1 + (day >> 1)}T00:00:00Z` });
    const listed = [];
    for (let page = { cursor: undefined }; page.cursor || listed.length === 0; ) {
      page = await memory.list({ scope, limit: 3, cursor: page.cursor });
      listed.push(...textsOf(page));
      mock.add("ada", `${car.fact} ${listed.length}`);
    }
    assert.deepEqual([listed[0], listed.toSorted()], [texts[6], texts]);
    assert.deepEqual(textsOf(await memory.list({ scope, search: "volv 6" })), [`${car.fact} 6`]);
    assert.doesNotMatch(sent(), /volv/);
  },
);

against(vendors, "recall keeps to its limit", async ({ memory, mock }) => {
  for (let day = 0; day < 120; day++) mock.add("ada", `My dog ran on day ${day}.`);
  assert.equal((await memory.recall({ scope, query: dog.question, limit: 3 })).memories.length, 3);
  assert.ok((await memory.recall({ scope, query: dog.question, limit: 1000 })).memories.length >= 50);
});

against(except("mem0-oss"), "what the vendor has superseded is not shown", async ({ memory, mock }) => {
  mock.add("ada", "My dog is called Rex.", { superseded: true });
  mock.add("ada", dog.fact);
  assert.deepEqual(await recalled(memory, dog.question), [dog.fact]);
  assert.deepEqual(textsOf(await memory.export({ scope })), [dog.fact]);
});

against(except("xtrace"), "revise replaces the text everywhere", async ({ memory, mock, chat }) => {
  let { id } = mock.add("ada", dog.fact);
  const say = chat({ capture: false });
  await say(dog.question);
  for (const text of ["My dog is called Rex.", dog.fact, "My dog is called Pepper."]) {
    ({ id } = (await memory.revise({ scope, memoryId: id, text, reason: "Renamed." })).memory);
    assert.equal(mock.find(id).text, text);
    assert.deepEqual(await recalled(memory, dog.question), [text]);
    assert.deepEqual(textsOf(await memory.export({ scope })), [text]);
  }
  const { shown } = await say("Is my dog well named?");
  assert.match(shown, /Pepper/);
  assert.doesNotMatch(shown, /Biscuit/);
});

against(vendors, "forget erases one memory, and a repeat counts none", async ({ memory, mock }) => {
  const [{ id: memoryId }] = [mock.add("ada", dog.fact), mock.add("ada", car.fact)];
  assert.deepEqual(await memory.forget({ scope, memoryId }), { forgotten: 1 });
  assert.deepEqual(textsOf(await memory.export({ scope })), [car.fact]);
  assert.deepEqual(await memory.forget({ scope, memoryId }), { forgotten: 0 });

  mock.add("ada", dog.fact);
  assert.deepEqual(await recalled(memory, dog.question), [], "a vendor that deletes late");
});

against(vendors, "no id reaches another user's memory, or another route", async ({ kind, memory, mock }) => {
  const theirs = mock.add("bob", dog.fact);
  mock.add("ada", car.fact);
  const before = structuredClone(mock.rows);
  for (const memoryId of [theirs.id, ".", "..", "../", "?user_id=bob", `x/../${theirs.id}`, "%2e%2e"]) {
    assert.deepEqual(await memory.forget({ scope, memoryId }), { forgotten: 0 });
    const revising = memory.revise({ scope, memoryId, text: "Mine now.", reason: "None." });
    await assert.rejects(revising, { code: kind === "xtrace" ? "unsupported" : "not_found" });
  }
  assert.deepEqual(mock.rows, before);
});

/** More than one page of each vendor's list. */
const MANY = { goodmemory: 20, xtrace: 510, memmesh: 510, mem0: 410, "mem0-oss": 1010, supermemory: 210 };

against(vendors, "forgetAll erases the scope, and no other", async ({ kind, memory, mock }) => {
  for (let day = 0; day < MANY[kind]; day++) mock.add("ada", `My dog ran on day ${day}.`);
  const theirs = mock.add("bob", dog.fact);
  assert.deepEqual(await memory.forgetAll({ scope }), { forgotten: MANY[kind] });
  assert.deepEqual(
    mock.rows.filter((row) => !row.forgotten),
    [theirs],
  );
  assert.deepEqual(await memory.forgetAll({ scope }), { forgotten: 0 });
});

against(vendors, "export and import move a user into the embedded engine", async ({ kind, memory, mock }) => {
  const texts = Array.from({ length: MANY[kind] }, (_, day) => `My dog ran on day ${day}.`);
  for (const text of texts) mock.add("ada", text);
  mock.add("bob", car.fact);
  const data = await memory.export({ scope });
  const isCut = kind === "mem0-oss";
  assert.equal(data.cutShort, isCut || undefined);
  assert.equal(/Cut short/.test(await memory.export({ scope, format: "markdown" })), isCut);

  const { memory: embedded } = testMemory();
  await embedded.import({ scope, data });
  const moved = await embedded.export({ scope });
  assert.deepEqual(textsOf(moved).sort(), texts.slice(0, 1000).sort());
  assert.match(moved.memories[0].at, /^2026-03-04T05:06:07/);
  // A later statement that may replace it comes first.
  assert.ok((await recalled(embedded, "When did my dog run on day 17?")).slice(0, 2).includes(texts[17]));
});

against(except("memmesh"), "no two scopes share a vendor's id", async ({ memory, mock }) => {
  const users = [
    "ada",
    "Ada",
    "a:b",
    "a_b",
    "a b",
    "a.b",
    "a@b.c",
    "a+b",
    "*",
    "王",
    "a".repeat(200),
    "a&user_id=ada",
  ];
  const scopes = [
    ...users.map((userId) => ({ userId })),
    { userId: "b", tenantId: "a" },
    { userId: "b", workspaceId: "a" },
    { userId: "c", tenantId: "a", workspaceId: "b" },
    { userId: "c", tenantId: "ab" },
  ];
  const factOf = (place) => `My dog is number ${place}.`;
  const tell = (place) => memory.capture({ scope: scopes[place], messages: [user(factOf(place))] });
  for (const place of scopes.keys()) await tell(place);
  // A user may choose the very id that another scope was given.
  await tell(scopes.push({ userId: mock.rows.at(-1).owner }) - 1);
  for (const [place, whose] of scopes.entries()) {
    assert.deepEqual(await recalled(memory, dog.question, { ...whose, sessionId: "s" }), [factOf(place)]);
    assert.deepEqual(textsOf(await memory.export({ scope: whose })), [factOf(place)]);
  }
});

const session = { ...scope, sessionId: "s" };
const directive = { scope, kind: "lesson", text: "Run the tests first.", triggers: ["git push"] };
const OPERATIONS = {
  capture: (memory) => memory.capture({ scope, messages: [user(car.fact)] }),
  recall: (memory) => memory.recall({ scope, query: dog.question }),
  contextFor: (memory) => memory.contextFor({ scope, messages: [user(dog.question)] }),
  remember: (memory) => memory.remember({ scope, text: car.fact }),
  revise: (memory, memoryId) => memory.revise({ scope, memoryId, text: car.fact, reason: "Wrong." }),
  forget: (memory, memoryId) => memory.forget({ scope, memoryId }),
  forgetAll: (memory) => memory.forgetAll({ scope }),
  list: (memory) => memory.list({ scope }),
  get: (memory, memoryId) => memory.get({ scope, memoryId }),
  withdraw: (memory, memoryId) => memory.withdraw({ scope, memoryId }),
  restore: (memory, memoryId) => memory.restore({ scope, memoryId }),
  metadata: (memory) => memory.remember({ scope, text: car.fact, metadata: { app: "garage" } }),
  expiresAt: (memory) => memory.remember({ scope, text: car.fact, expiresAt: "2999-01-01" }),
  where: (memory) => memory.recall({ scope, query: car.question, where: { app: "garage" } }),
  kind: (memory, memoryId) => memory.revise({ scope, memoryId, kind: "profile" }),
  sessionId: (memory) => memory.list({ scope, sessionId: "s" }),
  agentId: (memory) => memory.list({ scope, agentId: "a" }),
  sharedScopes: (memory) => memory.recall({ scope, query: car.question, sharedScopes: [{ userId: "team" }] }),
  explain: (memory) => memory.explain({ scope, messages: [user(dog.question)] }),
  forgetSession: (memory) => memory.forgetSession({ scope: session }),
  forgetUser: (memory) => memory.forgetUser({ userId: "ada" }),
  forgetTenant: (memory) => memory.forgetTenant({ tenantId: "acme" }),
  export: (memory) => memory.export({ scope }),
  import: async (memory) => memory.import({ scope, data: await memory.export({ scope }) }),
  merge: (memory) => memory.merge({ scope }),
  addDirective: (memory) => memory.addDirective(directive),
  recallDirectives: (memory) => memory.recallDirectives({ scope, entities: ["git push"] }),
  sessions: (memory) => memory.sessions.start({ scope: session }),
  jobs: (memory) => memory.jobs.enqueueRemember({ scope, messages: [user(car.fact)], idempotencyKey: "k" }),
  'archive: "summary"': (memory) => memory.sessions.end({ scope: session, archive: "summary" }),
};

against(vendors, "the manual's table of operations is true", async ({ kind, memory, mock }) => {
  const [, section] = readFileSync(join(root, "docs/backends.md"), "utf8").split("## Operations");
  const lines = section
    .split("\n## ")[0]
    .split("\n")
    .filter((line) => line.startsWith("|"));
  const [head, , ...rows] = lines.map((line) => line.split("|").map((cell) => cell.trim()));
  const column = head.indexOf(`\`${kind}\``);
  const claims = rows.flatMap((row) =>
    [...row[1].replace(/\(.*?\)/g, "").matchAll(/`(.+?)`/g)].map(([, name]) => [name, row[column]]),
  );

  const found = {};
  for (const [name, run] of Object.entries(OPERATIONS)) {
    const { id } = mock.add("ada", `My dog has tried ${name}.`);
    found[name] = await run(memory, id).then(
      () => "Yes",
      ({ code }) => (code === "unsupported" ? "No" : code),
    );
  }
  assert.deepEqual(found, Object.fromEntries(claims));
});
