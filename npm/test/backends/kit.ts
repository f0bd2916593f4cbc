import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, wrapLanguageModel } from "ai";
import { memoryMiddleware } from "carryover";
import { testMemory } from "../support/memory.ts";
import { blocksIn, startModels } from "../support/models/index.ts";
import { goodmemory } from "./mocks/goodmemory.ts";
import { mem0 } from "./mocks/mem0.ts";
import { mem0Oss } from "./mocks/mem0-oss.ts";
import { memmesh } from "./mocks/memmesh.ts";
import { KEY, startMock } from "./mocks/plumbing.ts";
import { supermemory } from "./mocks/supermemory.ts";
import { xtrace } from "./mocks/xtrace.ts";

export { assistant, clockOf, textsOf, user } from "../governance/kit.ts";

export const contracts = { goodmemory, xtrace, memmesh, mem0, "mem0-oss": mem0Oss, supermemory };
export const vendors = Object.keys(contracts);
export const except = (...kinds) => vendors.filter((kind) => !kinds.includes(kind));

/** Every mock knows this scope as `"ada"`: MemMesh's project is named after her. */
export const scope = { userId: "ada" };
export const dog = { fact: "My dog is called Biscuit.", question: "Which dog do I have?" };
export const car = { fact: "I drive a green Volvo estate.", question: "Which Volvo do I drive?" };

export const backendOf = (kind, baseUrl) => ({
  kind,
  baseUrl,
  apiKey: KEY,
  ...(kind === "memmesh" && { projectId: "ada", scope }),
});

export const codesOf = (errors) => [...new Set(errors.map(({ code }) => code))];

/** Answers in the vendor's place, once for each status. */
export function answerNext(mock, statuses, headers = {}, only = () => true) {
  const left = [...statuses];
  mock.intercept = (response, request) =>
    left.length > 0 && only(request) && response.writeHead(left.shift(), headers).end('{"message":"No."}');
}

/** A conversation through the AI SDK's middleware. Each turn gives the request that the model got. */
export function chatWith(memory, models, options = {}) {
  const model = wrapLanguageModel({
    model: createOpenAI({ baseURL: `${models.url}/v1`, apiKey: "test" }).chat("gpt-5-mini"),
    middleware: memoryMiddleware(memory, { scope, ...options }),
  });
  const messages = [];
  return async (content, more = {}) => {
    messages.push({ role: "user", content });
    const { text } = await generateText({ model, messages, ...more });
    messages.push({ role: "assistant", content: text });
    const request = models.requests.at(-1);
    return { text, request, shown: blocksIn(request).join("\n") };
  };
}

/**
 * One test for each kind, between that vendor's mock and the model's. It fails if the vendor refused a request
 * as malformed, or if `errors` holds anything that the test did not take.
 */
export function against(kinds, name, body, options = {}) {
  describe(name, () => {
    for (const kind of kinds) {
      test(kind, async (t) => {
        await using mock = await startMock(contracts[kind]);
        await using models = await startModels();
        const backend = backendOf(kind, mock.url);
        const made = testMemory({ backend, timeoutMs: 30_000, ...options });
        const chat = (wrapping) => chatWith(made.memory, models, wrapping);
        const sent = () => JSON.stringify(mock.requests.map(({ raw, query }) => [raw, query]));
        await body({ ...made, kind, backend, mock, models, chat, sent }, t);
        await made.memory.flush();
        assert.deepEqual(made.errors, []);
        assert.deepEqual(
          mock.requests.filter(({ status }) => status >= 400 && status !== 404),
          [],
        );
      });
    }
  });
}
