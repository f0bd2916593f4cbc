import type { MemoryError, Span } from "carryover";
import { byId, countMemories, h } from "./dom.ts";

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
export function showError({ code, message, hint }: MemoryError): void {
  add("error", "error", `${code} · ${message.replace(hint, "").trim()}`, "");
}

function add(className: string, name: string, details: string, duration: string): void {
  trace.prepend(h("li", { className }, h("b", {}, name), h("span", {}, details), h("span", {}, duration)));
  trace.children[MOST_EVENTS]?.remove();
}
