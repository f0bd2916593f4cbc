import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { emptyFolder, root, runReadmeExample } from "../support/programs.ts";

test("an install from git builds the last commit, and runs the README's example", async () => {
  using folder = emptyFolder();
  assert.match(await runReadmeExample(folder.path, `git+${pathToFileURL(root)}`), /allergic to sesame/);
});
