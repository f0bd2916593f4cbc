import type { Reply } from "../conversation.ts";
import { shortened } from "../wording.ts";
import { byId, h, update } from "./dom.ts";

const LONGEST_SEGMENT = 300;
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

/** One segment for each memory that the latest message deserved, as wide as its text is long. */
export function showFit(reply: Reply | undefined, canRerun: boolean): void {
  const segments = (className: string) =>
    (reply?.placed ?? [])
      .filter(({ place }) => place === className)
      .map(({ text }) => {
        const segment = h("span", { className, title: shortened(text) });
        segment.style.flexGrow = String(Math.min(text.length, LONGEST_SEGMENT));
        return segment;
      });
  const [shown, dropped] = [segments("shown"), segments("dropped")];
  update(byId("bar"), [...shown, ...dropped]);

  const tokens = reply?.context?.estimatedTokens ?? 0;
  const legend = [
    h("span", { className: "key shown" }, `${shown.length} fitted in ${tokens} tokens`),
    h("span", { className: "key dropped" }, `${dropped.length} dropped`),
  ];
  const hint = canRerun ? "The slider reruns the turn" : "Applies to the next turn";
  update(byId("fit"), [
    ...(shown.length + dropped.length > 0 ? legend : [h("span", {}, "No new memories to fit")]),
    h("span", { className: "hint" }, hint),
  ]);
}
