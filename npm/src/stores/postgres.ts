import { builtIn } from "../driver/pages.ts";
import type { KeyRange, Page, ScopeKey } from "../generated/types.ts";
import { refuseUnknown } from "../options-check.ts";
import type { Store } from "../store.ts";
import {
  afterSetUp,
  byVersion,
  checkFormat,
  FORMAT,
  lastPerKey,
  listStatement,
  MOST_KEYS_TO_SORT,
  misuse,
  scopeParts,
} from "./common.ts";

/** A `pg` pool, PGlite or Neon's `neon(url)`. Each operation is one statement, so it never holds a connection. */
export interface PostgresPool {
  query(text: string, values?: unknown[]): PromiseLike<{ rows: unknown[] } | unknown[]>;
}

const DATABASE = "The Postgres database";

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

const SELECT_FORMAT = "SELECT max(version) AS format FROM carryover_format";

/**
 * One row for the head, which has no key, and then those of `rows`. Every column is text, which an app's own type
 * parsers leave alone, and a value is sent as it is stored.
 */
const pageOf = (rows: string) => `WITH head AS (SELECT * FROM carryover_scopes WHERE ${NAMED})
  SELECT NULL AS key, NULL AS version, json_build_object('format', format,
    'version', coalesce(version, 0), 'swept', coalesce(swept, 0), 'dueAt', due_at)::text AS value
  FROM (${SELECT_FORMAT}) AS found LEFT JOIN head ON true
  UNION ALL SELECT key, version::text, value FROM (${rows}) AS page`;

type PageRow =
  { key: string; version: string; value: string | null } | { key: null; version: null; value: string };

const ROWS = "SELECT key, version, value FROM carryover_rows WHERE scope = (SELECT id FROM head)";
const READ = pageOf(`${ROWS} AND version > $5 ORDER BY version LIMIT $4`);

/**
 * The planner's statistics cannot tell which index suits one scope's range. So the query counts the range's keys,
 * up to the number of versions that it would otherwise pass, and calls it wide if there are more. Each ORDER BY names
 * the index to use. A long value lies outside its row, and is fetched only if the row is sent.
 */
function selectStatement(ranges: KeyRange[]): string {
  const values = ranges.map(
    (_, at) => `($${3 * at + 5}::text, $${3 * at + 6}::text, $${3 * at + 7}::bigint)`,
  );
  const inRange = `${ROWS} AND key >= low AND key < high ORDER BY key`;
  return pageOf(`WITH ranges AS MATERIALIZED (
      SELECT low, high, since, EXISTS (
        ${inRange} LIMIT 1 OFFSET least(greatest(head.version - since, 0), ${MOST_KEYS_TO_SORT})) AS wide
      FROM head, (VALUES ${values.join() || "('', '', 0)"}) AS given (low, high, since))
    SELECT found.* FROM ranges, LATERAL (${inRange} LIMIT ${MOST_KEYS_TO_SORT}) AS found
    WHERE NOT wide AND version > since
    UNION ALL (${ROWS} AND version > (SELECT min(since) FROM ranges WHERE wide)
      AND (SELECT bool_or(wide AND key >= low AND key < high AND version > since) FROM ranges)
      ORDER BY version LIMIT $4)
    ORDER BY version LIMIT $4`);
}

function toPage(found: PageRow[]): Page {
  const { format, ...head } = JSON.parse(found.find(({ key }) => key === null)?.value ?? "{}");
  checkFormat([{ format }], DATABASE);
  const rows = found.flatMap(({ key, version, value }) =>
    key === null ? [] : { key, version: Number(version), value },
  );
  return { head, rows: rows.sort(byVersion) };
}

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
  refuseUnknown("postgresStore", options, ["pool"]);
  outliveIdleErrors(pool);
  async function send(sql: string, params?: unknown[]): Promise<unknown[]> {
    const result = await pool.query(sql, params);
    return Array.isArray(result) ? result : result.rows;
  }
  const { run, read } = afterSetUp(async () => {
    await send(CREATE_SCHEMA);
    checkFormat(await send(SELECT_FORMAT), DATABASE);
  });
  const query = (sql: string, params: unknown[]) => run(() => send(sql, params));
  const page = (sql: string, params: unknown[]) =>
    read(async () => toPage((await send(sql, params)) as PageRow[]));

  return builtIn({
    read: (scope, since, limit) => page(READ, [...scopeParts(scope), limit, since]),
    select(scope, ranges, limit) {
      const bounds = ranges.flatMap(({ from, to, since }) => [from, to, since]);
      return page(selectStatement(ranges), [...scopeParts(scope), limit, ...bounds]);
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
  });
}

type Emitter = { listenerCount?(event: string): number; on?(event: string, listener: () => void): unknown };

/**
 * When the server closes an idle connection, a `pg` pool emits `error`, which ends the process if nobody listens.
 * There is nothing to do about it: the pool has dropped that connection, and opens another when it needs one.
 */
function outliveIdleErrors(pool: PostgresPool & Emitter): void {
  if (pool.listenerCount?.("error") === 0) pool.on?.("error", () => {});
}
