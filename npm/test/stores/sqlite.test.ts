import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { sqliteStore } from "../../src/stores/sqlite.ts";
import { toolCommand } from "../support/tools.ts";
import { conformance } from "./conformance.ts";
import { type Changes, commitOf, readAll, same, scopeOf, seeded } from "./kit.ts";
import { bytesIn, temporaryFolders, testConformance } from "./suite.ts";

const newFolder = temporaryFolders();
const newPath = () => join(newFolder(), "memory.sqlite");
const scope = scopeOf("");
const first = commitOf(scope, 0, [["key", "the old text"]]);
const erasure = commitOf(scope, 1, [["key", null]], { erase: true });

/** A store with one row, and a second connection of the kind that another program would have. */
function shared() {
  const path = newPath();
  const store = sqliteStore({ path });
  assert.equal(store.commit(first), true);
  return { path, store, outsider: new DatabaseSync(path), onDisk: () => bytesIn(dirname(path)) };
}

async function assertRefusedAndUntouched(path: string, error: object) {
  const before = readFileSync(path);
  const store = sqliteStore({ path });
  await assert.rejects(async () => store.read(scope, 0, 1), error);
  await assert.rejects(async () => store.commit(first), error);
  assert.deepEqual(readFileSync(path), before);
  assert.deepEqual(readdirSync(dirname(path)), ["memory.sqlite"]);
}

const path = newPath();
testConformance("SQLite", (name) => conformance[name](sqliteStore({ path }), sqliteStore({ path })));

for (const [runtime, ...flags] of [
  ["deno", "run", "--no-config", "--no-prompt", "--allow-read", "--allow-write"],
  ["bun", "--no-install"],
]) {
  test(`SQLite: the default store conforms in ${runtime}`, () => {
    const script = join(import.meta.dirname, "sqlite-runtime.ts");
    const passed = execFileSync(toolCommand(runtime), [...flags, script], {
      cwd: newFolder(),
      encoding: "utf8",
    });
    assert.deepEqual(passed.trim().split("\n"), Object.keys(conformance));
  });
}

test("SQLite: the file is made on first use, for this user alone", () => {
  const root = newFolder();
  const folder = join(root, "a ?#% b");
  const store = sqliteStore({ path: join(folder, "memory.sqlite") });
  assert.deepEqual(readdirSync(root), []);
  assert.equal(store.commit(first), true);
  assert.equal(statSync(folder).mode & 0o777, 0o700);
  const modes = readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777);
  assert.deepEqual(modes, [0o600, 0o600, 0o600]);
});

test("SQLite: stores that are never closed hold few descriptors, and each still works", async () => {
  const descriptors = () => readdirSync("/dev/fd").length;
  const [before, paths] = [descriptors(), [newPath(), newPath()]];
  const stores = Array.from({ length: 300 }, (_, request) => sqliteStore({ path: paths[request % 2] }));
  for (const store of stores) await readAll(store, scope);
  assert.ok(descriptors() - before < 100, `${descriptors() - before} more descriptors are open`);
  assert.equal(stores[0].commit(first), true);
  same(await readAll(stores[2], scope), first.rows);
});

test("SQLite: a missing path is refused, and :memory: makes no file", () => {
  for (const options of [undefined, "memory.sqlite", {}, { path: "" }]) {
    assert.throws(() => sqliteStore(options as never), { code: "invalid_input" });
  }
  assert.equal(sqliteStore({ path: ":memory:" }).commit(first), true);
  assert.equal(sqliteStore({ path: ":memory:" }).commit(first), true);
});

test("SQLite: while another program writes, reads work and commits return false", () => {
  const { store, outsider } = shared();
  outsider.exec("BEGIN IMMEDIATE");
  assert.equal(store.commit(erasure), false);
  same(store.read(scope, 0, 10), { head: first.head, rows: first.rows });
  outsider.exec("ROLLBACK");
  assert.equal(store.commit(erasure), true);
});

