import type { Step } from "../tour.ts";
import { byId, h } from "./dom.ts";

/** A button for each step. The first untried one stands out. */
export function showSteps(steps: Step[], take: (step: Step) => void): void {
  byId("steps").replaceChildren();
  for (const step of steps) {
    const button = h("button", { type: "button" }, h("b", {}, step.label), h("span", {}, `“${step.text}”`));
    button.onclick = () => {
      button.classList.add("tried");
      button.scrollIntoView({ block: "nearest", inline: "start" });
      take(step);
    };
    byId("steps").append(button);
  }
}
