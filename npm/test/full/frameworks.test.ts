// Real frameworks and clients, against the mock. Needs `npm ci` in npm/test/frameworks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generateText, wrapLanguageModel } from "ai";
import { memoryFetch, memoryMiddleware, withOpenAI } from "carryover";
import { assertOneBlockEach, clientTest, drain, FACT, messages, QUESTION, scope } from "../clients/kit.ts";
import * as real from "../frameworks/index.ts";
import { testMemory } from "../support/memory.ts";
import { assertExtends } from "../support/models/index.ts";
import { targets } from "../support/sdks.ts";

const look = { name: "look", description: "Looks.", run: async () => "seen", schema: real.z.object({}) };

/** Each makes a chat: a function that takes the user's next message, runs any tool, and gives the answer. */
const chats = {};

for (const [api, modelOf] of Object.entries({
  chat: (url, fetch) =>
    new real.ChatOpenAI({ model: "gpt-4o", apiKey: "test", configuration: { baseURL: `${url}/v1`, fetch } }),
  responses: (url, fetch) =>
    new real.ChatOpenAI({
      model: "gpt-4o",
      apiKey: "test",
      useResponsesApi: true,
      configuration: { baseURL: `${url}/v1`, fetch },
    }),
  messages: (url, fetch) =>
    new real.ChatAnthropic({
      model: "claude-sonnet-5-5",
      apiKey: "test",
      anthropicApiUrl: url,
      thinking: { type: "adaptive" },
      clientOptions: { fetch },
    }),
})) {
  chats[`LangChain.js, ${api}`] = ({ models, memory }, streamed) => {
    const tool = real.langchainTool(look.run, {
      name: look.name,
      description: look.description,
      schema: look.schema,
    });
    const model = modelOf(models.url, memoryFetch(memory, { scope })).bindTools([tool]);
    const history = [];
    const step = async () =>
      streamed
        ? (await drain(await model.stream(history))).reduce((all, chunk) => all.concat(chunk))
        : model.invoke(history);
    return async (content) => {
      for (history.push({ role: "user", content }); ; ) {
        const reply = await step();
        history.push(reply);
        if (reply.tool_calls.length === 0) return reply.text;
        history.push(await tool.invoke(reply.tool_calls[0]));
      }
    };
  };
}

for (const [api, Model] of Object.entries({
  chat: real.OpenAIChatCompletionsModel,
  responses: real.OpenAIResponsesModel,
})) {
  chats[`the OpenAI Agents SDK, ${api}`] = ({ openai }, stream) => {
    const tools = [
      real.agentsTool({
        name: look.name,
        description: look.description,
        parameters: look.schema,
        execute: look.run,
      }),
    ];
    const agent = new real.Agent({
      name: "helper",
      instructions: "Be brief.",
      model: new Model(openai, "gpt-4o"),
      tools,
    });
    const runner = new real.Runner({ tracingDisabled: true });
    let history = [];
    return async (content) => {
      const result = await runner.run(agent, [...history, { role: "user", content }], { stream });
      if (stream) await drain(result).then(() => result.completed);
      history = result.history;
      return result.finalOutput;
    };
  };
}

for (const { api, model } of targets.filter(({ name }) => name.startsWith("ai 7"))) {
  chats[`Mastra, ${api}`] = ({ models, memory }, streamed) => {
    const agent = new real.MastraAgent({
      id: "helper",
      name: "helper",
      instructions: "Be brief.",
      model: wrapLanguageModel({ model: model(models.url), middleware: memoryMiddleware(memory) }),
      tools: {
        look: real.mastraTool({
          id: look.name,
          description: look.description,
          inputSchema: look.schema,
          execute: look.run,
        }),
      },
    });
    const history = [];
    return async (content) => {
      history.push({ role: "user", content });
      const result = await agent[streamed ? "stream" : "generate"]([...history], {
        providerOptions: { carryover: { scope } },
      });
      const text = await result.text;
      history.push(...(await result.response).messages);
      return text;
    };
  };
}

