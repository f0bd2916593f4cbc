// Codes, in words for the person at the keyboard.
import { type ErrorCode, MemoryError, type SkipReason } from "carryover";

export const SKIPS: Record<SkipReason, string> = {
  empty: "it is empty",
  small_talk: "it is small talk",
  question: "it is a question",
  command: "it is a request, and not a fact about you",
  bulk: "it looks like pasted text",
  secret: "it holds a secret",
  not_own_words: "these are not your own words",
  fiction: "it is make-believe",
  private: "you asked to keep it private",
  forget_request: "a request to forget is never kept",
  role: "it is not your message",
  assistant_text: "it is the assistant's text",
  vetoed: "the app's policy refused it",
  forgotten: "it was erased meanwhile",
  nothing_extracted: "it holds no fact",
};

const FAILURES: Partial<Record<ErrorCode, string>> = {
  timeout: "Memory did not answer in time.",
  store_failed: "The store is not working.",
  no_store: "This browser blocks storage.",
  not_found: "That memory is gone or withdrawn. Another tab may have changed it.",
  too_large: "That text is too long.",
  invalid_input: "That text cannot be saved.",
  unsupported_format: "The stored memories are damaged, or come from a newer version.",
};

export function inPlainWords(error: unknown): string {
  const cause = error instanceof MemoryError && error.cause instanceof DOMException ? error.cause.name : "";
  if (cause === "QuotaExceededError") return "The browser's storage is full.";
  if (cause === "SecurityError" || cause === "UnknownError") return "This browser blocks storage.";
  return (error instanceof MemoryError && FAILURES[error.code]) || "Something went wrong in this page.";
}

export function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}

export const countMemories = (number: number) => count(number, "memory", "memories");

export function shortened(text: string, length = 120): string {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length).join("").trimEnd()}…` : text;
}

export const quoted = (text: string) => `“${shortened(text)}”`;

export const nameOf = (userId: string) => userId.replace(/^./, (initial) => initial.toUpperCase());
