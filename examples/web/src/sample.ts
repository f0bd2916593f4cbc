import type { Memory, MemoryKind } from "carryover";

type Sample = [daysAgo: number, text: string, kind?: MemoryKind];

const MEMORIES: Record<string, Sample[]> = {
  ada: [
    [96, "I'm allergic to sesame.", "profile"],
    [96, "I live in Lisbon, near the river."],
    [61, "I'm vegetarian.", "profile"],
    [61, "On weeknights I have half an hour to cook dinner."],
    [40, "I work on a billing service written in Rust."],
    [40, "My favourite dinner is mushroom risotto."],
    [23, "I'm training for a half marathon in spring."],
    [23, "My sister Inês comes for dinner on Fridays, and she can't stand olives."],
    [9, "My oven is broken, so I cook everything on the hob."],
    [9, "I bought far too many lentils, and want recipes that use them up."],
    [2, "I tried a Thai curry for dinner last week and want to make it again."],
  ],
  ben: [
    [75, "I'm lactose intolerant.", "profile"],
    [75, "I live in Glasgow."],
    [32, "I cook dinner for three children, who only trust pasta."],
    [32, "I teach history at a secondary school."],
    [5, "I like to grill fish for dinner at the weekend."],
  ],
};

export const USERS = Object.keys(MEMORIES);

/** Gives a user the sample data, unless they have had it: the page offers no way to forget the directive. */
export async function seed(memory: Memory, userId: string): Promise<void> {
  const scope = { userId };
  if ((await memory.listDirectives({ scope })).directives.length > 0) return;
  const memories = (MEMORIES[userId] ?? []).map(([daysAgo, text, kind]) => {
    return { text, kind, at: new Date(Date.now() - daysAgo * 86_400_000).toISOString() };
  });
  await memory.remember({ scope, memories });
  await memory.addDirective({
    scope,
    kind: "lesson",
    text: "Use --force-with-lease instead.",
    because: "A forced push once erased a colleague's work.",
    triggers: ["git push --force"],
    hold: true,
  });
}
