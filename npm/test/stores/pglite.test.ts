import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { postgresStore } from "../../src/stores/postgres.ts";
import { conformance } from "./conformance.ts";
import { commitOf, readAll, scopeOf } from "./kit.ts";
import { testConformance } from "./suite.ts";

const pool = new PGlite();
after(() => pool.close());
const scope = scopeOf("");
const commit = commitOf(scope, 0, [["key", "text"]]);

testConformance("PGlite", (name) => conformance[name](postgresStore({ pool }), postgresStore({ pool })));

test("PGlite: a query may give bare rows, as Neon's does, and a new store's first read is one query", async (t) => {
  const query = t.mock.fn(async (text, values) => (await pool.query(text, values)).rows);
  const commit = commitOf(scopeOf("neon"), 0, [["key", "text"]]);
  assert.equal(await postgresStore({ pool: { query } }).commit(commit), true);
  query.mock.resetCalls();
  assert.deepEqual(await readAll(postgresStore({ pool: { query } }), commit.scope), commit.rows);
  assert.equal(query.mock.callCount(), 1);
});

test("PGlite: a start that fails partway leaves nothing, and the same store then recovers", async () => {
  await pool.exec("CREATE SCHEMA recovery; SET search_path = recovery; CREATE TABLE carryover_rows ()");
  const store = postgresStore({ pool });
  await assert.rejects(async () => store.commit(commit), /carryover_rows.*already exists/);
  await pool.exec("DROP TABLE carryover_rows");
  assert.equal(await store.commit(commit), true);
});

test("PGlite: a newer format is refused and untouched", async () => {
  await pool.exec("CREATE SCHEMA newer; SET search_path = newer");
  await readAll(postgresStore({ pool }), scope);
  await pool.exec("UPDATE carryover_format SET version = 2");
  await assert.rejects(async () => postgresStore({ pool }).commit(commit), { code: "unsupported_format" });
  await assert.rejects(readAll(postgresStore({ pool }), scope), { code: "unsupported_format" });
  assert.deepEqual((await pool.query("SELECT * FROM carryover_scopes")).rows, []);
});

test("postgresStore refuses anything but a pool", () => {
  for (const options of [undefined, pool, { pool: "postgres://" }]) {
    assert.throws(() => postgresStore(options as never), { code: "invalid_input" });
  }
});
