// The part that a real app would have: a model with the middleware, and tools with directives.
import { type ModelMessage, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import {
  type Context,
  type Directive,
  type MemoryError,
  memoryMiddleware,
  type Scope,
  withDirectiveRecall,
} from "carryover";
import { z } from "zod";
import { actions, turns } from "./memory.ts";
import type { Model } from "./model.ts";

export interface Turn {
  model: Model;
  scope: Scope;
  messages: ModelMessage[];
  tokenBudget: number;
  capture: boolean;
  onContext(context: Context): void;
  onText(text: string): void;
  onCommand(command: Command): void;
}

export interface Command {
  line: string;
  /** The advice of the directives that stopped it. */
  heldBecause?: string;
  /** Why the directives could not be read. The command then runs, since memory never breaks a turn. */
  unchecked?: MemoryError;
}

export const { timeZone } = Intl.DateTimeFormat().resolvedOptions();

const shell = tool({
  inputSchema: z.object({ command: z.string() }),
  execute: () => "Everything is up to date.",
});

/** Runs one turn, and gives the messages that it adds to the conversation. */
export async function runTurn(turn: Turn): Promise<ModelMessage[]> {
  const { model, scope, messages, tokenBudget, capture, onContext, onText, onCommand } = turn;
  let unchecked: MemoryError | undefined;
  const stopListening = actions.onError((error) => {
    unchecked = error;
  });

  const result = streamText({
    model: wrapLanguageModel({
      model,
      middleware: memoryMiddleware(turns.memory, { scope, tokenBudget, timeZone, capture, onContext }),
    }),
    tools: withDirectiveRecall({ shell }, actions.memory, { scope }),
    stopWhen: stepCountIs(4),
    instructions: "You are a helpful assistant.",
    messages,
  });

  for await (const part of result.stream) {
    if (part.type === "text-delta") onText(part.text);
    if (part.type === "tool-result" && !part.dynamic) onCommand({ line: part.input.command, unchecked });
    if (part.type === "tool-error" && !part.dynamic) {
      const { directives = [] } = part.error as { directives?: Directive[] };
      onCommand({ line: part.input.command, heldBecause: directives.map(({ text }) => text).join(" ") });
    }
  }
  stopListening();
  return result.responseMessages;
}
