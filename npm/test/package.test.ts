import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pack } from "./support/packed.ts";
import { emptyFolder, root, run, runReadmeExample } from "./support/programs.ts";

test("the packed tarball passes publint and attw, and runs the README's example with no dependency", async () => {
  using folder = emptyFolder();
  const tarball = pack(folder.path);
  const bin = (name) => join(root, "node_modules/.bin", name);

  await run(bin("publint"), ["run", "--strict", tarball], root);
  await run(bin("attw"), [tarball, "--no-definitely-typed", "--profile", "esm-only"], root);

  assert.match(await runReadmeExample(folder.path, tarball), /allergic to sesame/);
  const { packages } = JSON.parse(readFileSync(join(folder.path, "package-lock.json"), "utf8"));
  assert.deepEqual(Object.keys(packages), ["", "node_modules/carryover"]);
});
