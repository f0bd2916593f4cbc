import assert from "node:assert/strict";
import { assertOneBlockEach, clientTest, drain, messages, QUESTION } from "./kit.ts";

const chat = { model: "gpt-5-mini", messages };
const responses = { model: "gpt-5-mini", input: QUESTION };
const claude = { model: "claude-sonnet-5-5", max_tokens: 100, messages };
const schema = { type: "object", properties: {} };
const chatTools = [
  {
    type: "function",
    function: { name: "look", description: "", parameters: schema, function: () => "seen" },
  },
];
const claudeTools = [{ name: "look", input_schema: schema, run: () => "seen", parse: (input) => input }];

/** Each calls one helper, and gives something that holds the answer. */
const helpers = {
  "chat create": ({ openai }) => openai.chat.completions.create(chat),
  "chat withResponse": async ({ openai }) => {
    const { data, response } = await openai.chat.completions.create(chat).withResponse();
    assert.match(response.url, /\/v1\/chat\/completions$/);
    return data;
  },
  "chat asResponse": async ({ openai }) => (await openai.chat.completions.create(chat).asResponse()).json(),
  "chat stream: true": async ({ openai }) =>
    drain(await openai.chat.completions.create({ ...chat, stream: true })),
  "chat tee": async ({ openai }) => {
    const [left, right] = (await openai.chat.completions.create({ ...chat, stream: true })).tee();
    const events = await drain(left);
    assert.deepEqual(await drain(right), events);
    return events;
  },
  "chat toReadableStream": async ({ openai }) =>
    new Response((await openai.chat.completions.create({ ...chat, stream: true })).toReadableStream()).text(),
  "chat stream": ({ openai }) => openai.chat.completions.stream(chat).finalContent(),
  "chat parse": ({ openai }) => openai.chat.completions.parse(chat),
  "chat withOptions": ({ openai }) => openai.withOptions({ fetch }).chat.completions.create(chat),
  "chat runTools": ({ openai }) =>
    openai.chat.completions.runTools({ ...chat, tools: chatTools }).finalContent(),
  "chat streamed runTools": ({ openai }) =>
    openai.chat.completions.runTools({ ...chat, tools: chatTools, stream: true }).finalContent(),
  "responses create": ({ openai }) => openai.responses.create(responses),
  "responses create with items": ({ openai }) => openai.responses.create({ ...responses, input: messages }),
  "responses stream": ({ openai }) => openai.responses.stream(responses).finalResponse(),
  "responses parse": ({ openai }) => openai.responses.parse(responses),
  "responses Tools through previous_response_id": async ({ openai }) => {
    const tools = [{ type: "function", name: "look", parameters: schema }];
    const { id, output } = await openai.responses.create({ ...responses, tools });
    const input = [{ type: "function_call_output", call_id: output.at(-1).call_id, output: "seen" }];
    return openai.responses.create({ ...responses, tools, input, previous_response_id: id });
  },
  "messages create": ({ anthropic }) => anthropic.messages.create(claude),
  "messages withResponse": async ({ anthropic }) =>
    (await anthropic.messages.create(claude).withResponse()).data,
  "messages asResponse": async ({ anthropic }) =>
    (await anthropic.messages.create(claude).asResponse()).json(),
  "messages stream: true": async ({ anthropic }) =>
    drain(await anthropic.messages.create({ ...claude, stream: true })),
  "messages stream": ({ anthropic }) => anthropic.messages.stream(claude).finalText(),
  "messages parse": ({ anthropic }) => anthropic.messages.parse(claude),
  "messages withOptions": ({ anthropic }) =>
    anthropic.withOptions({ middleware: [] }).messages.create(claude),
  "beta create": ({ anthropic }) => anthropic.beta.messages.create(claude),
  "beta stream": ({ anthropic }) => anthropic.beta.messages.stream(claude).finalText(),
  "toolRunner on a thread": ({ anthropic }) =>
    anthropic.beta.messages.toolRunner({ ...claude, tools: claudeTools }),
  "toolRunner without a thread": ({ anthropic }) =>
    anthropic.beta.messages.toolRunner({ ...claude, tools: claudeTools, thread: false }),
  "streamed toolRunner": ({ anthropic }) =>
    anthropic.beta.messages.toolRunner({ ...claude, tools: claudeTools, stream: true }).runUntilDone(),
};

for (const [name, call] of Object.entries(helpers)) {
  for (const retries of [0, 2]) {
    clientTest(`${name}, after ${retries} retries`, async (app) => {
      const loop = /tool/i.test(name) ? [{ toolCalls: [{ name: "look" }] }] : [];
      app.models.script(...[{ status: 500 }, { status: 429 }].slice(0, retries), ...loop, {
        text: ["Bis", "cuit"],
      });

      assert.match(JSON.stringify(await call(app)), /Bis.*cuit/s);

      await app.memory.flush();
      assert.equal(app.models.requests.length, retries + loop.length + 1);
      assertOneBlockEach(app.models.requests);
      assert.deepEqual(app.halves, [
        ["user", QUESTION],
        ["assistant", "Biscuit"],
      ]);
      assert.equal(app.spans.filter((span) => span.name === "block").length, 1);
    });
  }
}
