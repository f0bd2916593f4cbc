import assert from "node:assert/strict";
import { test } from "node:test";
import { inMemoryStore } from "../../src/stores/memory.ts";
import { conformance } from "./conformance.ts";
import { commitOf, scopeOf } from "./kit.ts";
import { testConformance } from "./suite.ts";

const store = inMemoryStore();
testConformance("memory", (name) => conformance[name](store, store));

test("memory: the store shares no object with its caller", async () => {
  const scope = scopeOf("copies");
  const commit = commitOf(scope, 0, [["key", "text"]]);
  const expected = structuredClone({ head: commit.head, rows: commit.rows });
  await store.commit(commit);
  for (const { head, rows } of [commit, await store.read(scope, 0, 1)]) {
    head.version = 9;
    rows[0].value = "changed";
  }
  assert.deepEqual(await store.read(scope, 0, 1), expected);
});
