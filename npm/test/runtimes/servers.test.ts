import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { blocksIn, startModels } from "../support/models/index.ts";
import { packedProject } from "../support/packed.ts";
import { toolCommand } from "../support/tools.ts";

const cwd = packedProject("npm/test/runtimes/fixtures/script");
const run = ([command, ...args]: string[]) => promisify(execFile)(command, args, { cwd });
const deno = [toolCommand("deno"), "run", "--no-prompt", "--cached-only"];
// The default store needs the first two. The rest are for `ai`.
const permissions = [
  "--allow-read",
  "--allow-write",
  "--allow-env",
  "--allow-net=127.0.0.1",
  "--allow-sys=hostname",
];

for (const [runtime, command] of Object.entries({
  Node: [process.execPath, "--disable-warning=ExperimentalWarning"],
  Deno: [...deno, ...permissions],
  Bun: [toolCommand("bun"), "--no-install"],
})) {
  test(`${runtime}: what one process hears, the next recalls`, async () => {
    await using models = await startModels();
    rmSync(join(cwd, ".carryover"), { recursive: true, force: true });
    for (const prompt of ["I live in Lisbon.", "Where do I live?"]) {
      const printed = await run([...command, "chat.js", `${models.url}/v1`, prompt]);
      assert.deepEqual({ ...printed }, { stdout: "OK.\n", stderr: "" });
    }
    assert.match(blocksIn(models.requests[1])[0], /I live in Lisbon/);
    assert.ok(existsSync(join(cwd, ".carryover/memory.sqlite")));
  });
}

test("Deno: the wasm loads with no permission", async () => {
  assert.equal((await run([...deno, "unprivileged.js"])).stdout, "I live in Lisbon.\n");
});
