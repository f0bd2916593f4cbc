import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { packedProject } from "../support/packed.ts";
import { dryRun } from "./wrangler.ts";

const project = packedProject("npm/test/runtimes/fixtures/worker");
const [bundle, liteBundle] = [dryRun(project, "minimal.js"), dryRun(project, "minimal-lite.js")];
const gzipped = (paths: string[]) =>
  paths.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);

// Just above today's sizes, so that growth is noticed. `docs/runtimes.md` says which platforms they fit.
for (const [entry, files, mostBytes] of [
  ["carryover", bundle, 1_480_000],
  ["carryover/lite", liteBundle, 995_000],
] as const) {
  test(`${entry}: a minimal Worker fits the size limit, minified and gzipped`, (t) => {
    const [wasm, script] = [gzipped(files.wasm), gzipped([files.script])];
    const sizes = `wasm ${wasm} + JavaScript ${script} = ${wasm + script} bytes gzipped`;
    t.diagnostic(sizes);
    assert.ok(wasm + script <= mostBytes, `${sizes}, over ${mostBytes}. A QUICK=1 build is not optimised.`);
  });
}

test("what a Worker does not import stays out of its bundle", () => {
  const script = readFileSync(bundle.script, "utf8");
  assert.match(script, /durableObjectStore needs/);
  for (const unused of ["d1Store needs", "node:sqlite", "indexedDB", "toModelOutput", "createHandler"]) {
    assert.ok(!script.includes(unused), `The bundle holds "${unused}".`);
  }
});
