import type { MemoryRecord } from "carryover";
import type { Placed } from "../reasons.ts";
import { inPlainWords, quoted, shortened } from "../wording.ts";
import { h } from "./dom.ts";

export interface Actions {
  revise(memoryId: string, text: string): Promise<unknown>;
  withdraw(memoryId: string): Promise<unknown>;
  restore(memoryId: string): Promise<unknown>;
  erase(memoryId: string): Promise<unknown>;
}

const PLACES = { shown: "Shown", earlier: "Shown earlier", dropped: "Dropped", withheld: "Withheld" };
const WITHDRAWN = "Withdrawn. It is never recalled, and is erased after 30 days unless you restore it.";
const day = new Intl.DateTimeFormat("en", { day: "numeric", month: "short" });

/** A memory, with its buttons and its editor. */
export class MemoryRow {
  readonly element = h("li", {});
  readonly #text = h("p", { className: "text" });
  readonly #why = h("p", { className: "why" });
  readonly #status = h("p", { role: "status" });
  readonly #footer = h("footer", {});
  readonly #actions: Actions;
  #memory: MemoryRecord;
  #placed: Placed | undefined;
  #isBusy = false;

  constructor(memory: MemoryRecord, actions: Actions) {
    this.#memory = memory;
    this.#actions = actions;
    this.element.append(this.#text, this.#footer, this.#why, this.#status);
    this.#draw();
  }

  show(memory: MemoryRecord): void {
    if (JSON.stringify(memory) === JSON.stringify(this.#memory)) return;
    this.#memory = memory;
    // The latest turn judged it as it was then.
    this.#placed = undefined;
    this.#draw();
  }

  showPlace(placed: Placed | undefined): void {
    this.#placed = placed;
    this.#drawWhy();
  }

  #draw(): void {
    const { id, text, at, kind, withdrawnAt } = this.#memory;
    const { withdraw, restore, erase } = this.#actions;
    const facts = h("span", { className: "facts" }, h("time", { dateTime: at }, day.format(new Date(at))));
    if (kind === "profile") facts.append(h("span", { className: "tag" }, "profile"));
    const buttons = withdrawnAt
      ? [
          this.#button("Restore", () => this.#attempt(() => restore(id))),
          this.#button(
            "Erase",
            () => confirm(`Erase ${quoted(text)} for good?`) && this.#attempt(() => erase(id)),
          ),
        ]
      : [
          this.#button("Edit", () => this.#edit()),
          this.#button("Forget", () => this.#attempt(() => withdraw(id))),
        ];

    const hadFocus = this.#footer.contains(document.activeElement);
    this.#text.textContent = text;
    this.#footer.replaceChildren(facts, ...buttons);
    if (hadFocus) buttons[0]?.focus({ preventScroll: true });
    this.#drawWhy();
  }

  #drawWhy(): void {
    const placed = this.#placed;
    const isWithdrawn = Boolean(this.#memory.withdrawnAt);
    this.element.className = isWithdrawn ? "withdrawn" : (placed?.place ?? "");
    if (isWithdrawn || !placed) this.#why.textContent = isWithdrawn ? WITHDRAWN : "";
    else
      this.#why.replaceChildren(
        h("span", { className: "place" }, `${PLACES[placed.place]}. `),
        placed.reason,
      );
  }

  #button(label: string, onclick: () => unknown): HTMLElement {
    const ariaLabel = `${label}: ${shortened(this.#memory.text)}`;
    return h("button", { type: "button", className: "quiet", ariaLabel, onclick }, label);
  }

  /** The editor stays open, with its text, until the store has taken the change. */
  #edit(): void {
    const input = h("textarea", {
      value: this.#memory.text,
      ariaLabel: "Memory text",
      required: true,
      rows: 3,
    });
    const close = () => {
      form.replaceWith(this.#text);
      this.#status.textContent = "";
      this.#footer.querySelector("button")?.focus();
    };
    const cancel = h("button", { type: "button", onclick: close }, "Cancel");
    const form = h("form", {}, input, cancel, h("button", { className: "primary" }, "Save"));
    input.onkeydown = (event) => {
      if (event.key === "Escape") close();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = async (event) => {
      event.preventDefault();
      const { id, text } = this.#memory;
      if (input.value === text || (await this.#attempt(() => this.#actions.revise(id, input.value)))) close();
    };
    this.#text.replaceWith(form);
    input.focus();
  }

  /** Makes one change at a time, and tells in the row itself if it fails. */
  async #attempt(change: () => Promise<unknown>): Promise<boolean> {
    if (this.#isBusy) return false;
    this.#isBusy = true;
    Object.assign(this.#status, { className: "note", textContent: "Working…" });
    try {
      await change();
      this.#status.textContent = "";
      return true;
    } catch (error) {
      Object.assign(this.#status, {
        className: "note fault",
        textContent: `Not done. ${inPlainWords(error)}`,
      });
      return false;
    } finally {
      this.#isBusy = false;
    }
  }
}
