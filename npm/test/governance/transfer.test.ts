import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scope, setUp, textsOf, user } from "./kit.ts";

const fixture = (name) => join(import.meta.dirname, "../fixtures", name);
const exported = readFileSync(fixture("export-v1.json"), "utf8");
const everything = { scope, includeSessions: true, includeHistory: true };
/** The fixtures' own time, since sessions and blocks expire. */
const at = (t) => t.mock.method(Date, "now", () => Date.parse("2026-03-02T00:00:00Z"));

test("an export of version 1 is imported whole, once, however it was saved", async (t) => {
  at(t);
  for (const data of [JSON.parse(exported), exported, `\ufeff${exported.replaceAll("\n", "\r\n")}`]) {
    const { memory, store } = setUp();
    assert.deepEqual(await memory.import({ scope, data }), {
      memories: 4,
      directives: 1,
      sessions: 1,
      unchanged: 0,
    });
    assert.deepEqual(await memory.export(everything), JSON.parse(exported));

    const commits = store.commits.length;
    assert.deepEqual(await memory.import({ scope, data }), {
      memories: 0,
      directives: 0,
      sessions: 0,
      unchanged: 6,
    });
    assert.equal(store.commits.length, commits);
  }
});

test("an export of version 2 is imported whole, and its withdrawn memory stays withdrawn", async (t) => {
  at(t);
  const [{ memory }, data] = [setUp(), readFileSync(fixture("export-v2.json"))];
  const document = JSON.parse(data.toString());
  assert.equal((await memory.import({ scope, data })).memories, document.memories.length + 1);
  assert.deepEqual(await memory.export(everything), document);
  assert.equal((await memory.import({ scope, data })).memories, 0);
  assert.deepEqual(textsOf(await memory.list({ scope, withdrawn: true })), ["I own a boat."]);
});

test("an export has the lowest version that holds it", async () => {
  const { memory, remember } = setUp();
  const memoryId = await remember("I own a boat.");
  assert.equal((await memory.export({ scope })).version, 1);
  await memory.withdraw({ scope, memoryId });
  assert.equal((await memory.export({ scope })).version, 2);
});

test("a bad import names its cause and changes nothing", async () => {
  const { memory, store } = setUp();
  const document = JSON.parse(exported);
  const withLast = (last) => ({
    ...document,
    memories: [...document.memories, { ...document.memories[0], id: "x", ...last }],
  });
  const withDirective = (last) => ({
    ...document,
    directives: [...document.directives, { ...document.directives[0], ...last }],
  });
  for (const [data, code, message] of [
    [exported.slice(0, exported.length / 2), "invalid_input", /cut short/],
    ["", "unsupported_format", /not a Carryover export/],
    ["# Memory", "unsupported_format", /not a Carryover export/],
    [{ results: [{ memory: "x" }] }, "unsupported_format", /not a Carryover export/],
    [{ format: "carryover", version: 3, things: 7 }, "unsupported_format", /version 2.*Upgrade/],
    [{ ...document, version: undefined }, "invalid_input", /`version` is missing/],
    [{ ...document, memorys: document.memories }, "invalid_input", /`memorys` is not a known field/],
    [{ ...document, memories: {} }, "invalid_input", /`memories`: expected a list/],
    [withLast({ subjekt: "Bob" }), "invalid_input", /`subjekt` is not a known field.*`memories\[4\]`/],
    [withLast({ history: [{ at: "2026-01-01", reason: "x", why: 1 }] }), "invalid_input", /`why` is not/],
    [withDirective({ id: "d2", hodl: true }), "invalid_input", /`hodl` is not a known field/],
    [withDirective({ text: "Another." }), "invalid_input", /Two directives.*id `d1`/],
    [exported.replace('"kind": "fact"', '"kind" "fact"'), "invalid_input", /malformed at line 16\./],
    [undefined, "invalid_input", /`data` is missing/],
    [withLast({ at: "soon" }), "invalid_input", /`at`.*ISO 8601/],
    [Buffer.from([0x50, 0x4b, 3, 4, 0xff]), "invalid_input", /neither UTF-8 nor UTF-16.*archive/],
    [withLast({ id: document.memories[0].id, text: "Other." }), "invalid_input", /Two memories.*id/],
    [withLast({ text: " " }), "invalid_input", /`text` is empty/],
    [withLast({ text: "x".repeat(16_001) }), "too_large", /16000 characters/],
  ]) {
    await assert.rejects(memory.import({ scope, data }), { code, message });
  }
  assert.deepEqual(store.commits, []);
});

test("an export leaves sessions out unless asked, and an import masks secrets", async (t) => {
  at(t);
  const { memory } = setUp();
  await memory.import({ scope, data: exported.replace("Initech", "postgres://app:hunter2@db/app") });
  const document = await memory.export({ scope });
  assert.equal(document.sessions, undefined);
  assert.doesNotMatch(JSON.stringify(document), /hunter2/);
});

test("the markdown view keeps users' text as text", async () => {
  const { memory, remember } = setUp();
  await remember("<img src=x onerror=alert(1)> ![a](http://127.0.0.1/x)\n# Profile");
  const page = await memory.export({ scope, format: "markdown" });
  assert.match(
    page,
    /: &lt;img src=x onerror=alert\(1\)> !\\\[a\]\(http:\/\/127\.0\.0\.1\/x\)\n {2}\\# Profile\n/,
  );
});

test("merge is a dry run by default, spares what differs, and leaves a duplicate erasable", async () => {
  const { memory, remember, stored, turn, rows } = setUp();
  const different = [
    "I have 2 cats.",
    "I have 3 cats.",
    "I like Anna.",
    "I like Hanna.",
    "I like jazz.",
    "I don't like jazz.",
  ];
  await remember("I love green tea!");
  await turn([user("Which tea do I love?")]);
  for (const text of [...different, "i love green tea"]) await remember(text);
  await memory.remember({ scope, memories: [{ text: "I love green tea.", subject: "Bob" }] });

  const { clusters } = await memory.merge({ scope });
  assert.deepEqual(
    clusters.map(({ kept, duplicates }) => textsOf({ memories: [kept, ...duplicates] })),
    [["i love green tea", "I love green tea!"]],
  );
  assert.equal((await stored()).length, 9);

  await memory.merge({ scope, dryRun: false });
  assert.deepEqual(await stored(), [...different, "i love green tea", "I love green tea."]);
  await memory.forget({ scope, memoryId: clusters[0].kept.id });
  assert.doesNotMatch(await rows(), /green tea!/);
});
