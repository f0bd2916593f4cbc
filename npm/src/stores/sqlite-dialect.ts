// The SQL that a SQLite file, a Durable Object and D1 share. It keeps to D1's limits, the tightest of the three.
import type { Commit, Head, KeyRange, Row, ScopeKey } from "../generated/types.ts";
import { emptyHead, FORMAT, lastPerKey, MOST_KEYS_TO_SORT, type Statement, scopeParts } from "./common.ts";

/** A statement may have 100 parameters, and four of them name the scope and its version. */
const CHUNKS_PER_STATEMENT = 96;
/** A parameter may have 2 MB, and a UTF-16 code unit takes up to three bytes. */
const CHUNK_LENGTH = 600_000;
/** A longer value gets a parameter of its own, which is faster than JSON. JSON makes it at most six times as long. */
const LONGEST_IN_JSON = 50_000;
/** Such a row takes three parameters. */
const LONG_ROWS_PER_STATEMENT = CHUNKS_PER_STATEMENT / 3;

export const plain = (sql: string): Statement => ({ sql, params: [] });

/** Finds a row if the tables exist. */
export const findSchema = plain("SELECT 1 FROM sqlite_master WHERE name = 'carryover_format'");

export const selectFormat = plain("SELECT max(version) AS format FROM carryover_format");

const SHARED_TABLES = [
  `CREATE TABLE IF NOT EXISTS carryover_format AS SELECT ${FORMAT} AS version`,
  `CREATE TABLE IF NOT EXISTS carryover_scopes (
    id INTEGER PRIMARY KEY, tenant TEXT NOT NULL, user_id TEXT NOT NULL, workspace TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0, swept INTEGER NOT NULL DEFAULT 0, due_at INTEGER,
    UNIQUE (tenant, user_id, workspace))`,
  "CREATE INDEX IF NOT EXISTS carryover_scopes_due ON carryover_scopes (due_at) WHERE due_at IS NOT NULL",
];

/**
 * Run as one transaction. It does nothing if another instance got there first.
 * `rows` must create a `carryover_rows` in which an insert replaces the row with the same scope and key.
 */
export function createSchema(rows: string[]): Statement[] {
  return [...SHARED_TABLES, ...rows].map(plain);
}

const NAMED = "tenant = ?1 AND user_id = ?2 AND workspace = ?3";
const UNCHANGED = `${NAMED} AND version = ?4`;
const SCOPE_ID = `(SELECT id FROM carryover_scopes WHERE ${NAMED})`;

/** Gives one row, also for an unknown scope, with the head and the database's `format`. */
export function headStatement(scope: ScopeKey): Statement {
  const sql = `SELECT (${selectFormat.sql}) AS format, version, swept, due_at AS dueAt
    FROM (SELECT 1) LEFT JOIN carryover_scopes ON ${NAMED}`;
  return { sql, params: scopeParts(scope) };
}

export function toHead([row]: unknown[]): Head {
  const { version, swept, dueAt } = row as Head | Record<keyof Head, null>;
  return version === null ? emptyHead() : { version, swept, dueAt };
}

/** The end of a query, from its WHERE, that gives a page's rows in order. */
export type Clauses = Statement;

export function rowsStatement({ sql, params }: Clauses): Statement {
  return { sql: `SELECT key, version, value FROM carryover_rows ${sql}`, params };
}

export function readClauses(scope: ScopeKey, since: number, limit: number): Clauses {
  const sql = `WHERE scope = ${SCOPE_ID} AND version > ?4 ORDER BY version LIMIT ?5`;
  return { sql, params: [...scopeParts(scope), since, limit] };
}

/**
 * Picks the versions in `table`, which has each row's scope, key and version, so that no other value is read.
 * SQLite cannot know which index suits a range. So the query counts the range's keys, up to the number of versions
 * that it would otherwise pass, and calls it wide if there are more. A `+` keeps SQLite off that column's index.
 */
