import assert from "node:assert/strict";
import { assertAppendOnly, car, claude, dog, everywhere, scenario, sister } from "./app.ts";

const responses = everywhere.filter(({ api }) => api === "responses");

// `after` gives the provider's options to go on from the mock's reply of that number, or to begin if it is 0.
for (const { name, list, after } of [
  {
    name: "previous_response_id",
    list: responses,
    after: (reply) => ({ openai: { previousResponseId: reply ? `resp_${reply}` : undefined } }),
  },
  { name: "an OpenAI conversation", list: responses, after: () => ({ openai: { conversation: "conv_1" } }) },
  {
    name: "an Anthropic thread",
    list: claude.filter(({ name }) => name.startsWith("ai 7")),
    after: (reply) => ({
      anthropic: {
        thinking: { type: "adaptive" },
        thread: reply ? { type: "continue", previousMessageId: `msg_${reply}` } : { type: "create" },
      },
    }),
  },
]) {
  scenario(`with ${name}, each memory is sent once`, list, async (app) => {
    await app.ask("I'm allergic to sesame");
    await app.remember(dog.fact, car.fact, sister.fact);
    await app.ask(dog.question, { providerOptions: after(0) });
    await app.ask(car.question, { providerOptions: after(2) });
    await app.restart();

    const { request, shown } = await app.ask(`${dog.question} ${sister.question}`, {
      providerOptions: after(3),
    });

    assert.deepEqual(shown.match(/sesame|Biscuit|green|Lisbon/g).sort(), [
      "Biscuit",
      "Lisbon",
      "green",
      "sesame",
    ]);
    assert.doesNotMatch(request.raw, /Biscuit/);
    assertAppendOnly(app.models.requests.slice(1));
  });
}
