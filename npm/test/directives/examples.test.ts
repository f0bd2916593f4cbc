import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";

for (const [name, expected] of Object.entries({
  directives:
    /2\. Run npm run migrate:new.*was held.*pretended to run git push origin main --force-with-lease/s,
  "memory-tools": /Porto.*"forgotten":true.*"saved".*Oslo/s,
})) {
  test(`the ${name} example runs`, () => {
    const main = join(import.meta.dirname, "../../../examples", name, "main.ts");
    assert.match(execFileSync(process.execPath, [main], { encoding: "utf8" }), expected);
  });
}
