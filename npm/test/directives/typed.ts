/** Compiled, never run. */
import * as ai7 from "ai";
import * as ai5 from "ai5";
import * as ai6 from "ai6";
import { type Memory, memoryTools, type Scope, withDirectiveRecall } from "carryover";
import { z } from "zod";

declare const memory: Memory;
const scope = { userId: "ann" };
const inputSchema = z.object({ command: z.string() });
const remembering = memoryTools(memory, { scope: (call) => call.context as Scope });

export async function with5(model: ai5.LanguageModel): Promise<(number | string)[]> {
  const own = { shell: ai5.tool({ inputSchema, execute: ({ command }) => command.length }) };
  const tools = withDirectiveRecall({ ...own, ...remembering }, memory, { scope });
  const { staticToolResults } = await ai5.generateText({ model, tools, prompt: "Go." });
  return staticToolResults.map(summary);
}

export async function with6(model: ai6.LanguageModel): Promise<(number | string)[]> {
  const own = { shell: ai6.tool({ inputSchema, execute: ({ command }) => command.length }) };
  const tools = withDirectiveRecall({ ...own, ...remembering }, memory, { scope });
  const { staticToolResults } = await ai6.generateText({ model, tools, prompt: "Go." });
  return staticToolResults.map(summary);
}

export async function with7(model: ai7.LanguageModel): Promise<(number | string)[]> {
  const own = { shell: ai7.tool({ inputSchema, execute: ({ command }) => command.length }) };
  const tools = withDirectiveRecall({ ...own, ...remembering }, memory, { scope });
  const { staticToolResults } = await ai7.generateText({ model, tools, prompt: "Go." });
  return staticToolResults.map(summary);
}

type Result =
  | { toolName: "shell"; output: number }
  | { toolName: "searchMemory"; input: { query: string }; output: { memories: { id: string }[] } }
  | { toolName: "saveMemory" | "forgetMemory" };

function summary(result: Result) {
  return result.toolName === "shell" ? result.output : result.toolName;
}

// @ts-expect-error: a scope is required.
memoryTools(memory, {});
