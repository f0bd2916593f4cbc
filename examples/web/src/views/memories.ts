import type { Context, Directive, MemoryRecord } from "carryover";
import { byId, h } from "./dom.ts";

export interface Actions {
  revise(memoryId: string, text: string): void;
  forget(memoryId: string): void;
}

const list = byId("memories");
const day = new Intl.DateTimeFormat("en", { day: "numeric", month: "short", timeZone: "UTC" });
/** Rows that have not changed are kept, and with them the focus and any edit under way. */
let rows = new Map<string, HTMLElement>();

export function showMemories(
  memories: MemoryRecord[],
  directives: Directive[],
  context: Context | undefined,
  actions: Actions,
): void {
  const next = new Map<string, HTMLElement>();
  for (const memory of memories.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)).reverse()) {
    const key = JSON.stringify(memory);
    const row = rows.get(key) ?? memoryRow(memory, actions);
    showPlace(row, memory.id, context);
    next.set(key, row);
  }
  for (const directive of directives)
    next.set(directive.id, rows.get(directive.id) ?? directiveRow(directive));

  const hadFocus = list.contains(document.activeElement);
  for (const [key, row] of rows) if (!next.has(key)) row.remove();
  for (const [index, row] of [...next.values()].entries()) {
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  }
  if (hadFocus && !list.contains(document.activeElement)) byId("memories-title").focus();
  rows = next;
  byId("memory-count").textContent = `${memories.length} in IndexedDB`;
}

export function showRefusal(message: string): void {
  byId("refusal").textContent = message;
}

function showPlace(row: HTMLElement, id: string, context: Context | undefined): void {
  const place = context?.memoryIds.includes(id) ? "fitted" : context?.dropped.includes(id) ? "dropped" : "";
  row.querySelector(".key")?.remove();
  if (place) row.querySelector(".facts")?.append(h("span", { className: `key ${place}` }, place));
}

function memoryRow({ id, text, at, kind }: MemoryRecord, { revise, forget }: Actions): HTMLElement {
  const shown = h("p", {}, text);
  const edit = action("Edit", text, () => {
    const input = h("input", { value: text, ariaLabel: "Memory text", required: true });
    const form = h("form", {}, input, h("button", { className: "primary" }, "Save"));
    const leave = () => {
      form.replaceWith(shown);
      edit.focus();
    };
    form.onkeydown = ({ key }) => void (key === "Escape" && leave());
    form.onsubmit = (event) => {
      event.preventDefault();
      if (input.value !== text) revise(id, input.value);
      leave();
    };
    shown.replaceWith(form);
    input.focus();
  });
  const facts = h("span", { className: "facts" }, h("time", { dateTime: at }, day.format(new Date(at))));
  if (kind === "profile") facts.append(h("span", { className: "tag" }, "profile"));
  return h(
    "li",
    {},
    shown,
    h(
      "footer",
      {},
      facts,
      edit,
      action("Forget", text, () => forget(id)),
    ),
  );
}

function directiveRow({ text, triggers }: Directive): HTMLElement {
  const tag = h("span", { className: "tag" }, "directive");
  const facts = h("span", { className: "facts" }, tag, h("code", {}, triggers.join(", ")));
  return h("li", {}, h("p", {}, text), h("footer", {}, facts));
}

function action(label: string, subject: string, onclick: () => void): HTMLElement {
  return h(
    "button",
    { type: "button", className: "quiet", ariaLabel: `${label}: ${subject}`, onclick },
    label,
  );
}
