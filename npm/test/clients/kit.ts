import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { withAnthropic, withOpenAI } from "carryover";
import OpenAI from "openai";
import { testMemory } from "../support/memory.ts";
import { blocksIn, startModels } from "../support/models/index.ts";

export const scope = { userId: "ada" };
export const FACT = "My dog is called Biscuit.";
export const QUESTION = "I moved to Lisbon. What is my dog called?";
export const messages = Object.freeze([Object.freeze({ role: "user", content: QUESTION })]);

export const openaiAt = (url, options = {}) =>
  new OpenAI({ baseURL: `${url}/v1`, apiKey: "test", ...options });
export const anthropicAt = (url, options = {}) => new Anthropic({ baseURL: url, apiKey: "test", ...options });

/** A test with the mock, a memory that knows `FACT`, and both clients wrapped. `halves` is what `extract` saw. */
export function clientTest(name, body, wrapperOptions = {}) {
  test(name, async () => {
    await using models = await startModels();
    const halves = [];
    const extract = ({ messages }) => {
      halves.push(...messages.map(({ role, content }) => [role, content]));
      return [];
    };
    const made = testMemory({ extract, recall: "matches", timeoutMs: 20_000 });
    const { memories } = await made.memory.remember({ scope, text: FACT });
    const options = { scope, ...wrapperOptions };
    const openai = withOpenAI(openaiAt(models.url), made.memory, options);
    const anthropic = withAnthropic(anthropicAt(models.url), made.memory, options);
    await body({ ...made, models, halves, openai, anthropic, factId: memories[0].id });
    await made.memory.close();
    assert.deepEqual(made.errors, []);
  });
}

export function assertOneBlockEach(requests) {
  assert.notEqual(requests.length, 0);
  for (const request of requests) {
    assert.equal(request.refused, undefined);
    assert.deepEqual(
      blocksIn(request).map((block) => block.includes(FACT)),
      [true],
    );
  }
}

export async function drain(stream) {
  const events = [];
  for await (const event of stream) events.push(event);
  return events;
}
