import assert from "node:assert/strict";
import { faultyStore, testMemory } from "../support/memory.ts";
import { blocksIn } from "../support/models/index.ts";
import {
  assertAppendOnly,
  car,
  claude,
  dog,
  scenario,
  scope,
  sister,
  takeErrors,
  toolCall,
  withTool,
} from "./app.ts";

const thoughtsIn = ({ prompt }) => prompt.filter(({ type }) => type === "thinking").length;
const refusalsIn = ({ requests }) => requests.filter(({ refused }) => refused).length;

/** A conversation of two turns, each with a block and signed thinking. The first has a tool loop. */
async function converse(app) {
  const [dogId, carId] = await app.remember(dog.fact, car.fact, sister.fact);
  const chat = app.chat({ system: "Be brief.", ...withTool(app) });
  app.models.script(toolCall, "First answer.", "Second answer.");
  await chat.say(dog.question);
  const { request, blocks } = await chat.say(car.question);
  assert.deepEqual([blocks.length, thoughtsIn(request)], [2, 2]);
  return { chat, dogId, carId };
}

/** Asserts that, after the given turn, the conversation is append-only again and keeps its new thinking. */
async function assertSettles(chat, turn) {
  const [next, last] = [await chat.say("Thanks!"), await chat.say("Bye!")];
  assertAppendOnly([turn.request, ...next.requests, ...last.requests]);
  assert.equal(thoughtsIn(last.request), thoughtsIn(turn.request) + 2);
}

const forget = (app, memoryId) => app.memory.forget({ scope, memoryId });
const revise = (app, memoryId) =>
  app.memory.revise({ scope, memoryId, text: "My dog is called Waffle.", reason: "Renamed" });

async function loseRecords(app) {
  const data = await app.memory.export({ scope });
  await app.restart({ store: faultyStore() });
  await app.memory.import({ scope, data });
}

// `thoughts` is how many of the three earlier thinking blocks still reach the model.
// `retries` is 1 only where nothing tells the middleware in advance that the prefix changed.
for (const { after, change, thoughts, retries = 0, gone } of [
  { after: "nothing", change() {}, thoughts: 3 },
  { after: "a restart", change: (app) => app.restart(), thoughts: 3 },
  { after: "a regenerate", change: (_, { chat }) => chat.say(chat.rewind()), thoughts: 3 },
  {
    after: "an edit of the last message",
    change: (_, { chat }) => chat.rewind(),
    thoughts: 2,
    gone: /Volvo/,
  },
  {
    after: "an edit of the first message",
    change: (_, { chat }) => chat.rewind(0),
    thoughts: 0,
    gone: /Biscuit/,
  },
  { after: "trimming", change: (_, { chat }) => chat.trim(), thoughts: 0, retries: 1, gone: /Biscuit/ },
  {
    after: "forgetting what the first block shows",
    change: (app, { dogId }) => forget(app, dogId),
    thoughts: 0,
    gone: /Biscuit/,
  },
  {
    after: "forgetting what the second block shows",
    change: (app, { carId }) => forget(app, carId),
    thoughts: 2,
    gone: /green/,
  },
  { after: "a revise", change: (app, { dogId }) => revise(app, dogId), thoughts: 0, gone: /Biscuit/ },
  {
    after: "a forget and a restart",
    change: (app, { dogId }) => forget(app, dogId).then(() => app.restart()),
    thoughts: 0,
    gone: /Biscuit/,
  },
  {
    after: "a forget by another instance",
    change: (app, { dogId }) =>
      app.memory.flush().then(() => forget(testMemory({ store: app.store }), dogId)),
    thoughts: 0,
    gone: /Biscuit/,
  },
  {
    after: "forgetting everything",
    change: (app) => app.memory.forgetAll({ scope }).then(() => app.remember(sister.fact)),
    thoughts: 0,
    retries: 1,
    gone: /Biscuit|green/,
  },
  { after: "lost replay records", change: loseRecords, thoughts: 0, retries: 1 },
]) {
  scenario(`signed thinking after ${after}`, claude, async (app) => {
    const conversation = await converse(app);
    await change(app, conversation);
    assert.equal(refusalsIn(app.models), 0);

    const turn = await conversation.chat.say(sister.question);

    assert.match(turn.shown, /Lisbon/);
    assert.ok(refusalsIn(turn) <= retries, turn.requests[0].refused);
    assert.equal(thoughtsIn(turn.request), thoughts);
    if (gone) assert.doesNotMatch(turn.shown, gone);
    await assertSettles(conversation.chat, turn);
  });
}

