// What every store must do. Each case keeps to its own tenant, so that all of them can share one database.
import type { KeyRange, Row, ScopeFilter, ScopeKey } from "../../src/generated/types.ts";
import type { Store } from "../../src/store.ts";
import { type Changes, commitOf, readAll, same, scopeOf, seeded } from "./kit.ts";

/** `store` and `other` are two instances on one database. */
type Case = (store: Store, other: Store) => Promise<void>;

const UNKNOWN = { head: { version: 0, swept: 0, dueAt: null }, rows: [] };
const one = (key: string, value: string | null = "text"): Changes => [[key, value]];
const numbered = (count: number, value: (index: number) => string | null): Changes =>
  Array.from({ length: count }, (_, index) => [`key/${index}`, value(index)]);

async function write(store: Store, ...args: Parameters<typeof commitOf>): Promise<Row[]> {
  const commit = commitOf(...args);
  same(await store.commit(commit), true);
  return commit.rows;
}

const range = (from: string, to: string, since = 0): KeyRange => ({ from, to, since });

/** What `select` must give, of rows that are in version order. */
function selected(rows: Row[], ranges: KeyRange[], limit: number): Row[] {
  const isIn = ({ key, version }: Row) =>
    ranges.some(({ from, to, since }) => key >= from && key < to && version > since);
  return rows.filter(isIn).slice(0, limit);
}

async function listed(store: Store, filter: Partial<ScopeFilter>): Promise<ScopeKey[]> {
  const scopes = await store.list({ tenant: null, user: null, dueBy: null, ...filter });
  const name = ({ tenant, user, workspace }: ScopeKey) => `${tenant} ${user} ${workspace}`;
  return scopes.sort((a, b) => (name(a) < name(b) ? -1 : 1));
}

