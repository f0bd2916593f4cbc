import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

test("memoryFetch and the options of a call compile against the types of both clients", () => {
  const tsc = join(import.meta.dirname, "../../../node_modules/.bin/tsc");
  const options = "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --types node".split(" ");
  const { status, stdout } = spawnSync(tsc, [...options, "typed.ts"], {
    cwd: import.meta.dirname,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
});