export function selectClauses(table: string, scope: ScopeKey, ranges: KeyRange[], limit: number): Clauses {
  const params: Statement["params"] = [...scopeParts(scope), limit];
  const inScope = "scope = (SELECT id FROM head)";
  const values = ranges.map((range) => {
    const [low, high, since] = [range.from, range.to, range.since].map((value) => `?${params.push(value)}`);
    return `(${low}, ${high}, ${since}, (SELECT 1 FROM ${table} WHERE ${inScope} AND key >= ${low} AND key < ${high}
      LIMIT 1 OFFSET min(coalesce((SELECT version FROM head), 0) - ${since}, ${MOST_KEYS_TO_SORT})))`;
  });
  const sql = `WHERE scope = ${SCOPE_ID} AND version IN (
    WITH head AS MATERIALIZED (SELECT id, version FROM carryover_scopes WHERE ${NAMED}),
      ranges (low, high, since, wide) AS MATERIALIZED (VALUES ${values.join() || "('', '', 0, NULL)"})
    SELECT version FROM ranges CROSS JOIN ${table}
    WHERE wide IS NULL AND ${inScope} AND key >= low AND key < high AND +version > since
    UNION ALL SELECT version FROM (
      SELECT version FROM ${table} WHERE ${inScope} AND version > (SELECT min(since) FROM ranges WHERE wide)
        AND EXISTS (SELECT 1 FROM ranges WHERE wide AND +key >= low AND +key < high AND +version > since)
      ORDER BY version LIMIT ?4)
    ORDER BY version LIMIT ?4) ORDER BY version`;
  return { sql, params };
}

/**
 * Run as one transaction, and give the results to `wasApplied`. D1 cannot branch inside a transaction,
 * so each statement tests the expected version for itself and the last one moves it.
 */
export function commitStatements({ scope, expected, head, rows, sweep }: Commit): Statement[] {
  const statements: Statement[] = [];
  const guarded = (sql: string, ...params: Statement["params"]) =>
    statements.push({ sql, params: [...scopeParts(scope), expected, ...params] });
  const upsert = (columns: string, from: string, params: Statement["params"]) =>
    guarded(
      `INSERT INTO carryover_rows (scope, key, version, value) SELECT owner.id, ${columns}
      FROM (SELECT id FROM carryover_scopes WHERE ${UNCHANGED}) AS owner ${from}`,
      ...params,
    );

  if (expected === 0) {
    guarded(
      "INSERT OR IGNORE INTO carryover_scopes (tenant, user_id, workspace, version) VALUES (?1, ?2, ?3, ?4)",
    );
  }
  if (sweep) {
    guarded(
      `DELETE FROM carryover_rows
      WHERE scope = (SELECT id FROM carryover_scopes WHERE ${UNCHANGED}) AND version <= ?5 AND value IS NULL`,
      head.swept,
    );
  }
  const latest = lastPerKey(rows);
  for (const group of groupsOf(CHUNKS_PER_STATEMENT, jsonChunks(latest.filter((row) => !isLong(row))))) {
    const values = group.map((_, index) => `(?${index + 5})`).join();
    const from = `CROSS JOIN (VALUES ${values}) AS chunk CROSS JOIN json_each(chunk.column1) AS item`;
    upsert("item.value ->> 0, item.value ->> 1, item.value ->> 2", from, group);
  }
  for (const group of groupsOf(LONG_ROWS_PER_STATEMENT, latest.filter(isLong))) {
    const values = group
      .map((_, index) => `(?${3 * index + 5}, ?${3 * index + 6}, ?${3 * index + 7})`)
      .join();
    upsert("column1, column2, column3", `CROSS JOIN (VALUES ${values})`, group.flatMap(fieldsOf));
  }
  guarded(
    `UPDATE carryover_scopes SET version = ?5, swept = ?6, due_at = ?7 WHERE ${UNCHANGED} RETURNING id`,
    head.version,
    head.swept,
    head.dueAt,
  );
  return statements;
}

export function wasApplied(results: unknown[][]): boolean {
  return results.at(-1)?.length === 1;
}

const fieldsOf = ({ key, version, value }: Row) => [key, version, value];
const isLong = ({ value }: Row) => value !== null && value.length > LONGEST_IN_JSON;

function groupsOf<T>(size: number, items: T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}

/** Packs rows into JSON arrays that each fit in one parameter. */
function jsonChunks(rows: Row[]): string[] {
  const chunks: string[][] = [];
  let room = 0;
  for (const row of rows) {
    const json = JSON.stringify(fieldsOf(row));
    if (json.length > room) {
      chunks.push([]);
      room = CHUNK_LENGTH;
    }
    chunks.at(-1)?.push(json);
    room -= json.length + 1;
  }
  return chunks.map((chunk) => `[${chunk.join()}]`);
}
