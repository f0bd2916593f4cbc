// `types.test.ts` compiles this and never runs it.
import Anthropic from "@anthropic-ai/sdk";
import { createMemory, memoryFetch, withAnthropic, withOpenAI } from "carryover";
import OpenAI from "openai";

const memory = createMemory();
const scope = { userId: "ada" };
const fetch = memoryFetch(memory, {
  scope,
  fetch: globalThis.fetch,
  onContext: (_, turn) => turn.scope.userId,
});
const asked = { model: "m", max_tokens: 1, messages: [] };

await withOpenAI(new OpenAI({ fetch }), memory).chat.completions.create(asked, {
  fetchOptions: { carryover: { scope } },
});
await withAnthropic(new Anthropic({ fetch }), memory).messages.create(asked, {
  fetchOptions: { carryover: { userText: "Hi" } },
});

// @ts-expect-error It belongs to one call.
memoryFetch(memory, { userText: "Hi" });
// @ts-expect-error A call has no such option.
await fetch("http://127.0.0.1", { carryover: { userId: "ada" } });
