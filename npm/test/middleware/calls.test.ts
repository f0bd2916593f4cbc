// Whose options a call gets, side calls, and more than one middleware.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  directiveContextForToolCall,
  memoryFetch,
  memoryMiddleware,
  memoryTools,
  withAnthropic,
  withDirectiveRecall,
  withMemory,
  withOpenAI,
} from "carryover";
import { storedTexts, testMemory } from "../support/memory.ts";
import { assertAppendOnly, car, dog, sample, scenario, scope } from "./app.ts";

const team = { userId: "team" };

scenario("a wrapper's name, time zone and shared scopes reach only its own user", sample, async (app) => {
  await app.memory.remember({ scope: team, text: "The office dog is called Waffle." });
  const model = app.wrap({ subject: "Ada", timeZone: "Asia/Tokyo", sharedScopes: [team] });
  const seenBy = async (scope, own = {}) => {
    const { shown } = await app.ask(`${car.fact} What is the office dog called?`, {
      model,
      carryover: { scope, ...own },
    });
    await app.memory.flush();
    const [{ subject, utcOffset }] = (await app.memory.list({ scope })).memories;
    return [subject, utcOffset, shown.includes("Waffle")];
  };

  assert.deepEqual(await seenBy({ ...scope, sessionId: "monday" }), ["Ada", 540, true]);
  assert.deepEqual(await seenBy({ userId: "bob" }), [undefined, undefined, false]);
  assert.deepEqual(await seenBy({ ...scope, tenantId: "other" }), [undefined, undefined, false]);
  const own = { subject: "Cy", timeZone: "Asia/Kolkata", sharedScopes: [team] };
  assert.deepEqual(await seenBy({ userId: "cy" }, own), ["Cy", 330, true]);
});

scenario("a call sets its own recall, and onContext says whose turn it was", sample, async (app) => {
  await app.remember(dog.fact);
  const whose = [];
  const model = app.wrap({ scope: undefined, recall: "auto", onContext: (_, turn) => whose.push(turn) });
  const ask = (recall) => app.ask("Help me plan my weekend.", { model, carryover: { scope, recall } });

  assert.deepEqual([(await ask(undefined)).blocks.length, (await ask("matches")).blocks.length], [1, 0]);
  assert.deepEqual(whose, [{ scope }, { scope }]);
});

scenario("a side call is quiet, asks no provider and leaves no record", sample, async (app) => {
  const onError = (error) => app.errors.push(error);
  for (const source of [app.memory, { memoryForAccess: () => assert.fail("It was asked.") }]) {
    for (const whose of [scope, undefined]) {
      const model = app.wrap({ scope: whose, onError }, source);
      await app.ask("Write a title.", { model, carryover: { inject: false, capture: false } });
    }
  }
  await app.memory.flush();

  assert.deepEqual(app.store.commits, []);
});

scenario("`llm` may be the wrapped model", sample, async (app) => {
  await app.restart({ llm: { doGenerate: (options) => model.doGenerate(options) } });
  const model = app.wrap();

  await app.ask(car.fact, { model });
  await app.memory.flush();
  await app.memory.flush();

  assert.equal(app.models.requests.length, 2);
  const keys = app.store.commits.flatMap(({ rows }) => rows.map(({ key }) => key));
  assert.equal(new Set(keys.filter((key) => key.startsWith("turn/"))).size, 1);
  // The mock's "OK." is no list of facts.
  assert.ok(app.errors.splice(0).every(({ code }) => code === "hook_failed"));
});

for (const placement of ["user", "system"]) {
  scenario(`two memories on one model both work, with ${placement} placement`, sample, async (app) => {
    const inner = testMemory({ timeoutMs: 30_000 });
    await app.remember(dog.fact);
    await inner.memory.remember({ scope, text: "My dog is a beagle." });
    const middleware = [app.memory, inner.memory].map((it) => memoryMiddleware(it, { scope, placement }));
    const chat = app.chat({ model: app.ai.wrapLanguageModel({ model: app.bare, middleware }) });

    const { blocks } = await chat.say(`${car.fact} ${dog.question}`);

    assert.deepEqual(
      blocks.map((block) => block.match(/Biscuit|beagle/g)),
      [["Biscuit"], ["beagle"]],
    );
    assert.match((await storedTexts(inner.memory, scope)).join(), /^(?!.*Biscuit).*Volvo/s);
    if (placement === "user") {
      await chat.say("Thanks!");
      assertAppendOnly(app.models.requests);
    }
    assert.deepEqual(inner.errors, []);
  });

  scenario(
    `one memory that wraps a model twice shows one block, with ${placement} placement`,
    sample,
    async (app) => {
      await app.remember(dog.fact);
      const middleware = memoryMiddleware(app.memory, { scope, placement });
      const chat = app.chat({
        model: app.ai.wrapLanguageModel({ model: app.wrap({ placement }), middleware }),
      });

      assert.equal((await chat.say(dog.question)).blocks.length, 1);
      assert.equal((await chat.say(dog.question)).blocks.length, 1);
    },
  );
}

test("an option that would be ignored is refused by name", async () => {
  const { memory, errors } = testMemory();
  const client = { chat: { completions: {} }, messages: {}, withOptions: () => ({}) };
  const makers = [
    ...[memoryMiddleware, memoryFetch, memoryTools].map((make) => make.bind(null, memory)),
    ...[withOpenAI, withAnthropic, withMemory].map((make) => make.bind(null, client, memory)),
    withDirectiveRecall.bind(null, {}, memory),
  ];
  for (const make of makers) {
    make({ scope });
    for (const bad of [
      { userId: "ada" },
      { userText: "Hi" },
      { onError: "log" },
      { tokenBudget: Number.NaN },
    ]) {
      assert.throws(() => make({ scope, ...bad }), {
        code: "invalid_input",
        message: RegExp(`^(Bad )?\`${Object.keys(bad)}\``),
      });
    }
  }

  await directiveContextForToolCall({ tool: "shell" }, memory, { scope, shared: [] });
  assert.match(errors[0].message, /`shared` is not an option/);
});
