import type { Directive, MemoryRecord } from "carryover";
import type { Placed } from "../reasons.ts";
import { byId, h } from "./dom.ts";
import { type Actions, MemoryRow } from "./memory-row.ts";

/** One user's memories. A row stays where it first appeared, so that nothing moves under the pointer. */
export class MemoryList {
  readonly #element = byId("memories");
  readonly #rows = new Map<string, MemoryRow>();
  readonly #directives = new Set<string>();
  readonly #actions: Actions;
  #placed: Placed[] | undefined;

  constructor(actions: Actions) {
    this.#actions = actions;
    this.#element.replaceChildren();
    byId("memory-count").textContent = "";
  }

  show(memories: MemoryRecord[], directives: Directive[]): void {
    const ids = new Set(memories.map(({ id }) => id));
    for (const [id, { element }] of this.#rows) {
      if (ids.has(id)) continue;
      if (element.contains(document.activeElement)) byId("memories-title").focus();
      element.remove();
      this.#rows.delete(id);
    }
    for (const memory of memories.toReversed().sort((a, b) => Date.parse(a.at) - Date.parse(b.at))) {
      (this.#rows.get(memory.id) ?? this.#add(memory)).show(memory);
    }
    for (const directive of directives.filter(({ id }) => !this.#directives.has(id))) {
      this.#directives.add(directive.id);
      this.#element.append(directiveRow(directive));
    }

    const withdrawn = memories.filter(({ withdrawnAt }) => withdrawnAt).length;
    const inUse = `${memories.length - withdrawn} in use`;
    byId("memory-count").textContent = withdrawn > 0 ? `${inUse}, ${withdrawn} withdrawn` : inUse;
  }

  /** Marks each row with what the latest turn did with it. */
  showPlaces(placed: Placed[] | undefined): void {
    if (placed === this.#placed) return;
    this.#placed = placed;
    for (const [id, row] of this.#rows) row.showPlace(placed?.find((it) => it.id === id));
  }

  #add(memory: MemoryRecord): MemoryRow {
    const row = new MemoryRow(memory, this.#actions);
    row.showPlace(this.#placed?.find(({ id }) => id === memory.id));
    this.#rows.set(memory.id, row);
    this.#element.prepend(row.element);
    return row;
  }
}

function directiveRow({ text, triggers }: Directive): HTMLElement {
  const tag = h("span", { className: "tag" }, "directive");
  const facts = h("span", { className: "facts" }, tag, h("code", {}, triggers.join(", ")));
  return h("li", {}, h("p", {}, text), h("footer", {}, facts));
}
