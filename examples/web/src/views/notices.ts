import { type Health, SLOW_MS, TIMEOUT_MS } from "../faults.ts";
import { count, inPlainWords } from "../wording.ts";
import { byId } from "./dom.ts";

const FAULTS: Record<Health, string> = {
  healthy: "",
  slow: `The store now takes ${SLOW_MS / 1000} s a call. A turn waits ${TIMEOUT_MS / 1000} s at most.`,
  failing: "The store now refuses every call. The chat carries on.",
  garbled: "The store now answers with nonsense. The chat carries on.",
};

/** The state of the store, and how many messages wait for it. */
export function showNotice(health: Health, waiting: number, failure: unknown): void {
  const isRealFault = health === "healthy" && waiting > 0 && failure !== undefined;
  const sentences = [
    isRealFault ? inPlainWords(failure) : FAULTS[health],
    waiting > 0 && `${count(waiting, "message waits", "messages wait")} in this tab to be saved.`,
  ];
  const text = sentences.filter(Boolean).join(" ");
  if (byId("notice-text").textContent !== text) byId("notice-text").textContent = text;
  byId("notice").hidden = !text;
  byId("retry").hidden = !isRealFault;
}

/** Why something that the user asked for was not done. */
export function showRefusal(message: string): void {
  byId("refusal").textContent = message;
}
