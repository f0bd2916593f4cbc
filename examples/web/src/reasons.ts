// Why each memory was shown to the model, or withheld.
import type { ModelMessage } from "ai";
import type { Context, MemoryError, Scope, Verdict } from "carryover";
import { inspector } from "./memory.ts";
import { timeZone } from "./turn.ts";

export interface Placed extends Pick<Verdict, "id" | "text" | "reason"> {
  place: "shown" | "earlier" | "dropped" | "withheld";
  /** Whether it is shown because it matches the message. */
  isMatch?: boolean;
}

/** What `explain` says when there is room for everything. The turn's own block then tells what fitted. */
export async function verdictsOn(scope: Scope, messages: ModelMessage[]): Promise<Verdict[]> {
  const explaining = inspector.explain({ scope, messages, timeZone, tokenBudget: 8000 });
  // The turn meets the same failure, and tells of it.
  return (await explaining.catch(() => undefined))?.memories ?? [];
}

export function place(
  verdicts: Verdict[],
  turn: { context?: Context; failure?: MemoryError },
  earlierNotes: string[],
): Placed[] {
  const { memoryIds = [], dropped = [] } = turn.context ?? {};
  return verdicts.map(({ id, text, shown, reason, cause }): Placed => {
    if (memoryIds.includes(id)) {
      return { id, text, place: "shown", reason, isMatch: cause === "words" || cause === "meaning" };
    }
    if (earlierNotes.includes(text.split("\n")[0] ?? "")) {
      return { id, text, place: "earlier", reason: "An earlier block of this chat holds it." };
    }
    if (!shown) return { id, text, place: "withheld", reason };
    return turn.failure && !dropped.includes(id)
      ? { id, text, place: "withheld", reason: "The turn could not read the store." }
      : { id, text, place: "dropped", reason: "Better memories take up the token budget." };
  });
}
