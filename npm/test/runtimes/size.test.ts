import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { packedProject } from "../support/packed.ts";
import { dryRun } from "./wrangler.ts";

/** docs/architecture.md says where the bytes go. */
const MOST_BYTES = 1_100_000;

const bundle = dryRun(packedProject("npm/test/runtimes/fixtures/worker"), "minimal.js");

test("a minimal Worker's wasm and JavaScript fit the size limit, minified and gzipped", (t) => {
  const [wasm, script] = [bundle.wasm, bundle.script].map((path) => gzipSync(readFileSync(path)).length);
  const sizes = `wasm ${wasm} + JavaScript ${script} = ${wasm + script} bytes gzipped`;
  t.diagnostic(sizes);
  assert.ok(wasm + script <= MOST_BYTES, `${sizes}, over ${MOST_BYTES}. A QUICK=1 build is not optimised.`);
});

test("what a Worker does not import stays out of its bundle", () => {
  const script = readFileSync(bundle.script, "utf8");
  assert.match(script, /durableObjectStore needs/);
  for (const unused of ["d1Store needs", "node:sqlite", "indexedDB", "toModelOutput", "createHandler"]) {
    assert.ok(!script.includes(unused), `The bundle holds "${unused}".`);
  }
});
