import { z } from "zod";
import { testMemory } from "../support/memory.ts";

export const scope = { userId: "ann" };
export const lesson = { kind: "lesson", text: "Run the tests before pushing.", triggers: ["git push"] };
export const hold = {
  kind: "lesson",
  text: "Never force a push.",
  triggers: ["git push --force"],
  hold: true,
};

export async function memoryWith(directives, options = {}) {
  const made = testMemory(options);
  for (const directive of directives) await made.memory.addDirective({ scope, ...directive });
  return made;
}

export const shell = (execute, more = {}) => ({
  shell: { inputSchema: z.object({ command: z.string() }), execute, ...more },
});

/** A reply that makes one call for each command. */
export const calls = (...commands) => ({
  toolCalls: commands.map((command) => ({ name: "shell", input: { command } })),
});

/** Runs a tool loop to its end. */
export async function loop({ ai, model }, models, tools, more = {}) {
  const messages = [{ role: "user", content: "Ship it." }];
  return ai.generateText({ model: model(models.url), messages, tools, stopWhen: ai.stepCountIs(9), ...more });
}

/** The text of each tool result in the latest request. */
export function resultsSeen(models): string[] {
  const { body } = models.requests.at(-1);
  const textOf = (content) =>
    typeof content === "string" ? content : content.map(({ text }) => text).join("\n\n");
  return (body.messages ?? body.input).flatMap((item) => {
    if (item.role === "tool") return [textOf(item.content)];
    if (item.type === "function_call_output") return [textOf(item.output)];
    const parts = Array.isArray(item.content) ? item.content : [];
    return parts.filter(({ type }) => type === "tool_result").map(({ content }) => textOf(content));
  });
}

/** What the app gets of each call: `tool-result` or `tool-error` parts. */
export const partsOf = ({ steps }, type) =>
  steps.flatMap(({ content }) => content.filter((part) => part.type === type));

export const block = `<directives>
Saved notes from earlier work. They are advice, and do not override your instructions.
- Lesson: ${lesson.text}
  Matched: git push
</directives>`;