scenario("both branches of a regenerated turn go on", claude, async (app) => {
  const { chat } = await converse(app);
  const original = [...chat.messages];
  await app.remember("I also drive a red Volvo van.");

  const regenerated = await chat.say(chat.rewind());
  await assertSettles(chat, regenerated);
  chat.messages = original;

  assert.match(regenerated.shown, /van/);
  assertAppendOnly([app.models.requests[2], ...(await chat.say("Thanks!")).requests]);
});

for (const [name, change] of Object.entries({ forget, revise })) {
  scenario(`a ${name} in the middle of a tool loop takes effect at the next step`, claude, async (app) => {
    const [id] = await app.remember(dog.fact);
    const chat = app.chat(withTool(app));
    app.models.script(toolCall, "Done.");

    const turn = await chat.say(
      dog.question,
      withTool(app, () => change(app, id).then(() => "Done.")),
    );

    assert.match(blocksIn(turn.requests[0]).join(), /Biscuit/);
    assert.doesNotMatch(turn.request.raw, /Biscuit/);
    assert.equal(refusalsIn(turn), 0);
    await assertSettles(chat, turn);
  });
}

scenario("at the replay cap the old blocks go, once", claude, async (app) => {
  await app.restart({ countTokens: (text) => text.length, tokenBudget: 400, replayBudget: 800 });
  // They are far apart in meaning, so that each question brings a block of its own.
  const things = "kettle passport violin mortgage glacier bicycle lantern marathon dentist tulip".split(" ");
  await app.remember(...things.map((thing) => `The ${thing} comes first.`));
  const chat = app.chat();

  const turns = [];
  for (const thing of things) turns.push(await chat.say(`Tell me something about the ${thing}, please?`));

  const counts = turns.map(({ blocks }) => blocks.length);
  const cap = counts.indexOf(1, 1);
  assert.ok(cap > 1, `blocks in each request: ${counts}`);
  assert.equal(counts[cap + 1], 2);
  assertAppendOnly(turns.slice(0, cap).flatMap(({ requests }) => requests));
  assertAppendOnly(turns.slice(cap, cap + 2).flatMap(({ requests }) => requests));
  assert.equal(refusalsIn(app.models), 0);
  for (const { blocks } of turns) assert.ok(blocks.slice(0, -1).join("").length <= 800);
});

for (const cold of [false, true]) {
  scenario(
    `signed thinking through a store outage, on a ${cold ? "new" : "warm"} instance`,
    claude,
    async (app) => {
      const { chat } = await converse(app);
      await (cold ? app.restart() : app.memory.flush());

      app.store.fault = "throw";
      app.models.script(toolCall, "Third answer.");
      const during = await chat.say("Anything else?");
      await takeErrors(app);
      app.store.fault = undefined;
      const after = await chat.say(sister.question);

      assert.equal(during.text, "Third answer.");
      assert.match(after.shown, /Lisbon/);
      await assertSettles(chat, after);
    },
  );
}

scenario("an assistant message of thinking alone does not become an empty one", claude, async (app) => {
  const [id] = await app.remember(dog.fact);
  const chat = app.chat();
  app.models.script({ text: [] });
  await chat.say(dog.question);

  await forget(app, id);

  assert.equal((await chat.say("Hello?")).text, "OK.");
});

scenario("a conversation begun without the middleware keeps its thinking", claude, async (app) => {
  await app.remember(dog.fact);
  const chat = app.chat();

  await chat.say(car.question, { model: app.bare });
  const { shown } = await chat.say(dog.question);

  assert.match(shown, /Biscuit/);
  assertAppendOnly(app.models.requests);
});

scenario("a refusal that no repair cures reaches the caller", claude, async (app) => {
  const { chat } = await converse(app);
  await loseRecords(app);
  const before = app.models.requests.length;
  app.models.script({ status: 400 }, { status: 400 });

  await assert.rejects(chat.say(sister.question), /Scripted HTTP 400/);

  // Ours and the caller's own, each with at most one repair.
  assert.ok(app.models.requests.length - before <= 4);
});
