import { builtIn, PackedPage } from "../driver/pages.ts";
import { MemoryError } from "../error.ts";
import type { Head, KeyRange, Page, Row, ScopeFilter, ScopeKey } from "../generated/types.ts";
import { refuseUnknown } from "../options-check.ts";
import type { Awaitable, Store } from "../store.ts";
import { listStatement, lowestSince, misuse } from "./common.ts";
import { ephemeralHost } from "./ephemeral.ts";
import { inMemoryStore } from "./memory.ts";
import { cellsStatement, KEYS_TABLE, packedStatement } from "./sqlite-cells.ts";
import {
  type Clauses,
  commitStatements,
  headStatement,
  readClauses,
  rowsStatement,
  selectClauses,
  toHead,
  wasApplied,
} from "./sqlite-dialect.ts";
import { builtin, createPrivately, isBusy, SqliteFile } from "./sqlite-file.ts";

/** How long to keep trying what cannot be handed back to the caller: opening, reading, finishing an erasure. */
const PATIENCE_MS = 5000;
const RETRY_MS = 10;
/** How often ordinary calls try to finish an erasure. Each try can wait for a lock, so they do not all try. */
const TRUNCATE_RETRY_MS = 1000;
/** An app may make a store for each request and never close it. Each connection holds up to three descriptors. */
const MOST_CONNECTIONS = 32;
/** The core asks for a page of no more rows than this when it expects them to be long. */
const FEW_ROWS = 128;

/** Each store's connection, under the function that opens it again. The least recently used is first. */
const connections = new Map<() => SqliteFile, SqliteFile>();

/** A store in one SQLite file, which several processes may share. The file is created on first use. */
export function sqliteStore(options: { path: string }): Store {
  const path = options?.path;
  if (typeof path !== "string" || path === "") {
    throw misuse("sqliteStore needs the path of a file.", 'sqliteStore({ path: "memory.sqlite" })');
  }
  refuseUnknown("sqliteStore", options, ["path"]);
  if (path === ":memory:") return inMemoryStore();
  const absolute = resolve(path);
  return fileStore(absolute, () => new SqliteFile(absolute));
}

/** The store at `.carryover/memory.sqlite`. Throws `no_store` where that file would not last. */
export function defaultSqliteStore(): Store {
  const host = ephemeralHost();
  if (host) throw noStore(`A local file does not last on ${host}, so there is no default store.`);
  const path = resolve(".carryover/memory.sqlite");
  const gitignore = resolve(".carryover/.gitignore");
  return fileStore(path, () => {
    createPrivately(gitignore, "*\n");
    return new SqliteFile(path);
  });
}

function resolve(path: string): string {
  if (!builtin("node:sqlite")) throw noStore("This runtime has no node:sqlite (Node has it from 22.13).");
  return builtin("node:path").resolve(path);
}

function noStore(message: string): MemoryError {
  return new MemoryError({
    code: "no_store",
    message,
    hint:
      "Give createMemory a `backend`, or a `store`: postgresStore, durableObjectStore, d1Store, " +
      "sqliteStore on a lasting disk, or inMemoryStore if nothing needs to be kept.",
  });
}

/** No transaction outlasts a call, so any other connection can be closed to make room. */
function connect(open: () => SqliteFile): SqliteFile {
  const file = connections.get(open) ?? open();
  connections.delete(open);
  connections.set(open, file);
  for (const oldest of connections.keys()) {
    if (connections.size <= MOST_CONNECTIONS) break;
    disconnect(oldest);
  }
  return file;
}

function disconnect(open: () => SqliteFile): void {
  const file = connections.get(open);
  connections.delete(open);
  file?.close();
}

function plainPage(file: SqliteFile, head: Head, clauses: Clauses): Page {
  return { head, rows: file.all(rowsStatement(clauses)) as Row[] };
}

/** SQLite joins many short rows faster than `node:sqlite` hands them over, but copies long ones several times. */
function packedPage(file: SqliteFile, head: Head, clauses: Clauses, limit: number): PackedPage {
  return (limit > FEW_ROWS ? joinedBySqlite : joinedHere)(file, head, clauses);
}

