import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { checkFourProcesses, scope, startInstance } from "./instances.ts";
import { checkKills } from "./kills.ts";
import { bytesIn, temporaryFolders } from "./suite.ts";

const newFolder = temporaryFolders();
const newPath = () => join(newFolder(), "memory.sqlite");
const open = (path: string) => createMemory({ store: sqliteStore({ path }) });

test("four processes share one scope in one SQLite file", () => checkFourProcesses(newPath()));

// The full suite does this 200 times.
test("20 SIGKILLs lose nothing that was acknowledged", () => checkKills(20, newPath));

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
