// The SQL that a SQLite file, a Durable Object and D1 share. It keeps to D1's limits, the tightest of the three.
import type { Commit, Head, Page, Row, ScopeKey } from "../generated/types.ts";
import { emptyHead, FORMAT, lastPerKey, type Statement, scopeParts } from "./common.ts";

/** A statement may have 100 parameters, and four of them name the scope and its version. */
const CHUNKS_PER_STATEMENT = 96;
/** A parameter may have 2 MB, and a UTF-16 code unit takes up to three bytes. */
const CHUNK_LENGTH = 600_000;

export const plain = (sql: string): Statement => ({ sql, params: [] });

/** Finds a row if the tables exist. */
export const findSchema = plain("SELECT 1 FROM sqlite_master WHERE name = 'carryover_format'");

export const selectFormat = plain("SELECT max(version) AS version FROM carryover_format");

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
const SELECT_HEAD = `SELECT version, swept, due_at AS dueAt FROM carryover_scopes WHERE ${NAMED}`;
const SELECT_ROWS = `SELECT key, version, value FROM carryover_rows
  WHERE scope = (SELECT id FROM carryover_scopes WHERE ${NAMED}) AND version > ?4 ORDER BY version LIMIT ?5`;

/** Run as one transaction, and give the results to `toPage`. */
export function readStatements(scope: ScopeKey, since: number, limit: number): [Statement, Statement] {
  const params = scopeParts(scope);
  return [
    { sql: SELECT_HEAD, params },
    { sql: SELECT_ROWS, params: [...params, since, limit] },
  ];
}

export function toPage([heads, rows = []]: unknown[][]): Page {
  return { head: (heads?.[0] as Head | undefined) ?? emptyHead(), rows: rows as Row[] };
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
  const { chunks, oversized } = pack(lastPerKey(rows));
  for (let at = 0; at < chunks.length; at += CHUNKS_PER_STATEMENT) {
    const group = chunks.slice(at, at + CHUNKS_PER_STATEMENT);
    const values = group.map((_, index) => `(?${index + 5})`).join();
    const from = `CROSS JOIN (VALUES ${values}) AS chunk CROSS JOIN json_each(chunk.column1) AS item`;
    upsert("item.value ->> 0, item.value ->> 1, item.value ->> 2", from, group);
  }
  for (const { key, version, value } of oversized) upsert("?5, ?6, ?7", "", [key, version, value]);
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

/** Packs rows into JSON arrays that each fit in one parameter, and sets aside those that would not. */
function pack(rows: Row[]): { chunks: string[]; oversized: Row[] } {
  const chunks: string[][] = [];
  const oversized: Row[] = [];
  let room = 0;
  for (const row of rows) {
    const json = JSON.stringify([row.key, row.version, row.value]);
    if (json.length > CHUNK_LENGTH) {
      oversized.push(row);
      continue;
    }
    if (json.length > room) {
      chunks.push([]);
      room = CHUNK_LENGTH;
    }
    chunks.at(-1)?.push(json);
    room -= json.length + 1;
  }
  return { chunks: chunks.map((chunk) => `[${chunk.join()}]`), oversized };
}
