import type { Health } from "./faults.ts";

/** Something to try: a message, and the state in which to send it. */
export interface Step {
  label: string;
  text: string;
  inNewChat?: true;
  /** Default: healthy. */
  health?: Health;
}

export const TOUR: Step[] = [
  { label: "Recall", text: "What should I cook for dinner?", inNewChat: true },
  { label: "Remember", text: "I have a dog called Pixel." },
  { label: "Ask in other words", text: "Which pet is mine?", inNewChat: true },
  { label: "Take it back", text: "Please forget my dog." },
  { label: "Trip a directive", text: "Push my branch.", inNewChat: true },
  { label: "Break the store", text: "My husband is called Tom.", health: "failing" },
];
