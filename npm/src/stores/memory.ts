import { builtIn } from "../driver/pages.ts";
import type { Head, KeyRange, Row, ScopeKey } from "../generated/types.ts";
import type { Store } from "../store.ts";
import {
  byVersion,
  emptyHead,
  inRanges,
  lowestSince,
  MOST_KEYS_TO_SORT,
  matches,
  scopeParts,
} from "./common.ts";

/** A place in a scope's log. It is emptied when its row is replaced or swept. */
type Slot = { version: number; row: Row | null };

/** Past this many new keys, sorting them all is faster than finding the place of each. */
const MOST_KEYS_TO_INSERT = 64;

/** One scope's rows, in version order so that a read can start at `since`. */
class ScopeLog {
  readonly scope: ScopeKey;
  head: Head = emptyHead();
  #slots: Slot[] = [];
  #byKey = new Map<string, Slot>();
  /** Made when a `select` first needs it. */
  #sortedKeys: string[] | undefined;

  constructor(scope: ScopeKey) {
    this.scope = { ...scope };
  }

  rowsAfter(since: number, limit: number, isWanted = (_: Row) => true): Row[] {
    const rows: Row[] = [];
    for (let at = this.#indexAfter(since); at < this.#slots.length && rows.length < limit; at++) {
      const row = this.#slots[at]?.row;
      if (row && isWanted(row)) rows.push({ ...row });
    }
    return rows;
  }

  rowsIn(ranges: KeyRange[], limit: number): Row[] {
    this.#sortedKeys ??= [...this.#byKey.keys()].sort();
    const keys = this.#sortedKeys;
    const wide: KeyRange[] = [];
    const rows: Row[] = [];
    for (const range of ranges) {
      const [start, end] = [placeOf(range.from, keys), placeOf(range.to, keys)];
      if (end - start > Math.min(this.head.version - range.since, MOST_KEYS_TO_SORT)) wide.push(range);
      else {
        for (const key of keys.slice(start, end)) {
          const row = this.#byKey.get(key)?.row;
          if (row && row.version > range.since) rows.push({ ...row });
        }
      }
    }
    const newer = this.rowsAfter(lowestSince(wide), limit, (row) => inRanges(wide, row.key, row.version));
    return rows.concat(newer).sort(byVersion).slice(0, limit);
  }

  sweep(upTo: number): void {
    this.#sortedKeys = undefined;
    for (const { row } of this.#slots.slice(0, this.#indexAfter(upTo))) {
      if (row?.value === null) this.#remove(row.key);
    }
  }

  append(rows: Row[]): void {
    if (rows.length > MOST_KEYS_TO_INSERT) this.#sortedKeys = undefined;
    const keys = this.#sortedKeys;
    for (const row of rows.toSorted(byVersion)) {
      if (keys && !this.#byKey.has(row.key)) keys.splice(placeOf(row.key, keys), 0, row.key);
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
    return firstWhere(this.#slots, (slot) => slot.version > version);
  }
}

const placeOf = (key: string, sortedKeys: string[]) => firstWhere(sortedKeys, (other) => other >= key);

/** A binary search, for a test that every item after the first to pass it also passes. */
function firstWhere<T>(items: T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A store in RAM, for tests and demos. Its contents last as long as the object does. */
export function inMemoryStore(): Store {
  const logs = new Map<string, ScopeLog>();
  const nameOf = (scope: ScopeKey) => JSON.stringify(scopeParts(scope));
  return builtIn({
    read(scope, since, limit) {
      const log = logs.get(nameOf(scope)) ?? new ScopeLog(scope);
      return { head: { ...log.head }, rows: log.rowsAfter(since, limit) };
    },
    select(scope, ranges, limit) {
      const log = logs.get(nameOf(scope)) ?? new ScopeLog(scope);
      return { head: { ...log.head }, rows: log.rowsIn(ranges, limit) };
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
  });
}
