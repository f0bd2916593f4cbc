import { BLOCK_GAP, type Edit } from "../generated/types.ts";

/** The messages with the core's edits made. Whatever changes is a copy, so the caller's objects never do. */
export function applyEdits<Message extends object>(messages: readonly Message[], edits: Edit[]): Message[] {
  const edited: object[] = [...messages];
  for (const edit of edits) {
    const message = edited[edit.message];
    switch (edit.type) {
      case "addPart":
        edited[edit.message] = {
          ...message,
          content: [...partsOf(message), { type: "text", text: edit.text }],
        };
        break;
      case "addText":
        edited[edit.message] = { ...message, content: joined(message, edit.text) };
        break;
      case "dropDetails":
        edited[edit.message] = withoutDetails({ ...message });
        break;
      case "dropPart":
        edited[edit.message] = { ...message, content: partsOf(message).toSpliced(edit.part, 1) };
        break;
      case "dropMessage":
        edited.splice(edit.message, 1);
        break;
      case "addSystem":
        edited.splice(edit.message, 0, { role: "system", content: edit.text });
        break;
    }
  }
  return edited as Message[];
}

function partsOf({ content }: { content?: unknown } = {}): unknown[] {
  if (Array.isArray(content)) return content;
  return content ? [{ type: "text", text: content }] : [];
}

function joined(message: { content?: unknown } = {}, block: string): unknown {
  const after = (own: unknown): string => (own ? own + BLOCK_GAP + block : block);
  if (!Array.isArray(message.content)) return after(message.content);
  const parts: { type?: string; text?: string }[] = message.content;
  const last = parts.findLastIndex((part) => part?.type?.endsWith("text"));
  if (last < 0) return [...parts, { type: "text", text: block }];
  return parts.with(last, { ...parts[last], text: after(parts[last]?.text) });
}

function withoutDetails({ reasoning_details: _, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (Array.isArray(rest.content)) rest.content = rest.content.map(withoutDetails);
  for (const name of ["providerOptions", "openrouter"]) {
    if (rest[name]) rest[name] = withoutDetails({ ...rest[name] });
  }
  return rest;
}
