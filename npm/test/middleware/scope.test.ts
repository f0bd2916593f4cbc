import assert from "node:assert/strict";
import { memoryMiddleware } from "carryover";
import { storedTexts, testMemory } from "../support/memory.ts";
import { blocksIn } from "../support/models/index.ts";
import { assertUnchanged, car, dog, everywhere, sample, scenario, scope, takeErrors } from "./app.ts";

scenario("one wrapped model serves many users at once", everywhere, async (app) => {
  const model = app.wrap({ scope: undefined });
  const users = Array.from({ length: 8 }, (_, index) => ({ userId: `user${index}` }));
  const factOf = ({ userId }) => `My dog is called Rex-${userId}.`;
  const askAll = (contentOf) =>
    Promise.all(users.map((scope) => app.ask(contentOf(scope), { model, carryover: { scope } })));

  await askAll(factOf);
  await askAll(({ userId }) => `${dog.question} Sign it ${userId}`);

  for (const user of users) {
    const request = app.models.requests.find(({ raw }) => raw.includes(`Sign it ${user.userId}`));
    assert.deepEqual(
      blocksIn(request)
        .join()
        .match(/Rex-\w+/g),
      [`Rex-${user.userId}`],
    );
    assert.deepEqual(
      (await app.stored(user)).filter((text) => text.includes("Rex")),
      [factOf(user)],
    );
  }
});

scenario("two users with the same history do not share a replay", sample, async (app) => {
  await app.remember(dog.fact);
  const chat = app.chat();
  await chat.say(dog.question);

  const { blocks } = await chat.say("Thanks!", { carryover: { scope: { userId: "bob" } } });

  assert.deepEqual(blocks, []);
});

scenario("a call's scope replaces the wrapper's, and never merges with it", sample, async (app) => {
  const model = app.wrap({ scope: { ...scope, tenantId: "acme" } });

  const { request } = await app.ask(car.fact, { model, carryover: { scope: { userId: "bob" } } });

  assert.deepEqual(await app.stored({ userId: "bob" }), [car.fact]);
  assert.deepEqual(await app.stored({ userId: "bob", tenantId: "acme" }), []);
  assert.deepEqual(await app.stored({ ...scope, tenantId: "acme" }), []);
  assert.doesNotMatch(request.raw, /carryover|bob/);
});

scenario("a call's scope reaches each of two middlewares, and no gateway", sample, async (app) => {
  const inner = testMemory({ timeoutMs: 30_000 }).memory;
  const sent = [];
  const gateway = { transformParams: async ({ params }) => sent.push(JSON.stringify(params)) && params };
  const middleware = [memoryMiddleware(app.memory, { scope }), memoryMiddleware(inner, { scope }), gateway];
  const bob = { userId: "bob" };

  await app.ask(car.fact, {
    model: app.ai.wrapLanguageModel({ model: app.bare, middleware }),
    carryover: { scope: bob },
  });

  assert.deepEqual([await storedTexts(inner, bob), await storedTexts(inner, scope)], [[car.fact], []]);
  assert.doesNotMatch(sent[0], /carryover|bob/);
});

scenario("sessions of one user share a memory", sample, async (app) => {
  const inSession = (sessionId) => ({ carryover: { scope: { ...scope, sessionId } } });
  await app.ask(dog.fact, inSession("monday"));

  assert.match((await app.ask(dog.question, inSession("friday"))).shown, /Biscuit/);
});

for (const [name, wrapperScope, carryover] of [
  ["no scope", undefined, undefined],
  ["an empty user id", { userId: "" }, undefined],
  ["an empty user id on the call", scope, { scope: { userId: "" } }],
  ["a missing user id on the call", scope, { scope: { userId: undefined } }],
  ["a null scope on the call", scope, { scope: null }],
  ["a string for a scope on the call", scope, { scope: "bob" }],
]) {
  scenario(`a turn with ${name} runs without memory, and onError hears of it`, sample, async (app) => {
    await app.remember(dog.fact);

    await assertUnchanged(app, `${car.fact} ${dog.question}`, {
      model: app.wrap({ scope: wrapperScope }),
      carryover,
    });

    assert.match((await takeErrors(app))[0].message, /scope|userId/i);
    assert.deepEqual(await app.stored(), [dog.fact]);
  });
}

scenario("a call that misspells its scope does not get the wrapper's", sample, async (app) => {
  await app.remember(dog.fact);

  const { request } = await app.ask(`${car.fact} ${dog.question}`, { carryover: { userId: "bob" } });

  assert.deepEqual(blocksIn(request), []);
  assert.deepEqual(await app.stored(scope), [dog.fact]);
  assert.match((await takeErrors(app))[0].message, /has `userId`/);
});
