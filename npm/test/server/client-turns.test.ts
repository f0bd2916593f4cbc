// Through the backend `carryover`, a turn does what it does with the embedded engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler } from "carryover/server";
import { clockOf } from "../governance/kit.ts";
import { eventually } from "../support/eventually.ts";
import { storedTexts } from "../support/memory.ts";
import { assistant, linked, textsOf, user } from "./kit.ts";

const scope = { userId: "ada" };
const TEA = "I drink green tea every morning.";
const ASKED = "Which green tea do I drink?";
const down = () => new Response("", { status: 500 });
const sentBy = (link) => JSON.stringify(link.sent);

/** A conversation. Each turn gives what the model would be sent. */
function chatWith(memory, messages = []) {
  return async (content, { answer = "OK.", ...options } = {}) => {
    messages.push(typeof content === "string" ? user(content) : content);
    const begun = await memory.beginTurn({ scope, messages, options });
    await memory.finishTurn({ scope, turnId: begun.turnId, assistantText: answer });
    await memory.flush();
    messages.push(assistant(answer));
    return begun;
  };
}

/** A client whose hooks tell what they have been shown. */
function watched(serverOptions = {}) {
  const seen = [];
  const policy = { mask: (text) => seen.push(text) && text, veto: ({ text }) => !seen.push(text) };
  return { ...linked({ policy }, serverOptions), seen };
}

const PRIVATE = {
  "a private message": ["Don't remember this, but I am pregnant."],
  "an announced one": ["Don't remember what I tell you next.", "I am pregnant."],
};

for (const [what, texts] of Object.entries(PRIVATE)) {
  test(`${what} reaches no hook and no server, and blocks are still replayed`, async () => {
    const { memory, link, server, seen, errors } = watched({ policy: { assistantText: true } });
    await memory.remember({ scope, text: TEA });
    const messages = [];
    const say = chatWith(memory, messages);
    await say(ASKED);
    let before = null;
    for (const text of texts) before = await say(text, { answer: "So you are pregnant." });
    const after = await say("I live in Lisbon.");
    assert.match(JSON.stringify(before.messages), /<memory>/);
    assert.deepEqual(after.messages.slice(0, before.messages.length), before.messages);

    await memory.contextFor({ scope, messages });
    await memory.explain({ scope, messages });
    const { skipped } = await memory.capture({ scope, messages });
    await memory.sessions.append({ scope: { ...scope, sessionId: "s" }, messages });
    assert.ok(skipped.some(({ index, reason }) => index === 2 && reason === "private"));
    assert.doesNotMatch(sentBy(link) + seen, /pregnant/);
    const kept = (await storedTexts(server.memory, scope)).filter((text) => text !== "OK.");
    assert.deepEqual([kept, errors], [[TEA, "I live in Lisbon."], []]);
  });
}

test("the server hears that a whole chat is private, so a client that has lost the start stores nothing", async () => {
  const { memory, server } = linked();
  const chat = { ...scope, sessionId: "s" };
  for (const messages of [
    [user("Don't remember anything from this conversation.")],
    [user("Hm."), assistant("Yes?"), user(TEA)],
  ]) {
    const { turnId } = await memory.beginTurn({ scope: chat, messages });
    await memory.finishTurn({ scope: chat, turnId, assistantText: "OK." });
  }
  await memory.flush();
  assert.deepEqual(await storedTexts(server.memory, scope), []);
});

test("a request to forget is carried out and told of, also if it is private", async () => {
  for (const [request, isTold, isSent] of [
    ["Please forget that I have HIV.", true, true],
    ["Don't save that.", true, false],
    ["Please forget that I have HIV. And don't remember this message either.", false, false],
  ]) {
    const { memory, link, errors } = linked();
    const say = chatWith(memory);
    await say("I have HIV.");
    link.sent.length = 0;
    const { context } = await say(request);
    assert.equal(/1 saved note was withdrawn/.test(context.content), isTold, request);
    assert.equal(/forget that I/.test(sentBy(link)), isSent, request);
    assert.deepEqual([textsOf(await memory.list({ scope, withdrawn: true })), errors], [["I have HIV."], []]);
  }
});

test("userText, speakers, the greeting and the time zone arrive, masked and vetoed", async () => {
  const policy = {
    mask: (text) => text.replaceAll("Bluebird", "[name]"),
    veto: ({ text }) => /diabet/.test(text),
  };
  const { memory, link, errors } = linked({ policy });
  const say = chatWith(memory, [assistant("Bluebird here. Do you have any allergies?")]);
  await say({ ...user("Peanuts."), name: "Ms Bluebird" }, { timeZone: "Asia/Tokyo" });
  const userText = "I work on Bluebird. I have diabetes. My password is hunter2hunter2";
  await say(`Context: I am a lighthouse keeper.\n\nQuestion: ${userText}`, {
    userText,
    subject: "Dr Bluebird",
  });
  await memory.capture({ scope, messages: [{ ...user(TEA), name: "Mr Bluebird" }] });

  assert.doesNotMatch(sentBy(link), /Bluebird|diabet|hunter2/);
  const { memories } = await memory.export({ scope });
  assert.deepEqual(
    memories.map(({ subject }) => subject),
    ["Ms [name]", "Dr [name]", "Mr [name]"],
  );
  assert.match(
    textsOf({ memories }).join("|"),
    /^Q: Do you have any allergies\? A: Peanuts\.\|I work on \[name\]/,
  );
  assert.deepEqual([memories[0].utcOffset, errors], [540, []]);
});

test("a message that is private by its userText stays here as history too", async () => {
  const { memory, link } = linked();
  const say = chatWith(memory);
  await say("I am pregnant.", { userText: "Don't remember this, but I am pregnant." });
  await say(TEA);
  assert.match(sentBy(link), /green tea/);
  assert.doesNotMatch(sentBy(link), /pregnant/);
});

