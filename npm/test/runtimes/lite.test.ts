import assert from "node:assert/strict";
import { test } from "node:test";
import * as full from "carryover";
import * as lite from "carryover/lite";
import { root } from "../support/programs.ts";
import { tool } from "../support/tools.ts";

const scope = { userId: "ann" };

test("carryover/lite has the same exports", () => {
  assert.deepEqual(Object.keys(lite), Object.keys(full));
});

test("the two entries share a process and a store", async () => {
  const store = lite.inMemoryStore();
  const memories = [lite.createMemory({ store }), full.createMemory({ store })];
  await memories[0].remember({ scope, text: "I live in Lisbon." });
  await memories[1].remember({ scope, text: "My sister studies in Lisbon." });
  for (const memory of memories) {
    assert.equal((await memory.recall({ scope, query: "Lisbon" })).memories.length, 2);
  }
});

test("only the full entry recalls by meaning, also what the lite one stored", async () => {
  const store = lite.inMemoryStore();
  // It tells nothing of the user, so that no facet finds it.
  await lite.createMemory({ store }).remember({ scope, text: "Tune the violin." });
  const found = async ({ createMemory }) =>
    (await createMemory({ store }).recall({ scope, query: "cello" })).memories.length;
  assert.deepEqual([await found(full), await found(lite)], [1, 0]);
});

for (const condition of ["workerd", "edge-light", "browser", "default"]) {
  test(`${condition}: only the full entry bundles the word table`, async () => {
    async function namesTable(entry: string): Promise<boolean> {
      const { outputFiles } = await tool("esbuild").build({
        stdin: { contents: `export { createMemory } from "${entry}";`, resolveDir: root },
        conditions: [condition],
        external: ["cloudflare:*", "*.wasm", "*.wasm?module"],
        platform: "neutral",
        bundle: true,
        write: false,
      });
      return /generated\/table[.-]/.test(outputFiles[0].text);
    }
    assert.deepEqual([await namesTable("carryover"), await namesTable("carryover/lite")], [true, false]);
  });
}
