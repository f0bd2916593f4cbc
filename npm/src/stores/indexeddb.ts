import { builtIn } from "../driver/pages.ts";
import { MemoryError } from "../error.ts";
import type { Head, KeyRange, Row, ScopeKey } from "../generated/types.ts";
import { refuseUnknown } from "../options-check.ts";
import type { Store } from "../store.ts";
import {
  byVersion,
  emptyHead,
  FORMAT,
  inRanges,
  lowestSince,
  matches,
  scopeParts,
  unsupportedFormat,
} from "./common.ts";

type ScopeRecord = { scope: ScopeKey; head: Head };
/** `name` is the scope's, from `nameOf`. */
type RowRecord = Row & { name: string };
type Tables = { scopes: IDBObjectStore; rows: IDBObjectStore };
type RowKey = [name: string, key: string];

/** How many versions a search looks through at first. It doubles from there. */
const FIRST_STRETCH = 1024;

const toRow = ({ key, version, value }: RowRecord): Row => ({ key, version, value });
const nameOf = (scope: ScopeKey) => JSON.stringify(scopeParts(scope));

/** A store in the browser's IndexedDB, which all the tabs of an origin may share. It opens on first use. */
export function indexedDbStore(options: { name?: string } = {}): Store {
  refuseUnknown("indexedDbStore", options, ["name"]);
  const { name: database = "carryover" } = options;
  let connection: Promise<IDBDatabase> | undefined;

  function connect(): Promise<IDBDatabase> {
    const forget = () => {
      if (connection === opening) connection = undefined;
    };
    const opening = open(database, forget);
    opening.catch(forget);
    return opening;
  }

  /** Runs `work` in one transaction, and resolves only when that has been committed. */
  async function transact<T>(mode: IDBTransactionMode, work: (tables: Tables) => Promise<T>): Promise<T> {
    connection ??= connect();
    const transaction = (await connection).transaction(["scopes", "rows"], mode, { durability: "strict" });
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const tables = { scopes: transaction.objectStore("scopes"), rows: transaction.objectStore("rows") };
    const working = work(tables).catch((error) => {
      // Left alone, the transaction would commit the requests made so far.
      if (!transaction.error) transaction.abort();
      throw error;
    });
    return (await Promise.all([working, committed]))[0];
  }

  /** After a write that found no room, Firefox lets the next transaction only delete. The one after it may write. */
  function write<T>(work: (tables: Tables) => Promise<T>): Promise<T> {
    return transact("readwrite", work).catch((error) => {
      if (error?.name !== "InvalidStateError") throw error;
      return transact("readwrite", work);
    });
  }

  return builtIn({
    read: (scope, since, limit) =>
      transact("readonly", async ({ scopes, rows }) => {
        const name = nameOf(scope);
        const head = await headOf(scopes, name);
        if (head.version <= since) return { head, rows: [] };
        const records = await result<RowRecord[]>(rows.index("version").getAll(versions(name, since), limit));
        return { head, rows: records.map(toRow) };
      }),
    select: (scope, ranges, limit) =>
      transact("readonly", async ({ scopes, rows }) => {
        const name = nameOf(scope);
        const head = await headOf(scopes, name);
        const keys = await keysIn(rows, name, head, ranges, limit);
        const records = await Promise.all(keys.map((key) => result<RowRecord>(rows.get(key))));
        return { head, rows: records.map(toRow).sort(byVersion) };
      }),
    commit: (commit) =>
      write(async ({ scopes, rows }) => {
        const { scope, head } = commit;
        const name = nameOf(scope);
        if ((await headOf(scopes, name)).version !== commit.expected) return false;
        if (commit.sweep) {
          const old = await result<RowRecord[]>(rows.index("version").getAll(versions(name, -1, head.swept)));
          for (const row of old) if (row.value === null) rows.delete([name, row.key]);
        }
        for (const row of commit.rows) rows.put({ ...row, name } satisfies RowRecord);
        scopes.put({ scope, head } satisfies ScopeRecord, name);
        return true;
      }),
    list: (filter) =>
      transact("readonly", async ({ scopes }) => {
        const records = await result<ScopeRecord[]>(scopes.getAll());
        return records.filter(({ scope, head }) => matches(filter, scope, head)).map(({ scope }) => scope);
      }),
    async close() {
      const closing = connection;
      connection = undefined;
      (await closing?.catch(() => undefined))?.close();
    },
  });
}

/**
 * The keys of a `select`'s rows, found without reading a value. Only the index knows versions, so a range goes by key
 * only if all of it is wanted. Another index would raise the database's version, which older releases refuse.
 */
async function keysIn(rows: IDBObjectStore, name: string, head: Head, ranges: KeyRange[], limit: number) {
  async function oldestIn(ranges: KeyRange[], count: number): Promise<RowKey[]> {
    let found: RowKey[] = [];
    let above = lowestSince(ranges);
    for (let stretch = FIRST_STRETCH; above < head.version && found.length < count; stretch *= 2) {
      // A stretch ends where a range begins, so each range holds for all of its versions or for none.
      const upTo = Math.min(above + stretch, lowestSince(ranges.filter(({ since }) => since > above)));
      const keys = (await result(rows.index("version").getAllKeys(versions(name, above, upTo)))) as RowKey[];
      found = found.concat(keys.filter(([, key]) => inRanges(ranges, key, upTo)));
      above = upTo;
    }
    return found.slice(0, count);
  }
  const allIn = ({ from, to }: KeyRange) =>
    result(rows.getAllKeys(IDBKeyRange.bound([name, from], [name, to], false, true), limit + 1));

  const whole = ranges.filter(({ from, to, since }) => since === 0 && from < to);
  const recent = ranges.filter(({ since }) => since > 0);
  const keys = (await Promise.all([...whole.map(allIn), oldestIn(recent, limit + 1)])).flat();
  return keys.length <= limit ? keys : oldestIn(ranges, limit);
}

async function open(database: string, onClosed: () => void): Promise<IDBDatabase> {
  if (typeof indexedDB === "undefined") {
    const hint = "Use indexedDbStore only in a browser, and another store on a server.";
    throw new MemoryError({ code: "no_store", message: "This runtime has no IndexedDB.", hint });
  }
  // With no version given, only a new database is upgraded, and a newer one can be told from a foreign one.
  const request = indexedDB.open(database);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("scopes");
    request.result
      .createObjectStore("rows", { keyPath: ["name", "key"] })
      .createIndex("version", ["name", "version"]);
  };
  const db = await result(request);
  const isOurs = db.objectStoreNames.contains("scopes") && db.objectStoreNames.contains("rows");
  if (db.version !== FORMAT || !isOurs) {
    db.close();
    const label = `The IndexedDB database "${database}"`;
    if (isOurs) throw unsupportedFormat(db.version, label);
    const hint = "Give indexedDbStore a name of its own. Nothing was changed.";
    throw new MemoryError({ code: "store_failed", message: `${label} belongs to other code.`, hint });
  }
  db.onclose = onClosed;
  // Another tab is deleting or upgrading the database, and would wait for as long as this stays open.
  db.onversionchange = () => {
    db.close();
    onClosed();
  };
  return db;
}

async function headOf(scopes: IDBObjectStore, name: string): Promise<Head> {
  return (await result<ScopeRecord | undefined>(scopes.get(name)))?.head ?? emptyHead();
}

function versions(name: string, above: number, upTo = Number.POSITIVE_INFINITY): IDBKeyRange {
  return IDBKeyRange.bound([name, above], [name, upTo], true);
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
