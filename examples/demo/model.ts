// A real model if the environment names one, and otherwise a scripted one.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { MockLanguageModelV4 } from "ai/test";

const { OPENAI_API_KEY, OPENAI_BASE_URL, ANTHROPIC_API_KEY, ANTHROPIC_BASE_URL, MODEL } = process.env;

function realModel() {
  // A local server needs no key, but the providers insist on one.
  if (OPENAI_API_KEY || OPENAI_BASE_URL) {
    return createOpenAI({ apiKey: OPENAI_API_KEY || "none" }).chat(MODEL ?? "gpt-5-mini");
  }
  if (ANTHROPIC_API_KEY || ANTHROPIC_BASE_URL) {
    return createAnthropic({ apiKey: ANTHROPIC_API_KEY || "none" })(MODEL ?? "claude-haiku-4-5");
  }
}

/** It knows nothing, and reads out whatever notes came with the latest message. */
const scripted = new MockLanguageModelV4({
  async doGenerate({ prompt }) {
    const notes = JSON.stringify(prompt.at(-1)).match(/(?<=\\n- ).*?(?=\\n)/g);
    const text = notes ? `My notes say: ${notes.join(" ")}` : "Noted.";
    const inputTokens = { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 };
    const usage = { inputTokens, outputTokens: { total: 0, text: 0, reasoning: 0 } };
    return {
      content: [{ type: "text", text }],
      finishReason: { unified: "stop", raw: "stop" },
      usage,
      warnings: [],
    };
  },
});

const real = realModel();
export const model = real ?? scripted;
export const description = real
  ? `${real.modelId} (set MODEL for another)`
  : "scripted. Set OPENAI_API_KEY, OPENAI_BASE_URL or ANTHROPIC_API_KEY for a real chat.";
