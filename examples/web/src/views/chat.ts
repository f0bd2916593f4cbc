import type { Context, MemoryError } from "carryover";
import { byId, countMemories, h, scrollToEnd } from "./dom.ts";

const messages = byId("messages");

export function onSend(send: (text: string) => void): void {
  const input = byId<HTMLInputElement>("message");
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
    input.value = "";
  };
}

export function clear(userId: string): void {
  const name = userId.replace(/^./, (initial) => initial.toUpperCase());
  const lead = `This chat is new, but ${name} is no stranger.`;
  const next = "Choose step 1 above, and see what Carryover adds to the prompt.";
  messages.replaceChildren(h("div", { className: "empty" }, h("strong", {}, lead), h("p", {}, next)));
}

export function showSaid(text: string): void {
  messages.querySelector(".empty")?.remove();
  messages.append(h("p", { className: "said" }, text));
}

/** Adds a reply, or starts the last one again, and gives the ways to fill it in. */
export function startReply(replacesLast: boolean) {
  const startedAt = performance.now();
  const outcome = h("p", { className: "outcome" }, "Recalling…");
  const text = h("p", { className: "text" });
  if (replacesLast) messages.lastElementChild?.remove();
  messages.append(h("div", { className: "reply" }, outcome, text));
  scrollToEnd(messages);
  let waitedMs: number | undefined;

  return {
    /** The first call's outcome stands for the later steps of a tool loop. */
    showOutcome(context: Context | undefined, failure: MemoryError | undefined): void {
      if (waitedMs !== undefined) return;
      waitedMs = Math.round(performance.now() - startedAt);
      const count = context?.memoryIds.length ?? 0;
      const [kind, summary] = count
        ? ["recalled", `Recalled ${countMemories(count)}`]
        : failure
          ? ["failed", `Went ahead without memory: ${failure.code}`]
          : ["nothing", "Nothing new to recall"];
      outcome.classList.add(kind);
      outcome.textContent = `${summary} · ${waitedMs} ms`;
    },
    onText(delta: string): void {
      text.append(delta);
      scrollToEnd(messages);
    },
    onCommand(command: string, heldBecause?: string): void {
      const verdict = heldBecause ? `Held by a directive: ${heldBecause}` : "Ran";
      const className = heldBecause ? "command held" : "command";
      text.before(h("p", { className }, h("code", {}, command), h("span", {}, verdict)));
      scrollToEnd(messages);
    },
  };
}
