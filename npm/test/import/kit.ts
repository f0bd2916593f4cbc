import { readFileSync } from "node:fs";
import { join } from "node:path";

export const FILES = {
  chatgpt: "chatgpt.json",
  claude: "claude.json",
  mem0: "mem0.json",
  mcp: "memory.jsonl",
  markdown: "MEMORY.md",
};

export const pathOf = (name: string) => join(import.meta.dirname, "fixtures", name);
export const fixture = (name: string) => readFileSync(pathOf(name), "utf8");

/** A ChatGPT conversation with no branches, in which the assistant answers each of the user's messages. */
export function chat(id: string, date: string, said: string[], answer = "Noted.") {
  const start = Date.parse(date) / 1000;
  const turns = said.flatMap((text) => [
    ["user", text],
    ["assistant", answer],
  ]);
  const nodes = turns.map(([role, text], place) => {
    const content = { content_type: "text", parts: [text] };
    const message = { author: { role }, create_time: start + place + 0.25, content, recipient: "all" };
    return [`n${place}`, { message, parent: place > 0 ? `n${place - 1}` : null }];
  });
  return { id, create_time: start, mapping: Object.fromEntries(nodes), current_node: nodes.at(-1)[0] };
}