test("SQLite: a read waits for an exclusive lock without blocking the event loop", async () => {
  const { store, outsider } = shared();
  store.close?.();
  outsider.exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE");
  setTimeout(() => outsider.close(), 50);
  same(await readAll(store, scope), first.rows);
});

test("SQLite: a commit that fails midway leaves nothing", async () => {
  const { store } = shared();
  const commit = commitOf(scope, 1, [
    ["key", "new"],
    ["other", "new"],
  ]);
  commit.rows[1].version = commit.rows[0].version;
  assert.throws(() => store.commit(commit), { code: "store_failed" });
  same(await readAll(store, scope), first.rows);
  assert.equal(store.commit(erasure), true);
});

test("SQLite: an erasure is acknowledged only once an older reader has let go of the text", async () => {
  const { store, outsider, onDisk } = shared();
  outsider.exec("BEGIN; SELECT * FROM carryover_rows");
  setTimeout(() => outsider.exec("COMMIT"), 50);
  assert.equal(await store.commit(erasure), true);
  assert.doesNotMatch(onDisk(), /the old text/);
});

test("SQLite: an erasure that cannot finish says so, and the next use finishes it", async () => {
  const { path, store, outsider, onDisk } = shared();
  outsider.exec("BEGIN; SELECT * FROM carryover_rows");
  await assert.rejects(async () => store.commit(erasure), { code: "store_failed", message: /stays on disk/ });
  outsider.exec("COMMIT");
  assert.match(onDisk(), /the old text/);
  same(await readAll(sqliteStore({ path }), scope), erasure.rows);
  assert.doesNotMatch(onDisk(), /the old text/);
});

test("SQLite: after much churn the files hold the live values, no others, and little slack", () => {
  const path = newPath();
  const store = sqliteStore({ path });
  const random = seeded(7);
  const live = new Map<string, string | null>();
  for (let round = 0, version = 0; round < 150; round++, version += 300) {
    const changes: Changes = Array.from({ length: 300 }, (_, index) => [
      `key/${random(3000)}`,
      random(4) ? `<value ${version + index}>`.repeat(1 + random(random(50) ? 40 : 900)) : null,
    ]);
    const options = { swept: version, sweep: round % 10 === 0, erase: round === 149 };
    assert.equal(store.commit(commitOf(scope, version, changes, options)), true);
    for (const [key, value] of changes) live.set(key, value);
  }
  const [disk, kept] = [bytesIn(dirname(path)), [...live.values()].join("")];
  assert.deepEqual(new Set(disk.match(/<value \d+>/g)), new Set(kept.match(/<value \d+>/g)));
  assert.ok(disk.length < 3 * kept.length, `${disk.length} bytes hold ${kept.length}`);
});

test("SQLite: a newer format is refused and untouched", async () => {
  const { path, store, outsider } = shared();
  outsider.exec("UPDATE carryover_format SET version = 2");
  outsider.close();
  store.close?.();
  await assertRefusedAndUntouched(path, { code: "unsupported_format", message: /format 2/ });
});

test("SQLite: another program's database is refused and untouched", async () => {
  const path = newPath();
  const theirs = new DatabaseSync(path);
  theirs.exec("CREATE TABLE invoices (id)");
  theirs.close();
  await assertRefusedAndUntouched(path, { code: "store_failed", message: /another program's/ });
});

test("SQLite: a truncated file and a text file are refused and untouched", async () => {
  const { path, store, outsider } = shared();
  outsider.close();
  store.close?.();
  writeFileSync(path, readFileSync(path).subarray(0, 5000));
  await assertRefusedAndUntouched(path, { code: "store_failed", message: /memory\.sqlite.*malformed/ });
  writeFileSync(path, '{ "memories": [] }');
  await assertRefusedAndUntouched(path, { code: "store_failed", message: /not a database/ });
});
