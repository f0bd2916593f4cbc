import type { Head, Row, ScopeKey } from "../generated/types.ts";
import type { Store } from "../store.ts";
import { emptyHead, matches, scopeParts } from "./common.ts";

/** A place in a scope's log. It is emptied when its row is replaced or swept. */
type Slot = { version: number; row: Row | null };

/** One scope's rows, in version order so that a read can start at `since`. */
class ScopeLog {
  readonly scope: ScopeKey;
  head: Head = emptyHead();
  #slots: Slot[] = [];
  #byKey = new Map<string, Slot>();

  constructor(scope: ScopeKey) {
    this.scope = { ...scope };
  }

  rowsAfter(since: number, limit: number): Row[] {
    const rows: Row[] = [];
    for (let at = this.#indexAfter(since); at < this.#slots.length && rows.length < limit; at++) {
      const row = this.#slots[at]?.row;
      if (row) rows.push({ ...row });
    }
    return rows;
  }

  sweep(upTo: number): void {
    for (const { row } of this.#slots.slice(0, this.#indexAfter(upTo))) {
      if (row?.value === null) this.#remove(row.key);
    }
  }

  append(rows: Row[]): void {
    for (const row of rows.toSorted((a, b) => a.version - b.version)) {
      const slot = { version: row.version, row: { ...row } };
      this.#remove(row.key);
      this.#byKey.set(row.key, slot);
      this.#slots.push(slot);
    }
    // Waiting until half of the slots are empty spreads the cost of this over the writes that emptied them.
    if (this.#slots.length > 2 * this.#byKey.size) this.#slots = this.#slots.filter((slot) => slot.row);
  }

  #remove(key: string): void {
    const slot = this.#byKey.get(key);
    if (slot) slot.row = null;
    this.#byKey.delete(key);
  }

  #indexAfter(version: number): number {
    let low = 0;
    let high = this.#slots.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#slots[middle] as Slot).version > version) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** A store in RAM, for tests and demos. Its contents last as long as the object does. */
export function inMemoryStore(): Store {
  const logs = new Map<string, ScopeLog>();
  const nameOf = (scope: ScopeKey) => JSON.stringify(scopeParts(scope));
  return {
    read(scope, since, limit) {
      const log = logs.get(nameOf(scope)) ?? new ScopeLog(scope);
      return { head: { ...log.head }, rows: log.rowsAfter(since, limit) };
    },
    commit({ scope, expected, head, rows, sweep }) {
      const name = nameOf(scope);
      const log = logs.get(name) ?? new ScopeLog(scope);
      if (log.head.version !== expected) return false;
      if (sweep) log.sweep(head.swept);
      log.append(rows);
      log.head = { ...head };
      logs.set(name, log);
      return true;
    },
    list: (filter) =>
      [...logs.values()]
        .filter((log) => matches(filter, log.scope, log.head))
        .map((log) => ({ ...log.scope })),
  };
}
