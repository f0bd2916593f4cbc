// Rows reach the core as bytes: straight from SQLite, or packed by the driver from any store's `read`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { pack, readersOf } from "../../src/driver/pages.ts";
import * as source from "../../src/stores/sqlite.ts";
import { commitOf, scopeOf } from "./kit.ts";
import { temporaryFolders } from "./suite.ts";

const newFolder = temporaryFolders();
const scope = { userId: "ada" };
const ODD = ['a "quote", a \\ and a\nbreak', "我的狗叫旺财 🐕", "Müller’s café"];

async function filled(): Promise<string> {
  const path = join(newFolder(), "memory.sqlite");
  const memory = createMemory({ store: sqliteStore({ path }) });
  const { memories } = await memory.remember({ scope, memories: ["gone", ...ODD].map((text) => ({ text })) });
  await memory.forget({ scope, memoryId: memories[0].id });
  await memory.sessions.start({ scope: { ...scope, sessionId: ODD[1] } });
  await memory.close();
  return path;
}

test("both ways give the same scope, and a wrapped `read` is the one called", async (t) => {
  const store = sqliteStore({ path: await filled() });
  t.after(() => store.close());
  const read = t.mock.fn(store.read);
  const exported = (store) => createMemory({ store }).export({ scope, includeSessions: true });
  const [direct, wrapped] = [await exported(store), await exported({ ...store, read })];
  assert.deepEqual(
    direct.memories.map(({ text }) => text),
    ODD,
  );
  assert.equal(direct.sessions[0].sessionId, ODD[1]);
  assert.deepEqual([wrapped.memories, wrapped.sessions], [direct.memories, direct.sessions]);
  assert.ok(read.mock.callCount() > 0);
});

test("a value whose bytes are not text is damaged, and can still be erased", async (t) => {
  const path = await filled();
  const db = new DatabaseSync(path);
  db.exec(
    "UPDATE carryover_cells SET bytes = CAST(x'ff' || substr(bytes, 2) AS BLOB) WHERE instr(bytes, CAST('quote' AS BLOB))",
  );
  db.close();
  const memory = createMemory({ store: sqliteStore({ path }) });
  t.after(() => memory.close());
  await assert.rejects(memory.export({ scope }), { code: "unsupported_format" });
  await memory.forgetAll({ scope });
  assert.deepEqual((await memory.export({ scope })).memories, []);
});

test("a store's malformed row is refused", async () => {
  const head = { version: 1, swept: 0, dueAt: null };
  const sound = { key: "memory/a", version: 1, value: null };
  for (const row of [
    null,
    { ...sound, key: 7 },
    { ...sound, version: "1" },
    { ...sound, version: -1 },
    { ...sound, value: {} },
  ]) {
    const memory = createMemory({ store: { ...inMemoryStore(), read: () => ({ head, rows: [row] }) } });
    await assert.rejects(memory.export({ scope }), { code: "store_failed" }, JSON.stringify(row));
  }
});

test("a store that gives fewer rows than it was asked for is read to the end", async (t) => {
  const store = sqliteStore({ path: await filled() });
  t.after(() => store.close());
  const read = (scope, since) => store.read(scope, since, 2);
  const { memories } = await createMemory({ store: { ...store, read } }).export({ scope });
  assert.deepEqual(
    memories.map(({ text }) => text),
    ODD,
  );
});

test("SQLite packs a select as the driver would, also where text outgrows the first buffer", async (t) => {
  const store = source.sqliteStore({ path: join(newFolder(), "memory.sqlite") });
  t.after(() => store.close());
  const values = [...ODD, null, "", ..."記🐕é".repeat(2)].map((text, at) =>
    at > 4 ? text.repeat(250_000) : text,
  );
  await store.commit(
    commitOf(
      scopeOf(""),
      0,
      values.map((value, at) => [`${at % 2}/${at}`, value]),
    ),
  );
  const ranges = [
    { from: "1/", to: "10", since: 0 },
    { from: "0/", to: "00", since: 1 },
  ];
  const expected = pack(await store.select(scopeOf(""), ranges, 20));
  assert.equal(expected.sizes.length, 3 * (values.length - 1));
  // Short pages and long ones are joined in different ways.
  for (const limit of [20, 5000]) {
    const { head, sizes, bytes } = await readersOf(store).select(scopeOf(""), ranges, limit);
    assert.deepEqual([head, sizes], [expected.head, expected.sizes]);
    assert.equal(Buffer.compare(bytes, expected.bytes), 0);
  }
});

test("a built-in select is not used behind the back of an app's own read", () => {
  const store = source.sqliteStore({ path: ":memory:" });
  const [read, select] = [(...args) => store.read(...args), (...args) => store.select(...args)];
  const selects = (changes) => readersOf({ ...store, ...changes }).select !== undefined;
  assert.deepEqual([{}, { read }, { read, select }, { select: undefined }].map(selects), [
    true,
    false,
    true,
    false,
  ]);
});
