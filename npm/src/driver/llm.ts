import type { LlmInput } from "../generated/types.ts";
import type { Awaitable } from "../store.ts";

/** Gives the text of a model's reply. */
export type LlmFunction = (input: LlmInput, options: { signal: AbortSignal }) => Awaitable<string>;

/** As much of an AI SDK language model as is needed. It is alike in `ai` 5, 6 and 7. */
export interface LanguageModel {
  doGenerate(options: {
    prompt: (
      | { role: "system"; content: string }
      | { role: "user"; content: { type: "text"; text: string }[] }
    )[];
    abortSignal?: AbortSignal;
    providerOptions?: Record<string, Record<string, boolean>>;
  }): PromiseLike<{ content: { type: string }[] }>;
}

export function asFunction(llm: LanguageModel | LlmFunction): LlmFunction {
  if (typeof llm === "function") return llm;
  return async ({ system, prompt }, { signal }) => {
    const { content } = await llm.doGenerate({
      prompt: [
        { role: "system", content: system },
        { role: "user", content: [{ type: "text", text: prompt }] },
      ],
      abortSignal: signal,
      // The app may pass the model that it has wrapped with memory.
      providerOptions: { carryover: { inject: false, capture: false } },
    });
    return content.map((part) => (part.type === "text" && "text" in part ? part.text : "")).join("");
  };
}
