import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

test("the middleware compiles with wrapLanguageModel of ai 5, 6 and 7", () => {
  const tsc = fileURLToPath(new URL("bin/tsc", import.meta.resolve("typescript/package.json")));
  const project = fileURLToPath(new URL("types", import.meta.url));

  const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" });

  assert.equal(status, 0, stdout + stderr);
});
