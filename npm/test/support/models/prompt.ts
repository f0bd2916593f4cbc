import assert from "node:assert/strict";

/** One piece of what the model reads, in the same form for every API. */
export interface Part {
  /** `tools`, `system`, `user`, `assistant` or `tool`. */
  role: string;
  type: string;
  text?: string;
  [field: string]: unknown;
}

type Content = string | readonly object[] | null | undefined;
type Seen = { prompt: Part[] };

/** Fields that the model does not read: cache marks, and what clients add to the replies they parse. */
const unread = new Set(["cache_control", "prompt_cache_breakpoint", "annotations", "logprobs", "parsed"]);

/** Content as parts. A string equals one text part, and a null field equals an absent one. */
export function partsOf(role: string, content: Content): Part[] {
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  return blocks.map((block) => {
    const fields = Object.entries(block).filter(([name, value]) => value != null && !unread.has(name));
    const { type = "tool", ...rest } = Object.fromEntries(fields);
    return {
      ...rest,
      role: role === "developer" ? "system" : role,
      type: type.replace(/^(input|output)_text$/, "text"),
    };
  });
}

export function isBlock({ role, type, text = "" }: Part): boolean {
  return (
    role !== "assistant" && type === "text" && text.startsWith("<memory>\n") && text.endsWith("</memory>")
  );
}

/** A text part as its own words, and then each block that was joined to them. */
export function setBlocksApart(part: Part): Part[] {
  if (part.role === "assistant" || part.type !== "text") return [part];
  const [text, ...blocks] = (part.text ?? "").split(/\n\n(?=<memory>\n)/);
  return [{ ...part, text }, ...blocks.map((block) => ({ ...part, text: block, joined: true }))];
}

/** The memory blocks in front of the model, in order, those in server-held history included. */
export function blocksIn({ prompt }: Seen): string[] {
  return prompt.filter(isBlock).map((part) => part.text ?? "");
}

/** Asserts that the later prompt begins with all of the earlier one, as a prompt cache needs. */
export function assertExtends(earlier: Seen, later: Seen): void {
  assert.notEqual(earlier.prompt.length, 0, "the earlier request was refused, so it has no prompt");
  assert.deepEqual(later.prompt.slice(0, earlier.prompt.length), earlier.prompt);
}
