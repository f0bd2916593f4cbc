import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { checkFourProcesses, Died, scope, startInstance, textsOf } from "./instances.ts";
import { seeded } from "./kit.ts";
import { bytesIn, temporaryFolders } from "./suite.ts";

const newFolder = temporaryFolders();
const newPath = () => join(newFolder(), "memory.sqlite");
const open = (path: string) => createMemory({ store: sqliteStore({ path }) });

test("four processes share one scope in one SQLite file", () => checkFourProcesses(newPath()));

/** Writes and forgets in a new process until it is killed, and gives what was acknowledged. */
async function workUntilKilled(path: string, seed: number) {
  const random = seeded(seed * 7919);
  const [fatalStep, delay] = [random(8), random(12)];
  const acknowledged = { kept: [] as string[], forgotten: [] as string[] };
  const instance = await startInstance(path);
  try {
    for (let step = 0; ; step++) {
      if (step === fatalStep) sleep(delay).then(instance.kill);
      const [kept, doomed] = ["kept", "doomed"].map((fate) => `Note ${seed}x${step} is ${fate}.`);
      const { memories } = await instance.call("remember", { memories: [{ text: kept }, { text: doomed }] });
      acknowledged.kept.push(kept);
      await instance.call("forget", { memoryId: memories[1].id });
      acknowledged.forgotten.push(doomed);
    }
  } catch (error) {
    if (!(error instanceof Died)) throw error;
    return acknowledged;
  } finally {
    await instance.kill();
  }
}

test("200 SIGKILLs lose no acknowledged write, and undo no acknowledged forget", async () => {
  let [path, kept, forgotten, checked] = ["", [] as string[], [] as string[], 0];
  for (let seed = 0; seed < 200; seed += 2) {
    // Starting afresh now and then lets some kills land while the file is being created.
    if (seed % 20 === 0) [path, kept, forgotten] = [newPath(), [], []];
    // Two at once, so that one often dies while the other waits for its lock.
    for (const acknowledged of await Promise.all(
      [seed, seed + 1].map((each) => workUntilKilled(path, each)),
    )) {
      kept.push(...acknowledged.kept);
      forgotten.push(...acknowledged.forgotten);
      checked += acknowledged.kept.length;
    }
    const memory = open(path);
    const found = textsOf(await memory.export({ scope }));
    await memory.close();
    const present = new Set(found);
    assert.equal(present.size, found.length, "a write was doubled");
    assert.deepEqual(
      kept.filter((text) => !present.has(text)),
      [],
    );
    assert.deepEqual(
      forgotten.filter((text) => present.has(text)),
      [],
    );
    const halves = found.filter((text) => !present.has(text.replace("doomed", "kept")));
    assert.deepEqual(halves, []);
    const db = new DatabaseSync(path);
    assert.equal(db.prepare("PRAGMA integrity_check").get().integrity_check, "ok");
    db.close();
  }
  assert.ok(checked > 200, `only ${checked} writes were acknowledged`);
});

const SECRET = /zanzibar/i;
const erasures = {
  forget: (memoryId) => ({ scope, memoryId }),
  forgetAll: () => ({ scope }),
  forgetUser: () => scope,
};

for (const [method, inputFor] of Object.entries(erasures)) {
  test(`after ${method}, the text is in no byte of the SQLite files, while another process has them open`, async (t) => {
    const path = newPath();
    const [memory, other] = [open(path), await startInstance(path)];
    t.after(() => Promise.all([memory.close(), other.kill()]));
    const filler = (from: number) =>
      Array.from({ length: 200 }, (_, index) => ({ text: `Fact ${from + index}.` }));

    await memory.remember({ scope, memories: filler(0) });
    const [{ id }] = (await other.call("remember", { text: "My hideout is in Zanzibar." })).memories;
    await memory.revise({
      scope,
      memoryId: id,
      text: "My hideout is near Zanzibar.",
      reason: "Left Zanzibar",
    });
    const turn = await memory.beginTurn({
      scope,
      messages: [{ role: "user", content: "Where is my hideout?" }],
    });
    assert.match(JSON.stringify(turn.messages), SECRET);
    await memory.finishTurn({ scope, turnId: turn.turnId, assistantText: "On an island." });
    await memory.flush();
    await other.call("remember", { memories: filler(200) });
    assert.match(bytesIn(dirname(path)), SECRET);

    await memory[method](inputFor(id));
    assert.equal(SECRET.test(bytesIn(dirname(path))), false);
    assert.doesNotMatch(JSON.stringify(await other.call("export")), SECRET);
  });
}

test("a database in a newer format is refused and untouched, and the turn goes on without it", async () => {
  const path = newPath();
  const writer = open(path);
  await writer.remember({ scope, text: "I live in Lisbon." });
  await writer.close();
  const db = new DatabaseSync(path);
  db.exec("UPDATE carryover_format SET version = 2");
  db.close();
  const before = bytesIn(dirname(path));

  const codes = new Set();
  const memory = createMemory({ store: sqliteStore({ path }), onError: ({ code }) => codes.add(code) });
  await assert.rejects(memory.recall({ scope, query: "Lisbon" }), { code: "unsupported_format" });
  await assert.rejects(memory.remember({ scope, text: "I like tea." }), { code: "unsupported_format" });
  const messages = [{ role: "user", content: "I moved from Lisbon to Porto." }];
  assert.deepEqual((await memory.beginTurn({ scope, messages })).messages, messages);
  await memory.close();
  assert.deepEqual([...codes], ["unsupported_format"]);
  assert.ok(bytesIn(dirname(path)) === before);
});
