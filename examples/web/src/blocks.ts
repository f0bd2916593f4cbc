// Reads the blocks that Carryover has added to a prompt, as a model would.
import type { Prompt } from "./model.ts";

/** The latest user message and its block, and the notes in the blocks before it. */
export function read(prompt: Prompt): { said: string; block: string; earlierNotes: string[] } {
  const turns = prompt.flatMap(({ role, content }) =>
    role === "user" ? [content.flatMap((part) => (part.type === "text" ? [part.text] : []))] : [],
  );
  const [said = "", block = ""] = turns.pop() ?? [];
  return { said, block, earlierNotes: turns.flatMap(([, earlier = ""]) => notesIn(earlier)) };
}

/** The first line of each memory. */
export function notesIn(block: string): string[] {
  return block.match(/(?<=^- ).+/gm)?.map((note) => note.replaceAll("&lt;", "<")) ?? [];
}

/** What came of a request to forget, such as "1 saved note was withdrawn". */
export function forgettingIn(block: string): string | undefined {
  return /^The user asked to forget something: (.+)/m.exec(block)?.[1];
}
