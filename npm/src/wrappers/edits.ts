import type { Edit } from "../generated/types.ts";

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
