import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { d1Store, durableObjectStore } from "../../src/stores/cloudflare.ts";
import { bundle, startWorkerd } from "../support/tools.ts";
import { testConformance } from "./suite.ts";

const workerd = await startWorkerd({
  script: await bundle(join(import.meta.dirname, "cloudflare-worker.ts")),
  durableObjects: { CASES: { className: "Cases", useSQLite: true } },
  d1Databases: ["DB", "EMPTY_DB"],
});
after(() => workerd.dispose());

async function passes(path: string, body: string) {
  const response = await workerd.dispatchFetch(`http://localhost${path}`, { method: "POST", body });
  assert.equal(await response.text(), "ok");
}

for (const [store, path] of [
  ["Durable Object", "/object"],
  ["D1", "/d1"],
]) {
  testConformance(store, (name) => passes(path, name));
  test(`${store}: a newer format is refused and untouched`, () => passes(path, "newer format"));
  test(`${store}: a commit that fails midway leaves nothing`, () => passes(path, "failed commit"));
}

test("D1: a narrow range and a recent one read few rows of a large scope", () =>
  passes("/d1", "cheap selects"));

test("D1: overlapping requests share one store from its first use, though the first is abandoned", async () => {
  await passes("/abandon", "gone");
  await Promise.all(Array.from({ length: 20 }, (_, user) => passes("/shared", `user ${user}`)));
});

test("a Worker without Node compatibility has no default store", () => passes("/d1", "no default"));

test("a missing binding is refused", () => {
  assert.throws(() => d1Store(undefined as never), { code: "invalid_input" });
  assert.throws(() => durableObjectStore({} as never), { code: "invalid_input" });
});
