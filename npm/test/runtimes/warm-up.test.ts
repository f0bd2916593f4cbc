import assert from "node:assert/strict";
import { test } from "node:test";
import "carryover";
import { rehearse } from "../../../dist/npm/driver/warm-up.js";
import { load } from "../../../dist/npm/driver/wasm.js";

// A Worker swallows a failure of its warm-up, so only this would show that the script no longer fits the core.
for (const edition of ["full", "lite"]) {
  test(`${edition}: the warm-up recalls and captures, with no failure, entropy or timer`, async (t) => {
    await load(edition);
    const forbidden = [t.mock.method(crypto, "getRandomValues"), t.mock.method(globalThis, "setTimeout")];
    const steps = rehearse(edition);
    assert.deepEqual(
      forbidden.map(({ mock }) => mock.callCount()),
      [0, 0],
    );
    assert.deepEqual(
      steps.flatMap(({ notices, result }) => [...notices, ...(result?.Err ? [result.Err] : [])]),
      [],
    );
    const turn = steps.find(({ result }) => result?.Ok.openStep).result.Ok.openStep;
    assert.match(turn.context.content, /sister/);
    assert.match(JSON.stringify(steps.filter(({ effect }) => effect?.type === "commit")), /I don't eat pork/);
  });
}
