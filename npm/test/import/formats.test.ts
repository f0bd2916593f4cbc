import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { sqliteStore } from "carryover/sqlite";
import { assistant, scope, setUp, textsOf, user } from "../governance/kit.ts";
import { emptyFolder, root, run } from "../support/programs.ts";

const fixture = (name: string) => join(import.meta.dirname, "../fixtures", name);
const exported = (format: number) => JSON.parse(readFileSync(fixture(`export-v${format}.json`), "utf8"));
const everything = { scope, includeSessions: true, includeHistory: true };
/** The fixtures' own time, since sessions and blocks expire. */
const NOW = Date.parse("2026-03-02T00:00:00Z");

/** A copy of the store that a release with this format wrote. */
function copyOf(t, format: number): string {
  t.mock.method(Date, "now", () => NOW);
  const { path: folder, [Symbol.dispose]: remove } = emptyFolder();
  t.after(remove);
  copyFileSync(fixture(`store-v${format}.sqlite`), join(folder, "memory.sqlite"));
  return join(folder, "memory.sqlite");
}

async function using(path: string, work: (made: ReturnType<typeof setUp>) => Promise<void>): Promise<void> {
  const made = setUp({ store: sqliteStore({ path }) });
  await work(made).finally(made.memory.close);
  assert.deepEqual(made.errors, []);
}

function valuesOf(path: string, prefix: string): string[] {
  const db = new DatabaseSync(path);
  const rows = db
    .prepare("SELECT value FROM carryover_rows WHERE key LIKE ? AND value NOTNULL")
    .all(`${prefix}%`);
  db.close();
  return rows.map(({ value }) => value as string);
}

test("a store of format 1 opens whole, with its receipts and jobs", async (t) => {
  await using(copyOf(t, 1), async ({ memory }) => {
    assert.deepEqual(await memory.export(everything), exported(1));
    await assert.rejects(memory.remember({ scope, text: "other", idempotencyKey: "first" }), {
      code: "conflict",
    });
    await memory.jobs.drain({ scope });
    assert.partialDeepStrictEqual((await memory.jobs.list({ scope })).jobs, [
      { idempotencyKey: "queued", status: "succeeded" },
    ]);
  });
});

test("what format 1 erased is barred as history, and kept when a new chat says it", async (t) => {
  await using(copyOf(t, 1), async ({ memory }) => {
    const said = user("I own a boat.");
    const resent = await memory.capture({ scope, messages: [said, assistant("OK."), user("Thanks!")] });
    assert.deepEqual(resent.skipped[0], { index: 0, reason: "forgotten" });
    assert.deepEqual(textsOf(await memory.capture({ scope, messages: [said] })), [said.content]);
  });
});

test("a conversation that began on format 1 replays the same block, before a write and after", async (t) => {
  const path = copyOf(t, 1);
  const { content } = JSON.parse(valuesOf(path, "turn/")[0]).block;
  const messages = [user("Where do I work?")];
  for (const next of ["I keep a newt.", "Thanks!"]) {
    messages.push(assistant("OK."), user(next));
    await using(path, async ({ turn }) => {
      assert.equal((await turn(messages)).messages[0].content[1].text, content);
    });
  }
  assert.equal(JSON.parse(valuesOf(path, "meta")[0]).format, 2);
});

test("the memories of format 1 are weighed as new ones are, and none is dropped", async (t) => {
  const request = { scope, messages: [user("What should I do with my weekend?")] };
  const verdicts = async (memory) => (await memory.explain(request)).memories;
  const path = copyOf(t, 1);
  const fresh = setUp();
  await fresh.memory.import({ scope, data: exported(1) });
  await using(path, async ({ memory }) => {
    assert.deepEqual(await verdicts(memory), await verdicts(fresh.memory));
    // Enough to seal the old ones into a segment of the index.
    const memories = Array.from({ length: 60 }, (_, place) => ({ text: `Parcel ${place} has come.` }));
    for (const each of [memory, fresh.memory]) await each.remember({ scope, memories });
  });
  assert.notEqual(valuesOf(path, "index/").length, 0);
  await using(path, async ({ memory }) => {
    const ofOld = async (memory) => (await verdicts(memory)).filter(({ text }) => !text.startsWith("Parcel"));
    assert.deepEqual(await ofOld(memory), await ofOld(fresh.memory));
    assert.deepEqual((await memory.export(everything)).memories.slice(0, 4), exported(1).memories);
  });
});

test("a first write to a store of format 1 leaves it whole, wherever it is killed", async (t) => {
  const outcomes = new Set<string>();
  for (let step = 1; !outcomes.has("finished"); step++) {
    const path = copyOf(t, 1);
    const args = [join(import.meta.dirname, "killed-writer.mjs"), path, `${NOW}`, `${step}`];
    const ending = await run(process.execPath, args, root).then(
      () => "finished",
      (error) => error.signal,
    );
    await using(path, async ({ memory }) => {
      const document = await memory.export(everything);
      const added = textsOf({ memories: document.memories.splice(4) });
      const { format } = JSON.parse(valuesOf(path, "meta")[0]);
      assert.deepEqual([document, added], [exported(1), format === 1 ? [] : ["I keep a newt."]]);
      outcomes.add(ending === "SIGKILL" ? `killed at format ${format}` : ending);
    });
    assert.ok(ending === "SIGKILL" || ending === "finished");
  }
  assert.ok(outcomes.has("killed at format 1"));
});

test("a store of format 2 opens whole, with its index, a withdrawn memory and a replay record", async (t) => {
  const path = copyOf(t, 2);
  assert.equal(valuesOf(path, "index/").length, 1);
  const chat = { ...scope, sessionId: "chat" };
  await using(path, async ({ memory }) => {
    assert.equal(textsOf(await memory.recall({ scope, query: "parcel 37" }))[0], "Parcel 37 has come.");
    assert.deepEqual(await memory.export(everything), exported(2));
    assert.deepEqual(textsOf(await memory.list({ scope, where: { pinned: true } })), ["I work at Initech."]);

    const messages = [user("Where do I work?"), assistant("At Initech."), user("Thanks!")];
    const replayed = (await memory.beginTurn({ scope: chat, messages })).messages[0].content;
    assert.deepEqual(replayed, JSON.parse(readFileSync(fixture("store-v2-replay.json"), "utf8")));
    const [{ id }] = exported(2).withdrawn;
    assert.equal((await memory.restore({ scope, memoryId: id })).memory.text, "I own a boat.");
  });
});
