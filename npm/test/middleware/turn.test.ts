import assert from "node:assert/strict";
import { isBlock } from "../support/models/index.ts";
import { assertAppendOnly, car, dog, everywhere, listenToCapture, sample, scenario, sister } from "./app.ts";

scenario("what is said in one conversation is recalled in the next", everywhere, async (app) => {
  await app.ask(dog.fact);
  app.models.script("Biscuit.");

  const { text, request, blocks, added } = await app.ask(dog.question);

  assert.equal(text, "Biscuit.");
  assert.equal(blocks.length, 1);
  assert.match(blocks[0], /Biscuit/);
  assert.deepEqual(
    request.prompt.map(({ joined, ...part }) => part),
    [
      { role: "user", type: "text", text: dog.question },
      { role: "user", type: "text", text: blocks[0] },
    ],
  );
  assert.doesNotMatch(JSON.stringify(added), /<memory>/);
});

scenario("a plain prompt string is a turn too", sample, async (app) => {
  await app.call({ prompt: dog.fact });
  assert.match((await app.call({ prompt: dog.question })).shown, /Biscuit/);
});

scenario("turns that recall different facts only add to the prompt", everywhere, async (app) => {
  await app.remember(dog.fact, car.fact, sister.fact);
  const chat = app.chat({ system: "Be brief." });

  await chat.say(dog.question);
  await chat.say("Thanks!");
  const { blocks } = await chat.say(car.question);

  assertAppendOnly(app.models.requests);
  assert.deepEqual(
    blocks.map((block) => block.match(/Biscuit|Volvo|Lisbon/g)),
    [["Biscuit"], ["Volvo"]],
  );
});

scenario("what the prompt already shows is not shown again", sample, async (app) => {
  await app.remember(dog.fact);
  const chat = app.chat();

  await chat.say(dog.question);
  await chat.say(car.fact);
  await chat.say(car.question);
  const { request, shown } = await chat.say(dog.question);

  assert.equal(request.prompt.filter(isBlock).length, 1);
  assert.doesNotMatch(shown, /Volvo/);
});

scenario("each half of each turn is captured once", everywhere, async (app) => {
  const captured = await listenToCapture(app);
  app.models.script({ text: ["Hel", "lo"] }, "Nice car.");
  const chat = app.chat();

  await chat.say(dog.fact);
  await app.memory.flush();
  await chat.say(car.fact);

  assert.deepEqual(await captured(), [
    `user: ${dog.fact}`,
    "assistant: Hello",
    `user: ${car.fact}`,
    "assistant: Nice car.",
  ]);
});

scenario("history that is sent again is stored once", sample, async (app) => {
  const chat = app.chat();
  await chat.say(dog.fact);
  await chat.say(car.fact);

  assert.deepEqual((await app.stored()).sort(), [car.fact, dog.fact]);
});

scenario("only the latest turn is captured", sample, async (app) => {
  const chat = app.chat();
  await chat.say(dog.fact, { model: app.bare });
  await chat.say(car.fact);

  assert.deepEqual(await app.stored(), [car.fact]);
});

scenario("a new conversation with the same opening is recalled afresh", everywhere, async (app) => {
  await app.remember(dog.fact);
  app.models.script("Biscuit.", "Biscuit, or Waffle.");
  const [older, newer] = [app.chat(), app.chat()];

  const olderOpening = await older.say(dog.question);
  await app.remember("My other dog is called Waffle.");
  const newerOpening = await newer.say(dog.question);

  assert.doesNotMatch(olderOpening.shown, /Waffle/);
  assert.match(newerOpening.shown, /Waffle/);
  assertAppendOnly([olderOpening.request, ...(await older.say("Thanks!")).requests]);
  assertAppendOnly([newerOpening.request, ...(await newer.say("Thanks!")).requests]);
});
