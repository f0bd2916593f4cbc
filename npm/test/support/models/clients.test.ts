import assert from "node:assert/strict";
import { describe, test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import OpenAI from "openai";
import { z } from "zod";
import { targets, thinking } from "../sdks.ts";
import { assertExtends, startModels } from "./index.ts";

const messages = [{ role: "user", content: "Weather in Oslo?" }];
const inputSchema = z.object({ city: z.string() });
const toolLoop = [{ toolCalls: [{ name: "weather", input: { city: "Oslo" } }] }, { text: ["Sun", "ny"] }];
const forecast = ({ city }) => `Clear in ${city}`;

const openai = (url) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "test-key" });
const anthropic = (url) => new Anthropic({ baseURL: url, apiKey: "test-key" });
const claude = { model: "claude-sonnet-5-5", max_tokens: 100, messages, thinking: { type: "adaptive" } };

/** Each real client runs one tool loop and returns its final text. */
const clients = {
  ...Object.fromEntries(
    targets.map(({ name, ai, model }) => [
      name,
      async (url, stream) => {
        const result = await ai[stream ? "streamText" : "generateText"]({
          model: model(url),
          messages,
          tools: { weather: ai.tool({ inputSchema, execute: forecast }) },
          stopWhen: ai.stepCountIs(2),
          providerOptions: thinking,
        });
        return result.text;
      },
    ]),
  ),
  "openai, runTools": (url, stream) => {
    const weather = { name: "weather", parameters: {}, parse: JSON.parse, function: forecast };
    const tools = [{ type: "function", function: weather }];
    return openai(url)
      .chat.completions.runTools({ model: "gpt-5-mini", messages, tools, stream })
      .finalContent();
  },
  "openai, previous_response_id": async (url, stream) => {
    const { responses } = openai(url);
    const send = (body) => (stream ? responses.stream(body).finalResponse() : responses.create(body));
    const { id, output } = await send({ model: "gpt-5-mini", input: messages });
    const [{ call_id, arguments: input }] = output;
    const result = { type: "function_call_output", call_id, output: forecast(JSON.parse(input)) };
    return (await send({ model: "gpt-5-mini", previous_response_id: id, input: [result] })).output_text;
  },
  ...Object.fromEntries(
    [undefined, false].map((thread) => [
      `anthropic, toolRunner ${thread === false ? "without" : "on"} a thread`,
      async (url, stream) => {
        const tools = [betaZodTool({ name: "weather", description: "", inputSchema, run: forecast })];
        const { content } = await anthropic(url).beta.messages.toolRunner({
          ...claude,
          tools,
          stream,
          thread,
        });
        return content.at(-1).text;
      },
    ]),
  ),
};

describe("a real client retries and finishes a tool loop", () => {
  for (const [name, run] of Object.entries(clients)) {
    for (const stream of [false, true]) {
      test(`${name}, ${stream ? "streamed" : "plain"}`, async () => {
        await using models = await startModels();
        models.script({ status: 429 }, toolLoop[0], { status: 500 }, toolLoop[1]);

        assert.equal(await run(models.url, stream), "Sunny");

        const [first, , , last] = models.requests;
        assert.equal(models.requests.length, 4);
        assertExtends(first, last);
        assert.match(JSON.stringify(last.prompt), /Clear in Oslo/);
        assert.equal(last.body.thread?.type === "continue", name.endsWith("on a thread"));
      });
    }
  }
});

const streams = {
  chat: (url) => openai(url).chat.completions.create({ model: "gpt-5-mini", messages, stream: true }),
  responses: (url) => openai(url).responses.create({ model: "gpt-5-mini", input: "Hi", stream: true }),
  messages: (url) => anthropic(url).messages.create({ ...claude, stream: true }),
};

for (const [api, open] of Object.entries(streams)) {
  test(`a ${api} stream stalls after its first chunk, until the client hangs up`, async () => {
    await using models = await startModels();
    models.script({ text: ["Hel", "lo"], stall: true });

    for await (const event of await open(models.url)) if (JSON.stringify(event).includes('"Hel"')) break;

    await models.requests[0].closed;
    assert.equal(models.requests[0].api, api);
  });

  for (const [how, error] of [
    ["socket", /terminated|Connection error/],
    ["event", /The stream failed/],
  ]) {
    test(`a ${api} stream breaks by ${how}`, async () => {
      await using models = await startModels();
      models.script({ text: ["Hel", "lo"], break: how });

      await assert.rejects(async () => Array.fromAsync(await open(models.url)), error);
    });
  }
}
