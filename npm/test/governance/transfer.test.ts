import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { sqliteStore } from "carryover/sqlite";
import { assistant, scope, setUp, textsOf, user } from "./kit.ts";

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

test("a database of format 1 opens whole", async (t) => {
  at(t);
  const folder = mkdtempSync(join(tmpdir(), "carryover-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "memory.sqlite");
  copyFileSync(fixture("store-v1.sqlite"), path);
  const { memory, errors } = setUp({ store: sqliteStore({ path }) });

  assert.deepEqual(await memory.export(everything), JSON.parse(exported));
  const { messages } = await memory.beginTurn({
    scope,
    messages: [user("Where do I work?"), assistant("OK."), user("Thanks!")],
  });
  assert.match(messages[0].content[1].text, /Initech/);
  assert.deepEqual((await memory.capture({ scope, messages: [user("I own a boat.")] })).skipped, [
    { index: 0, reason: "forgotten" },
  ]);
  await assert.rejects(memory.remember({ scope, text: "other", idempotencyKey: "first" }), {
    code: "conflict",
  });
  await memory.flush();
  assert.partialDeepStrictEqual((await memory.jobs.list({ scope })).jobs, [
    { idempotencyKey: "queued", status: "succeeded" },
  ]);
  await memory.close();
  assert.deepEqual(errors, []);
});

test("a bad import names its cause and changes nothing", async () => {
  const { memory, store } = setUp();
  const document = JSON.parse(exported);
  const withLast = (last) => ({
    ...document,
    memories: [...document.memories, { ...document.memories[0], id: "x", ...last }],
  });
  for (const [data, code, message] of [
    [exported.slice(0, exported.length / 2), "invalid_input", /cut short/],
    ["", "unsupported_format", /not a Carryover export/],
    ["# Memory", "unsupported_format", /not a Carryover export/],
    [{ results: [{ memory: "x" }] }, "unsupported_format", /not a Carryover export/],
    [{ format: "carryover", version: 2, things: 7 }, "unsupported_format", /version 1/],
    [withLast({ at: "soon" }), "invalid_input", /`at`.*ISO 8601/],
    [Buffer.from(exported), "invalid_input", /bytes.*utf8/],
    [withLast({ id: document.memories[0].id, text: "Other." }), "invalid_input", /Two memories.*id/],
    [withLast({ text: " " }), "invalid_input", /`text` is empty/],
    [withLast({ text: "x".repeat(16_001) }), "too_large", /16000 characters/],
    [" ".repeat(64_000_001), "too_large", /64000000 bytes/],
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
