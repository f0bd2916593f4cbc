import { createHash } from "node:crypto";
import type { Message } from "./messages-request.ts";
import { type Part, partsOf } from "./prompt.ts";
import { refuseUnless } from "./vendor.ts";

function digest(value: unknown): string {
  const sorted = JSON.stringify(value, (_, field) =>
    field?.constructor === Object
      ? Object.fromEntries(Object.entries(field).sort(([a], [b]) => (a < b ? -1 : 1)))
      : field,
  );
  return createHash("sha256").update(sorted).digest("hex").slice(0, 16);
}

/** A thinking block whose signature binds its text and everything that the model read before it. */
export function signedThinking(thinking: string, prefix: Part[]) {
  return { type: "thinking" as const, thinking, signature: `${digest(thinking)}.${digest(prefix)}` };
}

/**
 * The prompt of a request with thinking on. A block whose prefix changed is refused, or left out if `drop` is set.
 * Earlier thinking is part of a prefix, so leaving out one block invalidates every later one.
 */
export function readWithThinking(head: Part[], messages: Message[], drop: boolean): Part[] {
  const prompt = [...head];
  for (const [index, { role, content }] of messages.entries()) {
    for (const [position, block] of content.entries()) {
      if (block.type === "thinking") {
        const invalid = `messages.${index}.content.${position}: Invalid \`signature\` in \`thinking\` block`;
        refuseUnless(block.signature.startsWith(`${digest(block.thinking)}.`), invalid);
        if (block.signature !== signedThinking(block.thinking, prompt).signature) {
          refuseUnless(drop, `${invalid}. The block is bound to a different conversation.`);
          continue;
        }
      }
      prompt.push(...partsOf(role, [block]));
    }
  }
  return prompt;
}