/** The cases for the three methods that every store has. */
export const required: Record<string, Case> = {
  async "an unknown scope is empty, and neither a read nor a refused commit creates it"(store) {
    const scope = scopeOf("unknown");
    same(await store.read(scope, 0, 10), UNKNOWN);
    same(await store.commit(commitOf(scope, 3, one("a"))), false);
    same(await store.read(scope, 7, 10), UNKNOWN);
    same(await listed(store, { tenant: "unknown" }), []);
  },

  async "another instance reads a commit, in pages by version"(store, other) {
    const scope = scopeOf("pages");
    const rows = await write(store, scope, 0, numbered(12, String), { dueAt: 1_800_000_000_123 });
    const head = { version: 12, swept: 0, dueAt: 1_800_000_000_123 };
    same(await other.read(scope, 0, 5), { head, rows: rows.slice(0, 5) });
    same(await other.read(scope, 8, 5), { head, rows: rows.slice(8) });
    same(await other.read(scope, 12, 5), { head, rows: [] });
    same(await other.read(scope, 99, 5), { head, rows: [] });
  },

  async "a stale commit changes nothing"(store, other) {
    const scope = scopeOf("stale");
    const rows = await write(store, scope, 0, [...one("a"), ...one("b", null)]);
    for (const expected of [0, 1, 3]) {
      const commit = commitOf(scope, expected, one("a", "stale"), { swept: 2, sweep: true, dueAt: 1 });
      same(await other.commit(commit), false);
    }
    same(await store.read(scope, 0, 10), { head: { version: 2, swept: 0, dueAt: null }, rows });
  },

  async "of overlapping commits on one version, exactly one wins"(store, other) {
    const scope = scopeOf("race");
    const rows: Row[] = [];
    for (let version = 0; version < 5; version++) {
      const commits = [0, 1, 2, 3, 4, 5].map((writer) =>
        commitOf(scope, version, one(`${version}/${writer}`)),
      );
      const won = await Promise.all(
        commits.map((commit, writer) => (writer % 2 ? store : other).commit(commit)),
      );
      same(won.filter(Boolean).length, 1);
      rows.push(...commits[won.indexOf(true)].rows);
    }
    same(await readAll(store, scope), rows);
  },

  async "a read never shows part of a commit"(store, other) {
    const scope = scopeOf("snapshot");
    const writing = async () => {
      for (let round = 0; round < 20; round++) await write(store, scope, round * 50, numbered(50, String));
    };
    const reading = async () => {
      for (let round = 0; round < 40; round++) {
        const { head, rows } = await other.read(scope, 0, 100);
        if (head.version > 0) same([rows.length, rows[49].version], [50, head.version]);
        else same(rows, []);
      }
    };
    await Promise.all([writing(), reading()]);
  },

  async "a sweep drops old tombstones, and only in its own scope"(store) {
    const [scope, neighbour] = [scopeOf("sweep"), scopeOf("sweep", "neighbour")];
    const changes = [...one("kept"), ...one("reborn", null), ...one("old", null), ...one("recent", null)];
    const before = await write(store, scope, 0, changes);
    await write(store, neighbour, 0, changes);
    const reborn = await write(store, scope, 4, one("reborn"), { swept: 3, sweep: true });
    const head = { version: 5, swept: 3, dueAt: null };
    same(await store.read(scope, 0, 10), { head, rows: [before[0], before[3], ...reborn] });
    same(await readAll(store, neighbour), before);
  },

  async "scopes with similar names stay apart"(store) {
    const names = [
      ["apart", "a", "b"],
      ["apart", "b", "a"],
      ["apart", "ab", ""],
      ["apart", "", "ab"],
      ["apart", "A", "b"],
      ["apart", "a ", "b"],
      ["apart", 'a","b', ""],
      ["apart", "%", "_"],
      ["apart", "\u00e9", ""],
      ["apart", "e\u0301", ""],
      ["apart", "1", ""],
      ["apart", "1.0", ""],
      ["apart", "' OR ''='", ""],
      ["", "apart", ""],
    ] as const;
    for (const [tenant, user, workspace] of names) {
      await write(store, scopeOf(tenant, user, workspace), 0, one("key", `${user}|${workspace}`));
    }
    for (const [tenant, user, workspace] of names) {
      const scope = scopeOf(tenant, user, workspace);
      same(await readAll(store, scope), [{ key: "key", version: 1, value: `${user}|${workspace}` }]);
      same(
        await listed(store, { tenant, user }).then((all) => all.filter((s) => s.workspace === workspace)),
        [scope],
      );
    }
  },

  async "keys and values come back as they were written"(store) {
    const scope = scopeOf("text");
    const texts = [
      "",
      " ",
      "null",
      "007",
      "1e3",
      '{ "a": 1.0 }',
      "\\u0000",
      "'); --",
      "$1 ?1",
      "\r\n\t\u0001",
    ];
    texts.push("\ufeffmark", "我叫王小明", "👩‍👩‍👧 \u2028\uffff");
    const rows = await write(
      store,
      scope,
      0,
      texts.map((text) => [text, text]),
    );
    same(await readAll(store, scope), rows);
  },

  async "the longest names fit"(store) {
    const random = seeded(2);
    // Four bytes a character, and too random for a database to compress.
    const name = () => String.fromCodePoint(...Array.from({ length: 200 }, () => 0x10000 + random(0xf0000)));
    const scope = scopeOf(name(), name(), name());
    const rows = await write(store, scope, 0, one(name() + name()));
    same(await readAll(store, scope), rows);
  },

  async "versions pass 32 bits"(store) {
    const scope = scopeOf("wide");
    const head = { version: 2 ** 52 + 1, swept: 2 ** 40, dueAt: 2 ** 50 };
    same(await store.commit({ ...commitOf(scope, 2 ** 52, one("a"), head), expected: 0 }), true);
    const rows = await write(store, scope, head.version, one("b"), { ...head, sweep: true });
    same(await store.read(scope, head.version, 10), { head: { ...head, version: 2 ** 52 + 2 }, rows });
  },

  async "list matches every field that is set"(store) {
    const [a, b, c] = [
      scopeOf("list/1", "list/a"),
      scopeOf("list/1", "list/b"),
      scopeOf("list/2", "list/a", "w"),
    ];
    await write(store, a, 0, one("key"), { dueAt: 0 });
    await write(store, b, 0, one("key"), { dueAt: 200 });
    await write(store, c, 0, one("key"));
    const ours = async (filter: Partial<ScopeFilter>) =>
      (await listed(store, filter)).filter(({ tenant }) => tenant.startsWith("list/"));
    same(await ours({}), [a, b, c]);
    same(await ours({ tenant: "list/1" }), [a, b]);
    same(await ours({ tenant: "" }), []);
    same(await ours({ user: "list/a" }), [a, c]);
    same(await ours({ dueBy: 0 }), [a]);
    same(await ours({ dueBy: 200 }), [a, b]);
    same(await ours({ tenant: "list/1", user: "list/b", dueBy: 199 }), []);
    await write(store, a, 1, one("key"));
    same(await ours({ dueBy: 200 }), [b]);
  },

  async "rows of a megabyte fit, however they escape"(store) {
    const scope = scopeOf("large");
    const values = ["a".repeat(1e6), '"'.repeat(1e6), "記".repeat(333_333), "\u0001".repeat(4e5), "small"];
    const rows = await write(
      store,
      scope,
      0,
      numbered(5, (index) => values[index]),
    );
    same(await readAll(store, scope), rows);
  },

  async "one commit holds 40 long rows among short ones"(store) {
    const scope = scopeOf("long");
    const rows = await write(
      store,
      scope,
      0,
      numbered(80, (index) => `${index} `.repeat(index % 2 ? 1 : 30_000)),
    );
    same(await readAll(store, scope), rows);
  },

  async "one commit holds 200,000 rows"(store, other) {
    const scope = scopeOf("bulk");
    const rows = await write(
      store,
      scope,
      0,
      numbered(200_000, (index) => `memory number ${index}`),
    );
    same(await readAll(other, scope), rows);
  },

  async "a closed store opens again"(store) {
    const scope = scopeOf("close");
    const rows = await write(store, scope, 0, one("a"));
    await store.close?.();
    await store.close?.();
    same(await readAll(store, scope), rows);
  },

  async "random commits agree with a simple model"(store, other) {
    const scope = scopeOf("model");
    const random = seeded(1);
    let [model, version, swept] = [[] as Row[], 0, 0];
    for (let step = 0; step < 120; step++) {
      const changes: Changes = Array.from({ length: 1 + random(6) }, () => [
        `key/${random(25)}`,
        random(3) ? `${step}é`.repeat(random(40)) : null,
      ]);
      const sweep = random(8) === 0;
      if (sweep) swept += random(version - swept + 1);
      const rows = await write(step % 2 ? store : other, scope, version, changes, {
        swept,
        sweep,
        erase: !random(4),
      });
      if (sweep) model = model.filter((row) => row.value !== null || row.version > swept);
      for (const row of rows) model = [...model.filter(({ key }) => key !== row.key), row];
      version += rows.length;
      const [since, limit] = [random(2) * random(version), 1 + random(30)];
      same(await store.read(scope, since, limit), {
        head: { version, swept, dueAt: null },
        rows: model.filter((row) => row.version > since).slice(0, limit),
      });
    }
  },
};

