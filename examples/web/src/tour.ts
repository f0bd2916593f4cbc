import type { Health } from "./backend.ts";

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
  { label: "Ask in a new chat", text: "What is my dog called?", inNewChat: true },
  { label: "Trip a directive", text: "Push my branch." },
  { label: "Break the backend", text: "Are you still there?", health: "failing" },
];
