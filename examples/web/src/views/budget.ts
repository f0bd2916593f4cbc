import type { Context, MemoryRecord } from "carryover";
import { byId, h } from "./dom.ts";

const slider = byId<HTMLInputElement>("budget");

export function value(): number {
  return slider.valueAsNumber;
}

export function onChange(changed: (tokens: number) => void): void {
  const label = () => byId("budget-value").replaceChildren(slider.value);
  label();
  slider.oninput = label;
  slider.onchange = () => changed(value());
}

/** One segment for each memory that matched the latest message, as wide as its text is long. */
export function showFit(memories: MemoryRecord[], context: Context | undefined): void {
  const { memoryIds = [], dropped = [], estimatedTokens = 0 } = context ?? {};
  const segments = (ids: string[], className: string) =>
    memories
      .filter(({ id }) => ids.includes(id))
      .map(({ text }) => {
        const segment = h("span", { className, title: text });
        segment.style.flexGrow = String(text.length);
        return segment;
      });
  byId("bar").replaceChildren(...segments(memoryIds, "fitted"), ...segments(dropped, "dropped"));

  const legend = [
    h("span", { className: "key fitted" }, `${memoryIds.length} fitted in ${estimatedTokens} tokens`),
    h("span", { className: "key dropped" }, `${dropped.length} dropped`),
  ];
  const hint = h("span", { className: "hint" }, "The slider reruns the turn");
  const nothing = h("span", { className: "hint" }, "No new memories to fit");
  byId("fit").replaceChildren(...(memoryIds.length + dropped.length > 0 ? [...legend, hint] : [nothing]));
}
