import type { DatabaseSync, StatementSync } from "node:sqlite";
import { MemoryError } from "../error.ts";
import { checkFormat, type Statement } from "./common.ts";
import { erasableRows } from "./sqlite-cells.ts";
import { createSchema, findSchema, plain, selectFormat } from "./sqlite-dialect.ts";

/** The longest that SQLite itself may wait for a lock, which blocks the event loop. */
const BUSY_TIMEOUT_MS = 5;

const SQLITE_BUSY = 5;
const SQLITE_PROTOCOL = 15;

/** A built-in module, if the runtime has it. An `import` would stop bundlers that target the edge. */
export const builtin: NodeJS.Process["getBuiltinModule"] = (id: string) =>
  // biome-ignore lint/suspicious/noExplicitAny: one body stands for both overloads
  globalThis.process?.getBuiltinModule?.(id) as any;

/** Whether the error only says that another connection holds a lock. */
export function isBusy(error: unknown): boolean {
  const code = ((error as { errcode?: number }).errcode ?? 0) & 0xff;
  return code === SQLITE_BUSY || code === SQLITE_PROTOCOL;
}

/** An open connection to a Carryover database, which it creates if there is none. */
export class SqliteFile {
  readonly #db: DatabaseSync;
  readonly #prepared = new Map<string, StatementSync>();

  constructor(path: string) {
    // SQLite would let everyone read a new file. It gives its log the permissions of the database.
    createPrivately(path, "");
    this.#db = new (builtin("node:sqlite").DatabaseSync)(path);
    try {
      this.#db.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
      const isNew = this.#inspect(path);
      this.#db.exec(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
        PRAGMA temp_store = MEMORY; PRAGMA journal_mode = WAL`);
      if (isNew) this.write(createSchema(erasableRows));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  all({ sql, params }: Statement): unknown[] {
    // By name, since Node before 22.20, and 24 before 24.7, cannot bind `?1` by position.
    return this.#prepare(sql).all(Object.fromEntries(params.map((value, index) => [`?${index + 1}`, value])));
  }

  /** Runs the statements as one transaction, which takes the write lock first. */
  write(statements: Statement[]): unknown[][] {
    return this.transaction("IMMEDIATE", () => statements.map((statement) => this.all(statement)));
  }

  transaction<T>(mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
    this.#db.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.#db.exec("COMMIT");
      return result;
    } catch (error) {
      try {
        this.#db.exec("ROLLBACK");
      } catch {
        // After some errors, a full disk among them, SQLite has already rolled back.
      }
      throw error;
    }
  }

  /** Moves the write-ahead log into the database and empties it. False if another connection is in the way. */
  truncateLog(): boolean {
    const [result] = this.all(plain("PRAGMA wal_checkpoint(TRUNCATE)"));
    return (result as { busy: number }).busy === 0;
  }

  close(): void {
    this.#db.close();
  }

  #prepare(sql: string): StatementSync {
    const statement = this.#prepared.get(sql) ?? this.#db.prepare(sql);
    this.#prepared.set(sql, statement);
    return statement;
  }

  /** Whether the database is empty. Throws, having only read, unless it is empty or ours. */
  #inspect(path: string): boolean {
    if (this.all(plain("SELECT 1 FROM sqlite_master LIMIT 1")).length === 0) return true;
    if (this.all(findSchema).length === 0) {
      throw new MemoryError({
        code: "store_failed",
        message: `${path} is another program's SQLite database.`,
        hint: "Give Carryover a file of its own. Nothing was changed.",
      });
    }
    checkFormat(this.all(selectFormat), path);
    return false;
  }
}

/**
 * Creates a file, and its folder, that only this user can read. It never opens an existing file, because
 * closing that would drop the locks that SQLite holds on it in this process.
 */
export function createPrivately(path: string, content: string): void {
  const fs = builtin("node:fs");
  fs.mkdirSync(builtin("node:path").dirname(path), { recursive: true, mode: 0o700 });
  try {
    fs.writeFileSync(path, content, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as { code?: string }).code !== "EEXIST") throw error;
  }
}
