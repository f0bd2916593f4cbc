import type { MemoryError, Span } from "carryover";
import type { Command } from "../turn.ts";
import { countMemories, inPlainWords } from "../wording.ts";
import { byId, h } from "./dom.ts";

const MOST_EVENTS = 100;
const trace = byId("trace");

/** What `traceSink` hears. A span holds ids, counts and reasons, and never a user's text. */
export function showSpan({ name, count, tokens, dropped, reason, durationMs }: Span): void {
  const details = [
    reason ?? countMemories(count),
    tokens && `${tokens} tokens`,
    dropped && `${dropped} dropped`,
  ];
  add("span", name, details.filter(Boolean).join(" · "), `${durationMs} ms`);
}

/** What `onError` hears. */
export function showError(error: MemoryError): void {
  add("error", "error", `${error.code} · ${inPlainWords(error)}`, "");
}

/** What the check before a command came to. */
export function showCommand({ heldBecause, unchecked }: Command): void {
  const outcome = heldBecause
    ? "held a command"
    : unchecked
      ? "could not be checked"
      : "none held the command";
  add(unchecked ? "error" : "span", "directive", outcome, "");
}

export function clear(): void {
  trace.replaceChildren();
}

function add(className: string, name: string, details: string, duration: string): void {
  trace.prepend(h("li", { className }, h("b", {}, name), h("span", {}, details), h("span", {}, duration)));
  trace.children[MOST_EVENTS]?.remove();
}