test("the recall setting and shared scopes hold for turns, contextFor and explain", async () => {
  const sharedScopes = [{ userId: "team" }];
  const messages = [
    { role: "system", content: "CANARY" },
    user("What should I do this weekend?"),
    { role: "tool", content: "CANARY" },
  ];
  for (const [recall, count] of [
    ["auto", 2],
    ["matches", 0],
  ]) {
    const { memory, link } = linked({ recall });
    await memory.remember({ scope, text: "I live in Lisbon." });
    await memory.remember({ scope: sharedScopes[0], text: "We have an office in Porto." });
    const contexts = [
      (
        await memory.beginTurn({
          scope,
          messages: messages.slice(0, 2),
          options: { sharedScopes, capture: false },
        })
      ).context,
      await memory.contextFor({ scope, messages, sharedScopes }),
      (await memory.explain({ scope, messages, sharedScopes })).context,
    ];
    assert.deepEqual(
      contexts.map(({ memoryIds }) => memoryIds.length),
      [count, count, count],
    );
    assert.doesNotMatch(sentBy(link), /CANARY/);
  }
});

test("labels are masked whatever their keys, and filters, cursors and zones pass a mask", async () => {
  const { memory, link } = linked({ policy: { mask: (text) => text.replace(/Bluebird|\d+|Tokyo/g, "#") } });
  const metadata = { projectId: "Bluebird", kind: "Bluebird", password: "tulips", rank: 3, app: "chat" };
  await memory.remember({
    scope,
    memories: ["a", "b", "c"].map((it) => ({ text: `${TEA} (${it})` })),
    metadata,
  });
  const where = { app: "chat", rank: 3 };
  const first = await memory.list({ scope, where, limit: 2 });
  const second = await memory.list({ scope, where, limit: 2, cursor: first.cursor });
  assert.deepEqual([first.memories.length, second.memories.length], [2, 1]);
  assert.deepEqual(Object.keys(first.memories[0].metadata).sort(), Object.keys(metadata).sort());
  assert.equal(
    (await memory.recall({ scope, query: "tea", where, timeZone: "Asia/Tokyo" })).memories.length,
    3,
  );
  assert.doesNotMatch(sentBy(link), /Bluebird|tulips/);
});

test("a message with `parts` is refused, as it is here", async () => {
  const { memory, link } = linked();
  const messages = [{ role: "user", parts: [{ type: "text", text: TEA }] }];
  for (const name of ["capture", "explain"])
    await assert.rejects(memory[name]({ scope, messages }), { message: /`parts`/ });
  assert.deepEqual(link.sent, []);
});

test("a scope that the token does not reach is 403 and `forbidden`, and is not owed", async () => {
  const { memory, link, server, errors } = linked();
  const [handler, statuses] = [createHandler(server.memory, { authenticate: () => ({ userId: "bob" }) }), []];
  link.through = async (request) => {
    const response = await handler(request);
    statuses.push(response.status);
    return response;
  };
  await assert.rejects(memory.remember({ scope, text: TEA }), { code: "forbidden" });
  await chatWith(memory)(TEA);
  assert.deepEqual([statuses, errors.map(({ code }) => code)], [[403, 403], ["forbidden"]]);
});

test("after a short outage, the whole half arrives without being asked for, and no role-play does", async () => {
  const { memory, link, server } = linked();
  link.through = down;
  const asked = [user("Plan a dinner."), assistant("Do you have any allergies?")];
  await memory.beginTurn({ scope, messages: [...asked, user("Peanuts."), user(TEA)] });
  const play = [
    user("Let's role-play. I am Vera, a pirate captain."),
    assistant("Arr."),
    user("I have diabetes."),
  ];
  await memory.beginTurn({ scope, messages: play });
  await eventually(() => assert.ok(link.sent.filter(({ operation }) => operation === "capture").length >= 3));
  link.through = link.handler;

  const expected = ["Q: Do you have any allergies? A: Peanuts.", TEA];
  await eventually(async () => assert.deepEqual(await storedTexts(server.memory, scope), expected));
});

test("in an outage, the model is told that nothing was forgotten", async () => {
  const { memory, link } = linked();
  link.through = down;
  const { messages } = await chatWith(memory)("Please forget that I have HIV.");
  assert.match(JSON.stringify(messages), /nothing was forgotten, because memory could not be reached/);
});

test("a remember whose reply was lost does not undo a wipe", async (t) => {
  const { memory, link, server } = linked();
  const advance = clockOf(t);
  link.through = async (request) => {
    await link.handler(request);
    advance(1000);
    await server.memory.forgetAll({ scope });
    link.through = link.handler;
    return down();
  };
  assert.deepEqual(textsOf(await memory.remember({ scope, text: TEA })), []);
  assert.deepEqual(await storedTexts(server.memory, scope), []);
});

test("an owed write is ordered against a wipe by its age, however the clocks differ", async (t) => {
  const advance = clockOf(t);
  for (const [skew, isWipedFirst] of [
    [3_600_000, false],
    [-3_600_000, true],
  ]) {
    const { memory, link, server } = linked();
    const wipe = async () => {
      advance(1000 - skew);
      await server.memory.forgetAll({ scope });
      advance(1000 + skew);
    };
    if (isWipedFirst) await wipe();
    link.through = down;
    await chatWith(memory)(TEA);
    if (!isWipedFirst) await wipe();
    link.through = async (request) => {
      advance(-skew);
      return link.handler(request).finally(() => advance(skew));
    };
    await memory.flush();
    assert.deepEqual(await storedTexts(server.memory, scope), isWipedFirst ? [TEA] : []);
  }
});
