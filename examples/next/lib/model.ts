import { openai } from "@ai-sdk/openai";
import { wrapLanguageModel } from "ai";
import { memoryMiddleware } from "carryover";
import { getMemory } from "./memory";

/** It has no scope of its own: each call says whose turn it is. */
export function getModel() {
  return wrapLanguageModel({ model: openai("gpt-5-mini"), middleware: memoryMiddleware(getMemory()) });
}

/** For a call that should neither read memory nor write it. */
export const WITHOUT_MEMORY = { inject: false, capture: false };
