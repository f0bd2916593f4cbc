import assert from "node:assert/strict";
import { MemoryError } from "carryover";
import { car, dog, everywhere, sample, scenario, takeErrors } from "./app.ts";

for (const [fault, list, options] of [
  ["throw", everywhere, {}],
  ["hang", sample, { timeoutMs: 500 }],
]) {
  scenario(`a store that ${fault}s leaves the turn running, and the next has memory`, list, async (app) => {
    await app.remember(dog.fact);
    await app.restart(options);

    app.store.fault = fault;
    const during = await app.ask(dog.question);
    app.store.fault = undefined;
    const after = await app.ask(dog.question);

    assert.deepEqual([during.text, during.blocks], ["OK.", []]);
    assert.match(after.shown, /Biscuit/);
    for (const error of await takeErrors(app)) assert.ok(error instanceof MemoryError);
  });
}

for (const [name, broken, options] of [
  ["answers a read with nonsense", { read: async () => "<html>Bad gateway</html>" }],
  ["is full", { commit: () => Promise.reject(new Error("The disk is full.")) }],
  ["never finishes a commit", { commit: () => new Promise(() => {}) }, { timeoutMs: 250 }],
]) {
  scenario(`a store that ${name} leaves the turn running, and the next has memory`, sample, async (app) => {
    await app.remember(dog.fact);
    await app.restart(options);
    const working = { ...app.store };

    Object.assign(app.store, broken);
    const during = await app.ask(`${car.fact} ${dog.question}`);
    await takeErrors(app);
    Object.assign(app.store, working);

    assert.equal(during.text, "OK.");
    assert.match((await app.ask(dog.question)).shown, /Biscuit/);
  });
}

scenario("what is said during an outage is saved after it", sample, async (app) => {
  app.store.fault = "throw";
  await app.ask(dog.fact);
  await takeErrors(app);

  app.store.fault = undefined;
  await app.restart();

  assert.deepEqual(await app.stored(), [dog.fact]);
});

scenario("what is said to a slow store is there after a flush and a restart", sample, async (app) => {
  app.store.fault = 200;
  await app.ask(dog.fact);

  await app.restart();
  app.store.fault = undefined;

  assert.deepEqual(await app.stored(), [dog.fact]);
});

/** What each hook returns while it works. */
const hooks = {
  countTokens: (text) => Math.ceil(text.length / 4),
  embed: async (texts) => texts.map((text) => (text.includes("dog") ? [1, 0] : [0, 1])),
  extract: async () => [],
  traceSink() {},
  waitUntil() {},
  onContext() {},
};
const failures = {
  throws() {
    throw new Error("The hook is broken.");
  },
  rejects: () => Promise.reject(new Error("The hook is broken.")),
};

for (const [how, fail] of Object.entries(failures)) {
  for (const [name, work] of Object.entries(hooks)) {
    scenario(
      `a ${name} that ${how} leaves the turn running, and the next has memory`,
      sample,
      async (app) => {
        let current = work;
        const hook = { [name]: (...args) => current(...args) };
        await app.restart(name === "onContext" ? {} : hook);
        await app.remember(dog.fact);
        const chat = app.chat({ model: app.wrap(name === "onContext" ? hook : {}) });

        current = fail;
        const during = await chat.say(`${car.fact} ${dog.question}`);
        await takeErrors(app);
        current = work;
        const after = await chat.say(dog.question);

        assert.equal(during.text, "OK.");
        assert.match(after.shown, /Biscuit/);
      },
    );
  }

  scenario(`an onError that ${how} leaves the turn running`, sample, async (app, t) => {
    await app.remember(dog.fact);
    const onError = t.mock.fn(fail);
    await app.restart({ onError });

    app.store.fault = "throw";
    const during = await app.ask(dog.question);
    app.store.fault = undefined;

    assert.equal(during.text, "OK.");
    assert.notEqual(onError.mock.callCount(), 0);
    assert.match((await app.ask(dog.question)).shown, /Biscuit/);
  });
}
