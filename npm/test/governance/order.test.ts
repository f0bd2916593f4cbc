// Whatever order the writes arrive in, the statement that was made last reads as the current one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assistant, clockOf, DAY, scope, setUp, user } from "./kit.ts";

const [BERLIN, LISBON] = ["I live in Berlin", "I moved to Lisbon"];

async function homes(memory) {
  const { content } = await memory.contextFor({ scope, messages: [user("Where do I live?")] });
  return content.match(/Berlin|Lisbon/g);
}

test("regenerating an old turn does not make its statement the latest", async (t) => {
  const { memory, turn } = setUp();
  const wait = clockOf(t);
  const old = [user("hi"), assistant("Hello."), user(BERLIN)];
  await turn(old);
  wait(DAY);
  await turn([user(LISBON)]);
  wait(DAY);
  await turn(old);
  assert.deepEqual(await homes(memory), ["Berlin", "Lisbon"]);
});

test("a statement that is repeated in one call takes the later place", async () => {
  const { memory } = setUp();
  await memory.capture({ scope, messages: [BERLIN, LISBON, BERLIN].map(user) });
  assert.deepEqual(await homes(memory), ["Lisbon", "Berlin"]);
});

test("`extract` cannot supersede a memory with an older statement", async () => {
  const extract = ({ messages, existing }) => [{ text: messages[0].content, supersedes: existing[0]?.id }];
  const { memory } = setUp({ extract });
  await memory.capture({ scope, messages: [{ ...user(LISBON), at: "2026-06-01" }] });
  await memory.capture({ scope, messages: [{ ...user(BERLIN), at: "2020-01-01" }] });
  assert.deepEqual(await homes(memory), ["Berlin", "Lisbon"]);
});

test("later news of health does not crowd an allergy out of the profile", async () => {
  const { memory } = setUp();
  const news = Array.from({ length: 30 }, (_, week) => `I am ${week + 5} weeks pregnant and feel fine.`);
  await memory.capture({ scope, messages: ["I'm allergic to sesame.", ...news].map(user) });
  const { content } = await memory.contextFor({
    scope,
    messages: [user("Order me some hummus")],
    recall: "matches",
  });
  assert.match(content, /sesame/);
  assert.doesNotMatch(content, /I am 5 weeks/);
});
