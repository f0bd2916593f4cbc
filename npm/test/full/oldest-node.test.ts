import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { conformance } from "../stores/conformance.ts";
import { temporaryFolders } from "../stores/suite.ts";
import { packedProject } from "../support/packed.ts";
import { root } from "../support/programs.ts";

const newFolder = temporaryFolders();
const node = join(root, "npm/test/runtimes/oldest-node/node_modules/.bin/node");
const run = (cwd: string, ...args: string[]) =>
  execFileSync(node, ["--no-warnings", ...args], { cwd, encoding: "utf8" }).trim();

test("the oldest Node here is the one that the README names", () => {
  const [, version] = run(root, "--version").match(/^v(.+)\.0$/);
  assert.ok(readFileSync(join(root, "README.md"), "utf8").includes(`Node ${version}`));
});

test("the oldest Node: the default store conforms", () => {
  const passed = run(
    newFolder(),
    "--experimental-strip-types",
    join(root, "npm/test/stores/sqlite-runtime.ts"),
  );
  assert.deepEqual(passed.split("\n"), Object.keys(conformance));
});

test("the oldest Node: what one process remembers, the next recalls", () => {
  const cwd = packedProject("npm/test/runtimes/fixtures/script");
  const call = (method: string, input: object) => {
    const request = JSON.stringify({ scope: { userId: "ann" }, ...input });
    const program = `import { createMemory } from "carryover";
      console.log(JSON.stringify(await createMemory().${method}(${request})));`;
    return run(cwd, "--input-type=module", "--eval", program);
  };
  call("remember", { text: "I live in Lisbon." });
  assert.match(call("recall", { query: "Where do I live?" }), /I live in Lisbon/);
});
