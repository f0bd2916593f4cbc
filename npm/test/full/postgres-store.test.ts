import assert from "node:assert/strict";
import { after, test } from "node:test";
import pg from "pg";
import { postgresStore } from "../../src/stores/postgres.ts";
import { conformance } from "../stores/conformance.ts";
import { commitOf, readAll, scopeOf } from "../stores/kit.ts";
import { testConformance } from "../stores/suite.ts";
import { startPostgres } from "../support/postgres.ts";

const server = await startPostgres();
const pools: pg.Pool[] = [];
after(async () => {
  await Promise.all(pools.map((pool) => pool.end()));
  await server.stop();
});

function connect(connectionString: string, options?: string) {
  const pool = new pg.Pool({ connectionString, options, max: 8 });
  pools.push(pool);
  return pool;
}

const SERIALIZABLE = "-c default_transaction_isolation=serializable";
const commitFor = (user: string) => commitOf(scopeOf("", user), 0, [["key", "text"]]);

const pool = connect(await server.createDatabase());
testConformance("Postgres", (name) => conformance[name](postgresStore({ pool }), postgresStore({ pool })));

test("Postgres: under serializable isolation, losing a race is still no error", async () => {
  const pool = connect(await server.createDatabase(), SERIALIZABLE);
  const race = conformance["of overlapping commits on one version, exactly one wins"];
  await race(postgresStore({ pool }), postgresStore({ pool }));
});

test("Postgres: instances that start together create the tables once", async () => {
  const pool = connect(await server.createDatabase());
  for (let round = 0; round < 10; round++) {
    const starts = Array.from({ length: 8 }, (_, user) =>
      postgresStore({ pool }).commit(commitFor(`${user}`)),
    );
    assert.deepEqual(await Promise.all(starts), Array(8).fill(true));
    assert.deepEqual((await pool.query("SELECT * FROM carryover_format")).rows, [{ version: 1 }]);
    await pool.query("DROP TABLE carryover_format, carryover_scopes, carryover_rows");
  }
});

test("Postgres: a role without CREATE works once the tables exist", async () => {
  const url = await server.createDatabase();
  const owner = connect(url);
  await owner.query("CREATE ROLE app; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
  const store = postgresStore({ pool: connect(url, "-c role=app") });
  const commit = commitFor("ada");
  await assert.rejects(async () => store.commit(commit), /permission denied/);

  await readAll(postgresStore({ pool: owner }), commit.scope);
  await owner.query(`GRANT SELECT ON carryover_format TO app;
    GRANT SELECT, INSERT, UPDATE, DELETE ON carryover_scopes, carryover_rows TO app`);
  assert.equal(await store.commit(commit), true);
  assert.deepEqual(await readAll(store, commit.scope), commit.rows);
});

test("Postgres: a pool with no error listener of its own outlives a restart of the server", async () => {
  const pool = connect(await server.createDatabase());
  const [store, commit] = [postgresStore({ pool }), commitFor("ada")];
  assert.equal(await store.commit(commit), true);
  for (let request = 0; request < 20; request++) postgresStore({ pool });
  assert.deepEqual([pool.idleCount, pool.listenerCount("error")], [1, 1]);
  await server.restart();
  assert.deepEqual(await readAll(store, commit.scope), commit.rows);
});
