import assert from "node:assert/strict";
import { assertAppendOnly, car, dog, sample, scenario, scope } from "./app.ts";

for (const [wrapper, carryover, injects, captures] of [
  [{ inject: false }, {}, false, true],
  [{ capture: false }, {}, true, false],
  [{ inject: false, capture: false }, {}, false, false],
  [{}, { inject: false }, false, true],
  [{}, { capture: false }, true, false],
  [{ inject: false, capture: false }, { inject: true, capture: true }, true, true],
  [{ inject: false, capture: false }, { inject: undefined, capture: undefined }, false, false],
]) {
  scenario(`wrapper ${JSON.stringify(wrapper)}, call ${JSON.stringify(carryover)}`, sample, async (app) => {
    await app.remember(dog.fact);

    const { shown } = await app.ask(`${car.fact} ${dog.question}`, { model: app.wrap(wrapper), carryover });

    assert.equal(shown.includes("Biscuit"), injects);
    assert.equal(
      (await app.stored()).some((text) => text.includes("Volvo")),
      captures,
    );
  });
}

scenario(
  "without capture, blocks are still replayed and the message is written nowhere",
  sample,
  async (app) => {
    await app.remember(dog.fact);
    const chat = app.chat({ carryover: { capture: false } });

    await chat.say(`${car.fact} ${dog.question}`);
    await app.restart();
    const { shown } = await chat.say("Thanks!");

    assert.match(shown, /Biscuit/);
    assertAppendOnly(app.models.requests);
    assert.doesNotMatch(app.store.written(), /Volvo/);
  },
);

scenario("a turn without injection does not break the conversation around it", sample, async (app) => {
  await app.remember(dog.fact, car.fact);
  const chat = app.chat();

  await chat.say(dog.question);
  const quiet = await chat.say(car.question, { carryover: { inject: false } });
  const after = await chat.say(car.question);

  assert.doesNotMatch(quiet.shown, /Volvo/);
  assert.match(after.shown, /Volvo/);
});

scenario("onContext gets the block that the model got", sample, async (app) => {
  const ids = await app.remember(dog.fact);
  const contexts = [];

  const { shown } = await app.ask(dog.question, {
    model: app.wrap({ onContext: (context) => contexts.push(context) }),
  });

  assert.deepEqual(
    contexts.map(({ content, memoryIds }) => [content, memoryIds]),
    [[shown, ids]],
  );
  assert.ok(contexts[0].estimatedTokens > 0);
});

scenario("subject names who spoke", sample, async (app) => {
  await app.ask(dog.fact, { model: app.wrap({ subject: "Grace" }) });
  await app.memory.flush();

  const { memories } = await app.memory.export({ scope });

  assert.deepEqual(
    memories.map(({ subject }) => subject),
    ["Grace"],
  );
  assert.match((await app.ask(dog.question)).shown, /Grace.*Biscuit/);
});

scenario("tokenBudget on the wrapper bounds the block, by the host's counter", sample, async (app) => {
  await app.restart({ countTokens: (text) => text.length });
  await app.remember(
    ...Array.from({ length: 40 }, (_, index) => `My dog number ${index} is called Rex${index}.`),
  );

  const { shown } = await app.ask(dog.question, { model: app.wrap({ tokenBudget: 400 }) });

  assert.match(shown, /Rex/);
  assert.ok(shown.length <= 400, shown);
});
