// What the store tests share. Nothing here needs Node, so it also runs in workerd and in a browser.
import type { Commit, Head, Row, ScopeKey } from "../../src/generated/types.ts";
import type { Store } from "../../src/store.ts";

/** Keys and values, in the order that they are written. A null value is a tombstone. */
export type Changes = [string, string | null][];

export const scopeOf = (tenant: string, user = "user", workspace = ""): ScopeKey => ({
  tenant,
  workspace,
  user,
});

/** The commit that gives each change the next version after `expected`. */
export function commitOf(
  scope: ScopeKey,
  expected: number,
  changes: Changes,
  { swept = 0, dueAt = null, sweep = false, erase = false }: Partial<Head & Commit> = {},
): Commit {
  const rows = changes.map(([key, value], index) => ({ key, version: expected + index + 1, value }));
  return { scope, expected, head: { version: expected + rows.length, swept, dueAt }, rows, sweep, erase };
}

/** Every row of a scope, read page by page as the engine reads them. */
export async function readAll(store: Store, scope: ScopeKey): Promise<Row[]> {
  const rows: Row[] = [];
  for (;;) {
    const page = await store.read(scope, rows.at(-1)?.version ?? 0, 5000);
    rows.push(...page.rows);
    if (page.rows.length < 5000) return rows;
  }
}

/** Seeded whole numbers below a bound. */
export function seeded(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}

/** Throws unless the two are the same JSON, whatever the order of their keys. */
export function same(actual: unknown, expected: unknown): void {
  const sorted = (_key: string, value: unknown) =>
    value && typeof value === "object" && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  const [got, wanted] = [actual, expected].map((value) => String(JSON.stringify(value, sorted)));
  if (got === wanted) return;
  let at = 0;
  while (got[at] === wanted[at]) at++;
  const excerpt = (text: string) => text.slice(Math.max(0, at - 100), at + 100);
  throw new Error(`Expected ${excerpt(wanted)}\n but got ${excerpt(got)}`);
}
