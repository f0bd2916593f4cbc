import { builtIn } from "../driver/pages.ts";
import type { Row, ScopeKey } from "../generated/types.ts";
import type { Store } from "../store.ts";
import { afterSetUp, checkFormat, listStatement, misuse, type Statement } from "./common.ts";
import {
  type Clauses,
  commitStatements,
  createSchema,
  findSchema,
  headStatement,
  readClauses,
  rowsStatement,
  selectClauses,
  selectFormat,
  toHead,
  wasApplied,
} from "./sqlite-dialect.ts";

/** The part of a SQLite-backed Durable Object's `ctx.storage` that the store uses. */
export interface DurableObjectStorageLike {
  sql: { exec(query: string, ...bindings: unknown[]): { toArray(): unknown[] } };
  transactionSync<T>(closure: () => T): T;
}

/** The part of a D1 binding that the store uses. */
export interface D1DatabaseLike<Prepared> {
  prepare(query: string): { bind(...values: unknown[]): Prepared };
  batch(statements: Prepared[]): Promise<{ results: unknown[] }[]>;
}

const ROWS = [
  `CREATE TABLE IF NOT EXISTS carryover_rows (
    scope INTEGER NOT NULL, key TEXT NOT NULL, version INTEGER NOT NULL, value TEXT,
    UNIQUE (scope, key) ON CONFLICT REPLACE)`,
  "CREATE INDEX IF NOT EXISTS carryover_rows_version ON carryover_rows (scope, version)",
];

/** A store in a Durable Object's SQLite storage. The object's own tables are left alone. */
export function durableObjectStore(storage: DurableObjectStorageLike): Store {
  if (typeof storage?.transactionSync !== "function") {
    throw misuse("durableObjectStore needs a Durable Object's storage.", "durableObjectStore(ctx.storage)");
  }
  // The object's output gate holds back its replies until these writes are durable.
  return batchStore("The Durable Object", async (statements) =>
    storage.transactionSync(() =>
      statements.map(({ sql, params }) => storage.sql.exec(sql, ...params).toArray()),
    ),
  );
}

/** A store in a D1 database. The database's other tables are left alone. */
export function d1Store<Prepared>(db: D1DatabaseLike<Prepared>): Store {
  if (typeof db?.batch !== "function") throw misuse("d1Store needs a D1 binding.", "d1Store(env.DB)");
  return batchStore("The D1 database", async (statements) => {
    const replies = await db.batch(statements.map(({ sql, params }) => db.prepare(sql).bind(...params)));
    return replies.map((reply) => reply.results);
  });
}

/** A store over anything that runs SQLite statements as one transaction. */
function batchStore(database: string, batch: (statements: Statement[]) => Promise<unknown[][]>): Store {
  const all = async (statement: Statement) => (await batch([statement])).flat();
  const { run, read } = afterSetUp(async () => {
    if ((await all(findSchema)).length === 0) await batch(createSchema(ROWS));
    else checkFormat(await all(selectFormat), database);
  });
  const page = (scope: ScopeKey, clauses: Clauses) =>
    read(async () => {
      const [heads = [], rows] = await batch([headStatement(scope), rowsStatement(clauses)]);
      checkFormat(heads, database);
      return { head: toHead(heads), rows: rows as Row[] };
    });
  return builtIn({
    read: (scope, since, limit) => page(scope, readClauses(scope, since, limit)),
    select: (scope, ranges, limit) => page(scope, selectClauses("carryover_rows", scope, ranges, limit)),
    commit: (commit) => run(() => batch(commitStatements(commit))).then(wasApplied),
    list: (filter) => run(() => all(listStatement(filter, "?"))) as Promise<ScopeKey[]>,
  });
}
