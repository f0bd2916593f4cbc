// A real model if the environment names one, and otherwise a scripted one.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { modelThatReadsNotes } from "../scripted-model.ts";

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

const real = realModel();
export const model = real ?? modelThatReadsNotes();
export const description = real
  ? `${real.modelId} (set MODEL for another)`
  : "scripted. Set OPENAI_API_KEY, OPENAI_BASE_URL or ANTHROPIC_API_KEY for a real chat.";
