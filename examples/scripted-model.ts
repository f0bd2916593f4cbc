// Stand-ins for a real model, so that an example needs no key.
import { MockLanguageModelV4 } from "ai/test";

type Prompt = Parameters<MockLanguageModelV4["doGenerate"]>[0]["prompt"];
type Call = [toolName: string, input: object];

/** It knows nothing, and answers a question by reading out whatever notes are in the prompt. */
export function modelThatReadsNotes(): MockLanguageModelV4 {
  return scripted((prompt) => {
    const notes = JSON.stringify(prompt).match(/(?<=\\n- ).*?(?=\\n)/g);
    const asks = JSON.stringify(prompt.at(-1)).includes("?");
    return asks && notes ? `My notes say: ${notes.join(" ")}` : "Noted.";
  });
}

/** It makes these calls, and prints each with the result that it reads. */
export function modelThatCalls(calls: Call[]): MockLanguageModelV4 {
  return scripted((prompt) => {
    const last = prompt.at(-1);
    for (const part of last?.role === "tool" ? last.content : []) {
      if (part.type !== "tool-result" || !("value" in part.output)) continue;
      const { value } = part.output;
      console.log(`${typeof value === "string" ? value : JSON.stringify(value)}\n`);
    }
    const next = calls.shift();
    if (next) console.log(`> ${next[0]} ${JSON.stringify(next[1])}`);
    return next ?? "Done.";
  });
}

function scripted(replyTo: (prompt: Prompt) => string | Call): MockLanguageModelV4 {
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const reply = replyTo(prompt);
      const isText = typeof reply === "string";
      const toolCallId = crypto.randomUUID();
      return {
        content: isText
          ? [{ type: "text", text: reply }]
          : [{ type: "tool-call", toolCallId, toolName: reply[0], input: JSON.stringify(reply[1]) }],
        finishReason: { unified: isText ? "stop" : "tool-calls", raw: undefined },
        usage: {
          inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
          outputTokens: { total: 0, text: 0, reasoning: 0 },
        },
        warnings: [],
      };
    },
  });
}