function joinedHere(file: SqliteFile, head: Head, clauses: Clauses): PackedPage {
  type Cell = { version: number; key: Uint8Array; length: number | null; bytes: Uint8Array | null };
  const cells = file.all(cellsStatement(clauses)) as Cell[];
  const sizes = cells.flatMap(({ version, key, length }) => [version, key.length, length ?? -1]);
  const parts = cells.flatMap(({ key, length, bytes }) =>
    bytes ? [key, bytes.subarray(0, length ?? 0)] : [key],
  );
  return new PackedPage(head, sizes, builtin("node:buffer").Buffer.concat(parts));
}

function joinedBySqlite(file: SqliteFile, head: Head, clauses: Clauses): PackedPage {
  const [{ sizes, bytes }] = file.all(packedStatement(clauses)) as [
    { sizes: string; bytes: Uint8Array | null },
  ];
  return new PackedPage(head, JSON.parse(sizes), bytes ?? new Uint8Array());
}

/** As one JSON text, since `node:sqlite` would block for several times as long to make an object of each row. */
function listScopes(file: SqliteFile, filter: ScopeFilter): ScopeKey[] {
  const { sql, params } = listStatement(filter, "?");
  const scope = "json_object('tenant', tenant, 'workspace', workspace, 'user', user)";
  const [found] = file.all({ sql: `SELECT json_group_array(${scope}) AS scopes FROM (${sql})`, params });
  return JSON.parse((found as { scopes: string }).scopes);
}

function fileStore(path: string, open: () => SqliteFile): Store {
  // Erased text stays on disk until the log is truncated. Another process may have died just before that.
  let truncateAt = 0;

  function truncate(file: SqliteFile): true | undefined {
    truncateAt = Date.now() + TRUNCATE_RETRY_MS;
    if (!file.truncateLog()) return undefined;
    truncateAt = Number.POSITIVE_INFINITY;
    return true;
  }

  /** Does the work, or gives undefined if another connection holds a lock. */
  function attempt<T>(work: (file: SqliteFile) => T): T | undefined {
    try {
      const file = connect(open);
      if (Date.now() >= truncateAt) truncate(file);
      return work(file);
    } catch (cause) {
      if (cause instanceof MemoryError) throw cause;
      if (isBusy(cause)) return undefined;
      const message = `Cannot use the SQLite database ${path}: ${(cause as Error).message}.`;
      const hint =
        "Check the path, its permissions and the free space. Restore a damaged file from a backup.";
      throw new MemoryError({ code: "store_failed", message, hint }, { cause });
    }
  }

  /** Synchronous unless there is a lock to wait for, and then it leaves the event loop free. */
  function persist<T>(work: (file: SqliteFile) => T | undefined, outcome: string): Awaitable<T> {
    const retry = async () => {
      for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
        await new Promise((wake) => setTimeout(wake, RETRY_MS * (1 + Math.random())));
        const result = attempt(work);
        if (result !== undefined) return result;
      }
      throw new MemoryError({
        code: "store_failed",
        message: `Another connection has held ${path} for ${PATIENCE_MS / 1000} seconds, so ${outcome}.`,
        hint: "End the transaction that the other program has open.",
      });
    };
    return attempt(work) ?? retry();
  }

  function readers<T>(fill: (file: SqliteFile, head: Head, clauses: Clauses, limit: number) => T) {
    const page = (
      scope: ScopeKey,
      since: number,
      limit: number,
      clauses: () => Clauses,
    ): Awaitable<Page | T> =>
      persist((file) => {
        const currentHead = () => toHead(file.all(headStatement(scope)));
        // Most reads find nothing new, and the head alone shows that.
        const head = currentHead();
        if (head.version <= since) return { head, rows: [] };
        return file.transaction("DEFERRED", () => fill(file, currentHead(), clauses(), limit));
      }, "it cannot be read");
    return {
      read: (scope: ScopeKey, since: number, limit: number) =>
        page(scope, since, limit, () => readClauses(scope, since, limit)),
      select: (scope: ScopeKey, ranges: KeyRange[], limit: number) =>
        page(scope, lowestSince(ranges), limit, () => selectClauses(KEYS_TABLE, scope, ranges, limit)),
    };
  }

  return builtIn(
    {
      ...readers(plainPage),
      commit(commit) {
        const results = attempt((file) => file.write(commitStatements(commit)));
        if (!results || !wasApplied(results)) return false;
        return !commit.erase || persist(truncate, "the deleted text stays on disk until it lets go");
      },
      list: (filter) => persist((file) => listScopes(file, filter), "it cannot be read"),
      close: () => disconnect(open),
    },
    readers(packedPage),
  );
}
