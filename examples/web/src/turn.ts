// The part that a real app would have: a model with the middleware, and tools with directives.
import { type ModelMessage, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { type Context, type Memory, memoryMiddleware, type Scope, withDirectiveRecall } from "carryover";
import { z } from "zod";
import { type Prompt, scriptedModel } from "./model.ts";

export interface Turn {
  scope: Scope;
  messages: ModelMessage[];
  tokenBudget: number;
  /** The same message again, under another budget. It is answered at once, and not captured twice. */
  isRerun: boolean;
}

export interface TurnListener {
  onContext(context: Context): void;
  onPrompt(prompt: Prompt): void;
  onText(text: string): void;
  /** `heldBecause` is set if a directive stopped the command. */
  onCommand(command: string, heldBecause?: string): void;
}

const shell = tool({
  inputSchema: z.object({ command: z.string() }),
  execute: () => "Everything is up to date.",
});

/** Runs one turn, and gives the messages that it adds to the conversation. */
export async function runTurn(memory: Memory, turn: Turn, listener: TurnListener): Promise<ModelMessage[]> {
  const { scope, messages, tokenBudget, isRerun } = turn;
  const { onContext, onPrompt, onText, onCommand } = listener;
  const result = streamText({
    model: wrapLanguageModel({
      model: scriptedModel(onPrompt, isRerun ? null : 14),
      middleware: memoryMiddleware(memory, { scope, tokenBudget, capture: !isRerun, onContext }),
    }),
    tools: withDirectiveRecall({ shell }, memory, { scope }),
    stopWhen: stepCountIs(4),
    instructions: "You are a helpful assistant.",
    messages,
  });

  for await (const part of result.stream) {
    if (part.type === "text-delta") onText(part.text);
    if (part.type === "tool-result" && !part.dynamic) onCommand(part.input.command);
    if (part.type === "tool-error" && !part.dynamic) onCommand(part.input.command, adviceIn(part.error));
  }
  return result.responseMessages;
}

function adviceIn(error: unknown): string {
  const { directives } = error as { directives?: { text: string }[] };
  return directives?.map(({ text }) => text).join(" ") ?? String(error);
}
