import type { Context, MemoryError } from "carryover";
import { byId, countMemories, h, scrollToEnd } from "./dom.ts";

const messages = byId("messages");

/** Listens to the composer, and to a button for each suggested step. The first untried step stands out. */
export function onSend(steps: { label: string; text: string }[], send: (text: string) => void): void {
  const input = byId<HTMLInputElement>("message");
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) send(input.value.trim());
    input.value = "";
  };
  for (const { label, text } of steps) {
    const button = h("button", { type: "button" }, h("b", {}, label), h("span", {}, text));
    button.onclick = () => {
      button.classList.add("tried");
      send(text);
    };
    byId("steps").append(button);
  }
}

export function clear(): void {
  const lead = "This chat is empty, but the user is no stranger.";
  const next =
    "Try step 1 below, and watch what is added to the prompt. Then break the backend and ask again.";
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
