import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { memoryMiddleware } from "carryover";
import { z } from "zod";
import { faultyStore, storedTexts, testMemory } from "../support/memory.ts";
import { assertExtends, blocksIn, startModels } from "../support/models/index.ts";
import { anthropicTargets, targets, thinking } from "../support/sdks.ts";

export const scope = { userId: "ada" };

/** Long enough that a busy machine costs no turn its memory. */
const timeoutMs = 30_000;
/** These tests follow single memories through the prompt, so they ask for no more than what matches. */
const recall = "matches";

/** Facts that share no word, each with a question that should recall it alone. */
export const dog = { fact: "My dog is called Biscuit.", question: "What is my dog called?" };
export const car = { fact: "I drive a green Volvo estate.", question: "Which Volvo do I drive?" };
export const sister = { fact: "My sister lives in Lisbon.", question: "Where does my sister live?" };

/** A reply that calls the `lookup` tool of `withTool`. */
export const toolCall = { toolCalls: [{ name: "lookup" }] };

/** Call options for a loop over one tool. */
export const withTool = ({ ai }, execute = async () => "Found it.") => ({
  tools: { lookup: ai.tool({ inputSchema: z.object({}), execute }) },
  stopWhen: ai.stepCountIs(5),
});

const inBothModes = (list) =>
  list.flatMap((target) =>
    [false, true].map((stream) => ({
      ...target,
      stream,
      name: `${target.name}, ${stream ? "stream" : "generate"}`,
    })),
  );

/** Every major, API and mode. */
export const everywhere = inBothModes(targets);
export const streaming = everywhere.filter(({ stream }) => stream);
export const claude = inBothModes(anthropicTargets);
/** Each major, API and mode at least once, for behaviour that does not depend on how they combine. */
export const sample = everywhere.filter(({ name }) =>
  ["ai 5, chat, stream", "ai 6, responses, generate", "ai 7, messages, stream"].includes(name),
);

/** Runs one `generateText` or `streamText` call to its end. A failure is thrown in both modes. */
async function complete({ ai, stream }, options) {
  const result = stream ? ai.streamText({ onError() {}, ...options }) : await ai.generateText(options);
  if (stream) for await (const part of result.fullStream) if (part.type === "error") throw part.error;
  return {
    text: await result.text,
    added: (await result.responseMessages) ?? (await result.response).messages,
  };
}

/** A chat app: one target's real model, wrapped, between the mock vendor and a memory. Thinking is on. */
async function startApp(target) {
  const models = await startModels();
  const store = faultyStore();
  const app = {
    ai: target.ai,
    api: target.api,
    models,
    bare: target.model(models.url),
    ...testMemory({ store, timeoutMs, recall }),

    /** Starts a new instance on the same store, or on the one given, as a restart does. */
    async restart(options = {}) {
      await app.memory.flush();
      assert.deepEqual(app.errors, []);
      Object.assign(app, testMemory({ store: app.store, timeoutMs, recall, ...options }));
    },
    wrap: (options = {}, source = app.memory) =>
      app.ai.wrapLanguageModel({
        model: app.bare,
        middleware: memoryMiddleware(source, { scope, ...options }),
      }),
    /** Stores facts as they are, and returns their ids. */
    async remember(...texts) {
      const { memories } = await app.memory.remember({ scope, memories: texts.map((text) => ({ text })) });
      return memories.map(({ id }) => id);
    },
    stored: (whose = scope) => storedTexts(app.memory, whose),

    /** One call. `request` is the last that the vendor saw, and `shown` the memory in it. */
    async call({ carryover, providerOptions, model = app.wrap(), ...options }) {
      const before = models.requests.length;
      const result = await complete(target, {
        model,
        providerOptions: { ...thinking, ...providerOptions, ...(carryover && { carryover }) },
        ...options,
      });
      const requests = models.requests.slice(before);
      const request = requests.at(-1);
      return { ...result, requests, request, blocks: blocksIn(request), shown: blocksIn(request).join("\n") };
    },
    /** The first turn of a new conversation. */
    ask: (content, options = {}) => app.chat().say(content, options),
    /** A conversation that keeps its history, as an app does. */
    chat(defaults = {}) {
      const chat = {
        messages: [],
        async say(content, options = {}) {
          const messages = [...chat.messages, { role: "user", content }];
          const turn = await app.call({ ...defaults, ...options, messages });
          chat.messages = [...messages, ...turn.added];
          return turn;
        },
        /** Takes back a user message, the last by default, with all that followed, and returns its content. */
        rewind(turn = -1) {
          const from = chat.messages.filter(({ role }) => role === "user").at(turn);
          return chat.messages.splice(chat.messages.indexOf(from))[0].content;
        },
        /** Drops the oldest turn. */
        trim() {
          chat.messages.splice(
            0,
            chat.messages.findIndex(({ role }, index) => index > 0 && role === "user"),
          );
        },
      };
      return chat;
    },
  };
  return app;
}

/** One test for each target, each with its own app. Errors that the test does not take from `app.errors` fail it. */
export function scenario(name, list, body) {
  describe(name, () => {
    for (const target of list) {
      test(target.name, { timeout: 60_000 }, async (t) => {
        const app = await startApp(target);
        t.after(app.models.close);
        await body(app, t);
        await app.memory.flush();
        assert.deepEqual(app.errors, []);
      });
    }
  });
}

/** Asserts that `onError` was called, and takes what it heard. */
export async function takeErrors(app) {
  await app.memory.flush();
  assert.notEqual(app.errors.length, 0, "onError heard nothing");
  return app.errors.splice(0);
}

/** Asserts that the turn sent the very bytes that the model sends with no middleware. */
export async function assertUnchanged(app, content, options = {}) {
  const { request } = await app.ask(content, options);
  assert.equal(request.raw, (await app.ask(content, { ...options, model: app.bare })).request.raw);
}

/** Asserts that no request was refused and that each extends the one before. */
export function assertAppendOnly(requests) {
  assert.deepEqual(
    requests.flatMap(({ refused }) => refused ?? []),
    [],
  );
  for (const [index, later] of requests.slice(1).entries()) assertExtends(requests[index], later);
}

/** Gives the app an `extract` hook, the one place where both halves of a turn show, and returns what it hears. */
export async function listenToCapture(app) {
  const heard = [];
  await app.restart({
    extract({ messages }) {
      heard.push(...messages.map(({ role, content }) => `${role}: ${content}`));
      return [];
    },
  });
  return async () => {
    await app.memory.flush();
    return heard;
  };
}
