import { MockLanguageModelV4 } from "ai/test";

/** Stands in for a real model, so that an example needs no key. It makes these calls, and prints what it reads. */
export function scriptedModel(calls: [toolName: string, input: object][]) {
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const last = prompt.at(-1);
      for (const part of last?.role === "tool" ? last.content : []) {
        if (part.type !== "tool-result" || !("value" in part.output)) continue;
        const { value } = part.output;
        console.log(`${typeof value === "string" ? value : JSON.stringify(value)}\n`);
      }

      const next = calls.shift();
      const [toolName, input] = [next?.[0] ?? "", JSON.stringify(next?.[1])];
      if (next) console.log(`> ${toolName} ${input}`);
      return {
        content: next
          ? [{ type: "tool-call", toolCallId: crypto.randomUUID(), toolName, input }]
          : [{ type: "text", text: "Done." }],
        finishReason: { unified: next ? "tool-calls" : "stop", raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
}
