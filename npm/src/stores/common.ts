import { MemoryError } from "../error.ts";
import type { Head, KeyRange, Row, ScopeFilter, ScopeKey } from "../generated/types.ts";

/** The layout of the tables that this release reads and writes. */
export const FORMAT = 1;

/** Takes rows with a `format` column, and refuses any other layout before anything is written to it. */
export function checkFormat(rows: unknown[], database: string): void {
  const found = (rows[0] as { format: unknown } | undefined)?.format;
  if (Number(found) !== FORMAT) throw unsupportedFormat(found, database);
}

export function unsupportedFormat(found: unknown, database: string): MemoryError {
  return new MemoryError({
    code: "unsupported_format",
    message: `${database} has format ${found}, and this release of Carryover reads format ${FORMAT}.`,
    hint: "Upgrade the carryover package. Nothing was changed.",
  });
}

/** The head of a scope that was never written. */
export function emptyHead(): Head {
  return { version: 0, swept: 0, dueAt: null };
}

/** The parts of a scope in the order of every store's key, which puts a user's workspaces side by side. */
export function scopeParts(scope: ScopeKey): [string, string, string] {
  return [scope.tenant, scope.user, scope.workspace];
}

/** Whether `list` returns this scope, for stores that have no query language. */
export function matches(filter: ScopeFilter, scope: ScopeKey, { dueAt }: Head): boolean {
  return (
    (filter.tenant === null || filter.tenant === scope.tenant) &&
    (filter.user === null || filter.user === scope.user) &&
    (filter.dueBy === null || (dueAt !== null && dueAt <= filter.dueBy))
  );
}

/**
 * `select` finds a range's rows by key or by version, whichever passes fewer rows. A range with more keys than this
 * always goes by version, which needs no sorting and so stops at the limit.
 */
export const MOST_KEYS_TO_SORT = 5000;

/** With ASCII bounds, JavaScript's order of strings is the order of their bytes. */
export function inRanges(ranges: KeyRange[], key: string, version: number): boolean {
  return ranges.some(({ from, to, since }) => version > since && key >= from && key < to);
}

/** No row of any of the ranges has this version or a lower one. */
export function lowestSince(ranges: KeyRange[]): number {
  return Math.min(...ranges.map(({ since }) => since));
}

export const byVersion = (a: Row, b: Row): number => a.version - b.version;

/** The last row given for each key. */
export function lastPerKey(rows: Row[]): Row[] {
  return [...new Map(rows.map((row) => [row.key, row])).values()];
}

/** SQL and the values of its numbered parameters. */
export type Statement = { sql: string; params: (string | number | null)[] };

/** The query behind `list`. It names only the fields that are set, so that the database can use an index. */
export function listStatement(filter: ScopeFilter, placeholder: "?" | "$"): Statement {
  const params: Statement["params"] = [];
  let sql = `SELECT tenant, workspace, user_id AS "user" FROM carryover_scopes WHERE true`;
  for (const [test, value] of [
    ["tenant =", filter.tenant],
    ["user_id =", filter.user],
    ["due_at <=", filter.dueBy],
  ] as const) {
    if (value !== null) sql += ` AND ${test} ${placeholder}${params.push(value)}`;
  }
  return { sql, params };
}

/** The error for a store that was given the wrong thing. */
export function misuse(message: string, example: string): MemoryError {
  return new MemoryError({ code: "invalid_input", message, hint: `Call it as ${example}.` });
}

/**
 * Runs `setUp` before queries until it has succeeded, and again after a query has failed.
 * Overlapping calls each run it, because a Worker's request may not await a promise that another one made.
 */
export function afterSetUp(setUp: () => Promise<void>) {
  let ready = false;

  async function run<T>(query: () => PromiseLike<T>): Promise<T> {
    try {
      if (!ready) await setUp();
      ready = true;
      return await query();
    } catch (error) {
      ready = false;
      throw error;
    }
  }

  /** For a query that changes nothing and checks the format itself. It spares a cold turn the set-up's round trips. */
  async function read<T>(query: () => PromiseLike<T>): Promise<T> {
    if (ready) return run(query);
    try {
      const result = await query();
      ready = true;
      return result;
    } catch {
      return run(query);
    }
  }

  return { run, read };
}
