import type { Commit, KeyRange, Page, ScopeFilter, ScopeKey } from "./generated/types.ts";

export type Awaitable<T> = T | PromiseLike<T>;

/**
 * Where rows live. A store knows nothing of memory: it keeps versioned rows per scope.
 * Methods may return values directly, which saves a synchronous database a trip through the event loop.
 */
export interface Store {
  /**
   * The scope's head, and up to `limit` of its rows whose version is above `since`, lowest version first.
   * No row may be newer than the head. An unknown scope has a head of zeros and no rows.
   */
  read(scope: ScopeKey, since: number, limit: number): Awaitable<Page>;
  /**
   * Like `read`, but only the rows that lie in one of the ranges: at most 12, which do not overlap. A row lies in a
   * range if `from <= key < to`, byte by byte, and its version is above the range's `since`. The bounds are ASCII.
   * Without this method, a scope is read whole before its first turn.
   */
  select?(scope: ScopeKey, ranges: KeyRange[], limit: number): Awaitable<Page>;
  /**
   * Applies the commit atomically and durably if the scope's version is still `commit.expected`.
   * Returns false, having changed nothing, if it is not or if another writer holds the database.
   */
  commit(commit: Commit): Awaitable<boolean>;
  /** The scopes that match every field of the filter. */
  list(filter: ScopeFilter): Awaitable<ScopeKey[]>;
  /** Releases what the store itself opened. A later call opens it again. */
  close?(): Awaitable<void>;
}
