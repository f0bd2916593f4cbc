import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { blocksIn, startModels } from "./support/models/index.ts";
import { emptyFolder, pointedAt, root, run } from "./support/programs.ts";

async function example(name, env) {
  using folder = emptyFolder();
  return await run(process.execPath, [join(root, "examples", name, "main.ts")], folder.path, env);
}

test("the demo says that its model is scripted, and remembers in a second process", async () => {
  const [intro, , second] = (await example("demo")).split("A new conversation");
  assert.match(intro, /scripted/);
  assert.match(second, /injected, \d+ tokens:.*sesame.*dog called\?\nmodel +My notes say: .*Biscuit/s);
});

for (const [name, withSesame] of [
  ["demo", [false, false, false, true, true]],
  ["openai", [false, true]],
  ["anthropic", [false, true]],
  ["provider", [false, false, false, true]],
]) {
  test(`the ${name} example shows a real client what an earlier conversation said`, async () => {
    await using models = await startModels();
    await example(name, pointedAt(models));
    assert.deepEqual(
      models.requests.map((request) => /sesame/.test(blocksIn(request).join())),
      withSesame,
    );
  });
}

test("the extract example keeps the model's facts", async () => {
  await using models = await startModels();
  models.script(
    JSON.stringify({ facts: [{ text: "Has a flat in Lisbon.", kind: "fact", supersedes: null }] }),
  );
  assert.match(await example("extract", pointedAt(models)), /Has a flat in Lisbon.*origin: 'extract'/s);
});

for (const [name, expected] of Object.entries({
  directives:
    /2\. Run npm run migrate:new.*was held.*pretended to run git push origin main --force-with-lease/s,
  "memory-tools": /Porto.*"forgotten":true.*"saved".*Oslo/s,
})) {
  test(`the ${name} example runs with no key`, async () => assert.match(await example(name), expected));
}
