import type { ScopeKey } from "../generated/types.ts";
import type { Store } from "../store.ts";
import {
  afterSetUp,
  checkFormat,
  emptyHead,
  FORMAT,
  lastPerKey,
  listStatement,
  misuse,
  scopeParts,
} from "./common.ts";

/** The part of a `pg` pool that the store uses. Each operation is one statement, so it never holds a connection. */
export interface PostgresPool {
  query(text: string, values?: unknown[]): PromiseLike<{ rows: unknown[] }>;
}

/** An arbitrary number that every instance agrees on. */
const SCHEMA_LOCK = 0x6361_7272_796f;

// CREATE needs its privilege even with IF NOT EXISTS, hence the test in front. Instances that start together queue
// on the lock, and all but the first then find that the table exists.
const CREATE_SCHEMA = `DO $$ BEGIN
  IF to_regclass('carryover_format') IS NOT NULL THEN RETURN; END IF;
  PERFORM pg_advisory_xact_lock(${SCHEMA_LOCK});
  BEGIN
    CREATE TABLE carryover_format (version integer PRIMARY KEY);
  EXCEPTION WHEN duplicate_table THEN RETURN;
  END;
  INSERT INTO carryover_format VALUES (${FORMAT});
  CREATE TABLE carryover_scopes (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant text COLLATE "C" NOT NULL, user_id text COLLATE "C" NOT NULL, workspace text COLLATE "C" NOT NULL,
    version bigint NOT NULL, swept bigint NOT NULL, due_at bigint, UNIQUE (tenant, user_id, workspace));
  CREATE INDEX carryover_scopes_due ON carryover_scopes (due_at) WHERE due_at IS NOT NULL;
  CREATE TABLE carryover_rows (
    scope bigint NOT NULL, key text COLLATE "C" NOT NULL, version bigint NOT NULL, value text,
    PRIMARY KEY (scope, key));
  CREATE INDEX carryover_rows_version ON carryover_rows (scope, version);
END $$`;

const NAMED = "tenant = $1 AND user_id = $2 AND workspace = $3";

// The page comes back as JSON text, which no type parser that the app has installed will touch.
const READ = `SELECT json_build_object(
    'head', json_build_object('version', version, 'swept', swept, 'dueAt', due_at),
    'rows', (SELECT coalesce(json_agg(changed ORDER BY version), '[]') FROM (
      SELECT key, version, value FROM carryover_rows
      WHERE scope = head.id AND version > $4 ORDER BY version LIMIT $5) AS changed)
  )::text AS page FROM carryover_scopes AS head WHERE ${NAMED}`;

/** `moveHead` gives no row if the version is not the expected one, and then the rest has nothing to act on. */
const commitAfter = (moveHead: string) => `WITH head AS (${moveHead} RETURNING id),
  incoming AS (SELECT * FROM json_to_recordset($9::text::json) AS item (key text, version bigint, value text)),
  written AS (
    INSERT INTO carryover_rows (scope, key, version, value) SELECT id, key, version, value FROM head, incoming
    ON CONFLICT (scope, key) DO UPDATE SET version = excluded.version, value = excluded.value),
  swept AS (
    DELETE FROM carryover_rows WHERE $8 AND scope = (SELECT id FROM head) AND key IN (
      SELECT key FROM carryover_rows WHERE scope = (SELECT id FROM head) AND version <= $6 AND value IS NULL
      EXCEPT SELECT key FROM incoming))
  SELECT 1 FROM head`;

const FIRST_COMMIT =
  commitAfter(`INSERT INTO carryover_scopes (tenant, user_id, workspace, version, swept, due_at)
  SELECT $1, $2, $3, $5::bigint, $6::bigint, $7::bigint WHERE $4 = 0 ON CONFLICT DO NOTHING`);
const NEXT_COMMIT = commitAfter(
  `UPDATE carryover_scopes SET version = $5, swept = $6, due_at = $7 WHERE ${NAMED} AND version = $4`,
);

/** A serialization failure, a deadlock and a lock timeout: the statement lost to another writer and was undone. */
const LOST_RACE: unknown[] = ["40001", "40P01", "55P03"];

/** A store in Postgres, over the app's own pool, which it never closes. The tables are created on first use. */
export function postgresStore(options: { pool: PostgresPool }): Store {
  const pool = options?.pool;
  if (typeof pool?.query !== "function") {
    throw misuse("postgresStore needs a pool with a query method.", "postgresStore({ pool: new pg.Pool() })");
  }
  const run = afterSetUp(async () => {
    await pool.query(CREATE_SCHEMA);
    const { rows } = await pool.query("SELECT max(version) AS version FROM carryover_format");
    checkFormat(rows, "The Postgres database");
  });
  const query = async (sql: string, params: unknown[]) => (await run(() => pool.query(sql, params))).rows;

  return {
    async read(scope, since, limit) {
      const [found] = (await query(READ, [...scopeParts(scope), since, limit])) as { page: string }[];
      return found ? JSON.parse(found.page) : { head: emptyHead(), rows: [] };
    },
    async commit({ scope, expected, head, rows, sweep }) {
      const json = JSON.stringify(lastPerKey(rows));
      const params = [...scopeParts(scope), expected, head.version, head.swept, head.dueAt, sweep, json];
      try {
        return (await query(expected === 0 ? FIRST_COMMIT : NEXT_COMMIT, params)).length === 1;
      } catch (error) {
        if (LOST_RACE.includes((error as { code?: string }).code)) return false;
        throw error;
      }
    },
    list(filter) {
      const { sql, params } = listStatement(filter, "$");
      return query(sql, params) as Promise<ScopeKey[]>;
    },
  };
}
