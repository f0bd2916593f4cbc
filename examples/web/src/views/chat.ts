import type { Conversation, Exchange, Reply } from "../conversation.ts";
import { isOpen, type Receipt } from "../receipts.ts";
import type { Command } from "../turn.ts";
import { countMemories, inPlainWords, nameOf, quoted, SKIPS } from "../wording.ts";
import { byId, h, update } from "./dom.ts";

type Note = [tone: "good" | "plain" | "fault", text: string];

const messages = byId("messages");
const input = byId<HTMLInputElement>("message");

export function onSend(send: (text: string) => void): void {
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
    clearDraft();
  };
}

export function clearDraft(): void {
  input.value = "";
}

/** Brings the end of the chat into view, on a screen that has no room for every panel. */
export function reveal(): void {
  messages.scrollTop = messages.scrollHeight;
  messages.scrollIntoView({ block: "nearest" });
}

export function showChat({ userId, exchanges }: Conversation): void {
  const isAtEnd = messages.scrollHeight - messages.scrollTop - messages.clientHeight < 40;
  const hasChanged = update(messages, exchanges.length > 0 ? exchanges.flatMap(rowsOf) : [welcome(userId)]);
  if (hasChanged && isAtEnd) messages.scrollTop = messages.scrollHeight;
}

function welcome(userId: string): HTMLElement {
  const lead = `This chat is new, but ${nameOf(userId)} is no stranger.`;
  const next = "Choose step 1 above, and see what Carryover adds to the prompt.";
  return h("div", { className: "empty" }, h("strong", {}, lead), h("p", {}, next));
}

function rowsOf({ said, receipt, reply }: Exchange): HTMLElement[] {
  const rows = [
    h("p", { className: "said" }, said),
    h("div", { className: "receipt" }, ...receiptNotes(receipt).map(note)),
  ];
  if (!reply) return rows;
  const parts = reply.parts.map((part) =>
    typeof part === "string" ? h("p", { className: "text" }, part) : commandRow(part),
  );
  const ariaBusy = String(!reply.messages);
  return [...rows, h("div", { className: "reply", ariaBusy }, ...recallNotes(reply).map(note), ...parts)];
}

function note([tone, text]: Note): HTMLElement {
  return h("p", { className: `note ${tone}` }, text);
}

function receiptNotes(receipt: Receipt | undefined): Note[] {
  if (!receipt) return [["plain", "Waiting for its turn"]];
  if (receipt.isUnheard) return [["fault", "Not saved: memory had not loaded"]];
  if (isOpen(receipt)) return [receipt.isAnswered ? ["fault", "Waiting to be saved"] : ["plain", "…"]];

  const { saved, withdrawn = [], skipped, forgetting } = receipt;
  const notes = [
    ...withdrawn.map((text): Note => ["good", `Withdrawn: ${quoted(text)}`]),
    ...(saved ?? []).map((text): Note => ["good", `Saved: ${quoted(text)}`]),
  ];
  if (notes.length > 0) return notes;
  if (forgetting) return [["fault", "Nothing has been withdrawn"]];
  return [skipped ? ["plain", `Not saved: ${SKIPS[skipped]}`] : ["good", "Saved"]];
}

function recallNotes({ context, failure, placed, waitedMs }: Reply): Note[] {
  if (!placed) return [["plain", "Recalling…"]];
  const count = context?.memoryIds.length ?? 0;
  if (count === 0 && failure) return [["fault", `Went ahead without new memory. ${inPlainWords(failure)}`]];
  if (count === 0) return [["plain", `Nothing new recalled · ${waitedMs} ms`]];

  const recalled: Note = ["good", `Recalled ${countMemories(count)} · ${waitedMs} ms`];
  const best = placed.find(({ isMatch }) => isMatch);
  return best ? [recalled, ["plain", `Best match: ${quoted(best.text)} ${best.reason}`]] : [recalled];
}

function commandRow({ line, heldBecause, unchecked }: Command): HTMLElement {
  const verdict: Note = heldBecause
    ? ["good", `Held by a directive: ${heldBecause}`]
    : unchecked
      ? ["fault", `Ran unchecked, since an outage never stops a tool. ${inPlainWords(unchecked)}`]
      : ["plain", "Ran"];
  return h("div", { className: `command ${verdict[0]}` }, h("code", {}, line), note(verdict));
}