/** The cases for a store that has `select`. */
export const selecting: Record<string, Case> = {
  async "select gives the head, and the rows in its ranges by version"(store, other) {
    const [scope, neighbour] = [scopeOf("select"), scopeOf("select", "neighbour")];
    const ranges = [range("a/", "a0"), range("c/", "c0", 3)];
    same(await store.select(scope, ranges, 10), UNKNOWN);
    const changes = [...one("c/1"), ...one("a/2"), ...one("b/1"), ...one("c/2", null), ...one("a/1")];
    const rows = await write(store, scope, 0, changes, { dueAt: 7 });
    await write(store, neighbour, 0, changes);
    const head = { version: 5, swept: 0, dueAt: 7 };
    same(await other.select(scope, ranges, 10), { head, rows: [rows[1], rows[3], rows[4]] });
    same(await other.select(scope, ranges, 2), { head, rows: [rows[1], rows[3]] });
    for (const none of [[], [range("a", "z", 5)], [range("a", "z", 99)], [range("a/1", "a/1")]]) {
      same(await other.select(scope, none, 10), { head, rows: [] });
    }
  },

  async "select compares keys as bytes"(store) {
    const scope = scopeOf("select/bytes");
    const keys = [
      "a",
      "A/1",
      "a-1",
      "a/",
      "a/B",
      "a/b",
      "a/é",
      "a/👩",
      "a/\uffff",
      "a0",
      "á/1",
      "B",
      "10",
      "9",
    ];
    const rows = await write(
      store,
      scope,
      0,
      keys.map((key) => [key, key]),
    );
    for (const bounds of [
      range("a/", "a0"),
      range("B", "a"),
      range("a/a", "a/z"),
      range("1", "9"),
      range("", "~"),
    ]) {
      for (const since of [0, 1, 12]) {
        const ranges = [{ ...bounds, since }];
        same((await store.select(scope, ranges, 20)).rows, selected(rows, ranges, 20));
      }
    }
  },

  async "select never shows part of a commit"(store, other) {
    const scope = scopeOf("select/snapshot");
    const ranges = [range("key/", "key/3"), range("key/3", "key0")];
    const writing = async () => {
      for (let round = 0; round < 20; round++) await write(store, scope, round * 50, numbered(50, String));
    };
    const reading = async () => {
      for (let round = 0; round < 40; round++) {
        const { head, rows } = await other.select(scope, ranges, 100);
        same([rows.length, rows.at(-1)?.version ?? 0], [head.version && 50, head.version]);
      }
    };
    await Promise.all([writing(), reading()]);
  },

  async "random selects of up to 12 ranges, narrow and wide, agree with read"(store, other) {
    const scope = scopeOf("select/model");
    const random = seeded(3);
    const letters = [..."abcdefghijkl"];
    // One letter has too many keys to be sorted, and the others have few.
    const keyOf = () => (random(20) ? `f/${random(1e6)}` : `${letters[random(12)]}/${random(40)}`);
    let version = 0;
    for (const size of [6000, 1, 30, 3, 200]) {
      const changes: Changes = Array.from({ length: size }, () => [keyOf(), random(5) ? `${version}` : null]);
      version += (await write(store, scope, version, changes, { swept: version, sweep: size === 3 })).length;
      const rows = await readAll(store, scope);
      for (let round = 0; round < 8; round++) {
        const since = () => [0, random(version), version - random(40)][random(3)];
        const ranges = letters
          .filter(() => round === 0 || random(2))
          .map((at) => range(`${at}/`, `${at}0`, since()));
        const limit = 1 + random(random(2) ? 20 : 1000);
        same((await other.select(scope, ranges, limit)).rows, selected(rows, ranges, limit));
      }
    }
  },
};

export const conformance = { ...required, ...selecting };
