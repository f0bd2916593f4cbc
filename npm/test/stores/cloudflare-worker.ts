// Runs one named case, on D1 or in a Durable Object, and answers "ok" or the error.
import type { Store } from "../../src/store.ts";
import { d1Store, durableObjectStore } from "../../src/stores/cloudflare.ts";
import { defaultSqliteStore } from "../../src/stores/sqlite.ts";
import { conformance } from "./conformance.ts";
import { commitOf, readAll, same, scopeOf } from "./kit.ts";

/** What D1 would bill. */
let rowsRead = 0;

const codeOf = (work: () => unknown) =>
  Promise.resolve()
    .then(work)
    .catch((error) => error.code);

async function run(name: string, open: () => Store, exec: (sql: string) => unknown): Promise<Response> {
  const scope = scopeOf(name);
  const commit = commitOf(scope, 0, [["key", "text"]]);
  const cases = {
    ...conformance,
    async "newer format"(store: Store) {
      await readAll(store, scope);
      await exec("UPDATE carryover_format SET version = 2");
      const code = await codeOf(() => open().commit(commit));
      await exec("UPDATE carryover_format SET version = 1");
      same([code, await readAll(store, scope)], ["unsupported_format", []]);
    },
    async "failed commit"(store: Store) {
      const broken = { ...commit, head: { ...commit.head, swept: null as never } };
      same(await Promise.resolve(store.commit(broken)).catch(() => "threw"), "threw");
      same(await readAll(store, scope), []);
      same(await store.commit(commit), true);
    },
    async "cheap selects"(store: Store) {
      const bulk = Array.from({ length: 20_000 }, (_, at): [string, string] => [`wide/${at}`, "text"]);
      await store.commit(commitOf(scope, 0, [["narrow/1", "text"], ...bulk]));
      rowsRead = 0;
      const ranges = [
        { from: "narrow/", to: "narrow0", since: 0 },
        { from: "wide/", to: "wide0", since: 19_991 },
      ];
      same((await store.select(scope, ranges, 5000)).rows.length, 11);
      if (rowsRead === 0 || rowsRead > 200) throw new Error(`D1 counted ${rowsRead} rows as read.`);
    },
    async "no default"() {
      same(await codeOf(defaultSqliteStore), "no_store");
      same([typeof process, typeof Buffer], ["undefined", "undefined"]);
    },
  };
  try {
    await cases[name](open(), open());
    return new Response("ok");
  } catch (error) {
    return new Response(error.stack);
  }
}

export class Cases {
  #storage;

  constructor(ctx) {
    this.#storage = ctx.storage;
  }

  async fetch(request: Request) {
    const storage = this.#storage;
    return run(
      await request.text(),
      () => durableObjectStore(storage),
      (sql) => storage.sql.exec(sql),
    );
  }
}

/** Holds each call to 2 MB a value and to a fifth of the free plan's 50 queries, which the local D1 does not. */
function limited(db) {
  return {
    prepare: (sql: string) => ({
      bind(...values: unknown[]) {
        for (const value of values) same(new TextEncoder().encode(String(value)).length <= 2e6, true);
        return db.prepare(sql).bind(...values);
      },
    }),
    async batch(statements: unknown[]) {
      same(statements.length <= 10, true);
      const replies = await db.batch(statements);
      for (const { meta } of replies) rowsRead += meta.rows_read;
      return replies;
    },
  };
}

let shared: Store | undefined;

export default {
  async fetch(request: Request, env) {
    const { pathname } = new URL(request.url);
    if (pathname === "/object") return env.CASES.get(env.CASES.idFromName("cases")).fetch(request);
    const name = await request.text();
    if (pathname === "/d1")
      return run(
        name,
        () => d1Store(limited(env.DB)),
        (sql) => env.DB.exec(sql),
      );
    shared ??= d1Store(env.EMPTY_DB);
    const commit = commitOf(scopeOf("", name), 0, [["key", name]]);
    const written = shared.commit(commit);
    // A request that ends with its I/O pending must not hold up the others.
    if (pathname === "/abandon") return new Response("ok");
    same([await written, await readAll(shared, commit.scope)], [true, commit.rows]);
    return new Response("ok");
  },
};
