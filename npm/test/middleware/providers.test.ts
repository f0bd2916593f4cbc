import assert from "node:assert/strict";
import { staticMemoryProvider } from "carryover";
import { assertUnchanged, dog, sample, scenario, scope, toolCall, withTool } from "./app.ts";

scenario("no provider gives an unchanged request", sample, async (app) => {
  await assertUnchanged(app, dog.question, { model: app.wrap({}, null) });
});

for (const [how, memoryForAccess, logged] of [
  ["declines", async () => undefined, 0],
  ["declines with null", () => null, 0],
  ["throws", () => assert.fail("The provider is broken."), 1],
  ["rejects", async () => assert.fail("The provider is broken."), 1],
]) {
  scenario(`a provider that ${how} gives an unchanged request`, sample, async (app, t) => {
    // With no memory there is no `onError`, so a failure goes to the log.
    const logs = [t.mock.method(console, "warn", () => {}), t.mock.method(console, "error", () => {})];

    await assertUnchanged(app, dog.question, { model: app.wrap({}, { memoryForAccess }) });

    assert.ok(logs.flatMap(({ mock }) => mock.calls).length <= logged);
  });
}

scenario("attached memory is recalled", sample, async (app) => {
  await app.remember(dog.fact);
  const model = app.wrap({}, staticMemoryProvider(app.memory));

  assert.match((await app.ask(dog.question, { model })).shown, /Biscuit/);
});

scenario("an unrelated message recalls nothing", sample, async (app) => {
  await app.remember(dog.fact);

  await assertUnchanged(app, "Explain photosynthesis.", {
    model: app.wrap({}, staticMemoryProvider(app.memory)),
  });
});

const [staff, guest] = [{ role: "staff" }, { role: "guest" }];

for (const [name, options, carryover, expected] of [
  ["the scope by default", {}, undefined, scope],
  ["the call's scope", {}, { scope: { userId: "bob" } }, { userId: "bob" }],
  ["the wrapper's access", { access: staff }, undefined, staff],
  ["the call's access", { access: staff }, { access: guest }, guest],
]) {
  scenario(`the provider receives ${name}, once a turn`, sample, async (app) => {
    const asked = [];
    const model = app.wrap(options, { memoryForAccess: async (access) => asked.push(access) && app.memory });
    const chat = app.chat({ model, carryover, ...withTool(app) });
    app.models.script(toolCall, { status: 500 });

    await chat.say(dog.question);
    await chat.say("Thanks!");

    assert.deepEqual(asked, [expected, expected]);
  });
}
