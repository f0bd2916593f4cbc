import type { Prompt } from "../model.ts";
import { byId, h, update } from "./dom.ts";

type Part = Exclude<Prompt[number]["content"], string>[number];

const MARGIN_PX = 10;

const NEW = "Added by Carryover";
const EARLIER =
  "Added on an earlier turn, under that turn's budget. It is sent again unchanged, so that prompt caches hold.";

export function showPrompt(prompt: Prompt = []): void {
  const latest = prompt.findLastIndex(({ role }) => role === "user");
  const rows = prompt.map(({ role, content }, position) => {
    const parts: Part[] = typeof content === "string" ? [{ type: "text", text: content }] : content;
    const shown = parts.map((part, index) => {
      const text = textOf(part);
      const isAdded = role === "user" ? index > 0 : role === "tool" && text.includes("<directives>");
      if (!isAdded) return h("p", {}, text);
      const [className, caption] = position < latest ? ["earlier", EARLIER] : ["new", NEW];
      return h("mark", { className }, h("span", { className: "caption" }, caption), text);
    });
    return h("div", { className: "row" }, h("span", { className: "role" }, role), h("div", {}, ...shown));
  });
  const nothing = "Nothing has been sent yet. What Carryover adds to the prompt will be highlighted here.";
  if (!update(byId("prompt"), rows.length ? rows : [h("p", { className: "empty" }, nothing)])) return;
  // As far down as leaves the start of the latest message in view.
  byId("prompt").scrollTop = (rows.at(-1)?.offsetTop ?? 0) - MARGIN_PX;
}

function textOf(part: Part): string {
  if (part.type === "text") return part.text;
  if (part.type === "tool-call") return `${part.toolName}(${JSON.stringify(part.input)})`;
  const isText = part.type === "tool-result" && "value" in part.output && part.output.type.endsWith("text");
  return isText && "value" in part.output ? String(part.output.value) : JSON.stringify(part);
}
