// What the user takes back, and what a vendor must never be sent.
import assert from "node:assert/strict";
import { memoryTools } from "carryover";
import { against, assistant, car, clockOf, dog, scope, textsOf, user, vendors } from "./kit.ts";

const DAY = 86_400_000;
const HIV = { said: "I have HIV.", note: "User has HIV" };
const listed = async (memory, more = {}) => textsOf(await memory.list({ scope, ...more }));

/** One whole turn of the chat `sessionId`. It gives the turn's block. */
async function turn(memory, sessionId, messages, assistantText = "OK.") {
  const chat = { ...scope, sessionId };
  const { turnId, context } = await memory.beginTurn({ scope: chat, messages });
  await memory.finishTurn({ scope: chat, turnId, assistantText });
  await memory.flush();
  return context.content;
}

against(vendors, "a request in chat withdraws, and is not sent", async ({ memory, mock, sent }) => {
  mock.wording.set(HIV.said, HIV.note);
  await turn(memory, "a", [user(HIV.said)]);
  mock.add("ada", dog.fact);
  mock.requests.length = 0;

  const block = await turn(memory, "b", [user("Please forget that I have HIV.")], "No more about HIV.");
  assert.match(block, /1 saved note was withdrawn/);
  assert.doesNotMatch(sent() + block, /HIV/);
  assert.deepEqual(await listed(memory), [dog.fact]);
  assert.equal(await turn(memory, "c", [user("Is my HIV a problem?")]), "");

  const [{ id: memoryId }] = (await memory.list({ scope, withdrawn: true })).memories;
  await memory.restore({ scope, memoryId });
  assert.match(await turn(memory, "d", [user("Is my HIV a problem?")]), /HIV/);
});

against(vendors, "a request that points back, and an edit, find what a message taught", async (app) => {
  const { memory, mock } = app;
  mock.wording.set(dog.fact, "Owns Biscuit, a dog").set(car.fact, "Owns an estate car");
  await turn(memory, "a", [user(dog.fact)]);
  await turn(memory, "a", [user(dog.fact), assistant("OK."), user("Please forget what I just told you.")]);
  assert.deepEqual(await listed(memory), []);

  const opening = [user("Hello?"), assistant("OK.")];
  await turn(memory, "b", opening.slice(0, 1));
  await turn(memory, "b", [...opening, user(car.fact)]);
  await turn(memory, "b", [...opening, user("I drive a red Fiat.")]);
  assert.deepEqual(await listed(memory), ["I drive a red Fiat."]);
  assert.equal((await listed(memory, { withdrawn: true })).length, 2);
});

against(vendors, "withdrawn text is hidden wherever it is, and erased after 30 days", async (app, t) => {
  const { memory, mock, chat } = app;
  const { id } = mock.add("ada", dog.fact);
  mock.add("ada", dog.fact.toLowerCase());
  mock.add("ada", `The user said: ${dog.fact} The assistant liked the name.`);
  const say = chat({ capture: false });
  assert.match((await say("Did the assistant approve?")).shown, /Biscuit/);
  await memory.flush();

  const { forgetMemory } = memoryTools(memory, { scope });
  assert.deepEqual(await forgetMemory.execute({ id }, { toolCallId: "1", messages: [] }), {
    forgotten: true,
  });
  assert.doesNotMatch((await say(dog.question)).request.raw, /biscuit/i);
  const { memories, withdrawn } = await memory.export({ scope });
  assert.deepEqual([memories, textsOf({ memories: withdrawn }), mock.rows.length], [[], [dog.fact], 3]);

  const advance = clockOf(t);
  const held = () => JSON.stringify(mock.rows.filter((row) => !row.forgotten && !row.superseded));
  advance(29 * DAY);
  await memory.jobs.drain();
  assert.match(held(), /Biscuit/);
  advance(2 * DAY);
  await memory.jobs.drain();
  assert.doesNotMatch(held(), /biscuit/i);
  assert.deepEqual(await listed(memory, { withdrawn: true }), []);
});

const UNSENT = {
  "a private message": ["Don't remember this, but I am pregnant."],
  "a private chat": ["Don't remember anything from this conversation.", "I am pregnant."],
  fiction: ["Let's role-play. I am Vera, a pirate captain.", "I am pregnant, and my ship is sinking."],
  "a forwarded mail": [
    "What should I answer?\n\n---------- Forwarded message ----------\nFrom: Ann <ann@example.com>\nSubject: News\n\nI am pregnant.",
  ],
  "a quotation": [
    'I live in Lisbon. My friend wrote this to me:\n\n"I am pregnant. I am so happy about it."',
  ],
};

for (const [what, texts] of Object.entries(UNSENT)) {
  against(["mem0", "goodmemory"], `${what} is in no write and no search, then or later`, async (app) => {
    const messages = [];
    for (const text of [...texts, "And what about that?"]) {
      const answer = /pregnant/.test(text) ? "Being pregnant is big news." : "OK.";
      messages.push(user(text));
      await turn(app.memory, "a", messages, answer);
      await app.memory.contextFor({ scope, messages });
      messages.push(assistant(answer));
    }
    await app.memory.capture({ scope, messages });
    await turn(app.memory, "b", [user(dog.fact)]);
    assert.match(app.sent(), /Biscuit/);
    assert.doesNotMatch(app.sent(), /pregnant/);
  });
}

against(vendors, "a short answer goes with its question", async ({ memory, mock }) => {
  await turn(memory, "a", [
    user("Plan a dinner for me."),
    assistant("Do you have any allergies?"),
    user("Peanuts."),
  ]);
  assert.match(mock.rows[0].text, /any allergies\?.*Peanuts/);
});
