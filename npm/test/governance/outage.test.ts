import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

test("a script that ends by itself saves its turn once a short outage is over", async () => {
  const script = `
    import { createMemory, inMemoryStore } from "carryover";
    const inner = inMemoryStore();
    let refusals = 2;
    const commit = (it) => {
      if (refusals-- > 0) throw new Error("down");
      console.log(JSON.stringify(it.rows));
      return inner.commit(it);
    };
    const memory = createMemory({ store: { ...inner, commit }, timeoutMs: 30_000, onError() {} });
    await memory.beginTurn({ scope: { userId: "ada" }, messages: [{ role: "user", content: "I live in Oslo." }] });
  `;
  const run = promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
  });
  assert.match((await run).stdout, /I live in Oslo/);
});