for (const [name, chatOf] of Object.entries(chats)) {
  for (const streamed of [false, true]) {
    clientTest(`${name}${streamed ? ", streamed" : ""}: a tool loop and a second turn`, async (app) => {
      const say = chatOf(app, streamed);
      app.models.script({ toolCalls: [{ name: "look" }] }, { text: ["Bis", "cuit"] }, "Any time.");

      assert.equal(await say(QUESTION), "Biscuit");
      assert.equal(await say("Thanks, I like tea."), "Any time.");

      const [first, second, third] = app.models.requests;
      assertOneBlockEach(app.models.requests);
      assertExtends(first, second);
      assertExtends(first, third);
      await app.memory.flush();
      assert.deepEqual(app.halves.slice(0, 2), [
        ["user", QUESTION],
        ["assistant", "Biscuit"],
      ]);
    });
  }
}

for (const auth of [{ apiKey: "test" }, { azureADTokenProvider: async () => "token" }]) {
  clientTest(
    `AzureOpenAI of openai 6 keeps its deployment and version, with ${Object.keys(auth)}`,
    async (app) => {
      const azure = new real.OldAzureOpenAI({
        baseURL: `${app.models.url}/openai`,
        apiVersion: "7",
        deployment: "mine",
        ...auth,
      });
      const wrapped = withOpenAI(azure, app.memory, { scope });

      for (const client of [wrapped, wrapped.withOptions({ maxRetries: 0 })]) {
        await client.chat.completions.create({ model: "gpt-4o", messages });
      }

      assertOneBlockEach(app.models.requests);
      for (const { path } of app.models.requests)
        assert.equal(path, "/openai/deployments/mine/chat/completions?api-version=7");
    },
  );
}

clientTest("a request that openai's Bedrock provider has signed goes out as it was signed", async (app) => {
  const keys = { region: "us-east-1", accessKeyId: "test", secretAccessKey: "test" };
  const client = new real.OpenAI({
    provider: real.bedrock({ ...keys, endpoint: "mantle", baseURL: `${app.models.url}/v1` }),
  });

  for (const one of [client, withOpenAI(client, app.memory, { scope })]) {
    await one.chat.completions.create({ model: "gpt-4o", messages });
  }

  const [bare, wrapped] = app.models.requests;
  assert.match(wrapped.headers.authorization, /^AWS4-/);
  assert.equal(wrapped.raw, bare.raw);
  assert.match(app.errors.pop().message, /signed/);
});

test("OpenRouter's provider leaves out Claude's thinking once the block before it is forgotten", async () => {
  const { memory, errors } = testMemory({ timeoutMs: 20_000 });
  const [{ id }] = (await memory.remember({ scope, text: FACT })).memories;
  const details = [
    { type: "reasoning.text", text: "Hm.", signature: "signed", format: "anthropic-claude-v1" },
  ];
  const message = { role: "assistant", content: "OK.", reasoning_details: details };
  const sent = [];
  const fetch = async (_, { body }) =>
    sent.push(body) && Response.json({ id: "1", choices: [{ index: 0, message, finish_reason: "stop" }] });
  const claude = real.createOpenRouter({ apiKey: "test", baseURL: "http://127.0.0.1/v1", fetch })(
    "anthropic/claude",
  );
  const model = wrapLanguageModel({ model: claude, middleware: memoryMiddleware(memory, { scope }) });

  const { responseMessages } = await generateText({ model, messages: [...messages] });
  const goOn = (content) =>
    generateText({ model, messages: [...messages, ...responseMessages, { role: "user", content }] });
  await goOn("Thanks!");
  await memory.forget({ scope, memoryId: id });
  await goOn("Thanks!");

  assert.deepEqual(
    sent.slice(1).map((body) => [body.includes(FACT), body.includes("signed")]),
    [
      [true, true],
      [false, false],
    ],
  );
  assert.deepEqual(errors, []);
});
