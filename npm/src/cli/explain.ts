import type { Explanation, Verdict } from "../generated/types.ts";
import { type Command, Misuse, oneOf, SCOPE_OPTIONS, scopeOf, wholeNumber } from "./command.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { print } from "./output.ts";

/** Of the memories that are withheld for one reason, so many are printed. */
const MOST_PER_REASON = 5;

export const explain: Command = {
  usage: "explain --user ID [options] MESSAGE",
  summary: "Tell which memories a message would bring into the prompt, which not, and why.",
  options: {
    ...SCOPE_OPTIONS,
    budget: { value: "N", help: "The app's token budget. Default: 1200" },
    recall: { value: "MODE", help: "The app's recall setting, auto or matches. Default: auto" },
    "time-zone": { value: "NAME", help: "The user's time zone, such as Europe/Lisbon" },
    shared: {
      value: "IDS",
      help: "The users whose scopes are shared with this one, such as team:web,team:all",
    },
    all: { help: `Print more than ${MOST_PER_REASON} withheld memories for each reason` },
    ...SOURCE_OPTIONS,
  },
  async run(args) {
    const [scope, content] = [scopeOf(args), args.words.join(" ")];
    const request = {
      scope,
      sharedScopes: args
        .text("shared")
        ?.split(",")
        .map((userId) => ({ ...scope, userId })),
      messages: [{ role: "user", content }],
      tokenBudget: wholeNumber(args, "budget", 0, 1_000_000),
      recall: oneOf(args, "recall", ["auto", "matches"]),
      timeZone: args.text("time-zone"),
    };
    if (!content.trim()) throw new Misuse("Give the user's message.");
    const explanation = await withMemory(args, {}, (memory) => memory.explain(request));
    print(args, explanation, linesOf(explanation, args.has("all") ? Infinity : MOST_PER_REASON));
  },
};

function linesOf({ summary, memories }: Explanation, mostWithheld: number): string[] {
  const groups = new Map<string, Verdict[]>();
  for (const verdict of memories) {
    const title = `${verdict.shown ? "Shown" : "Withheld"}. ${verdict.reason}`;
    groups.set(title, [...(groups.get(title) ?? []), verdict]);
  }
  const lines = [summary];
  for (const [title, group] of groups) {
    const printed = group.filter(({ shown }, place) => shown || place < mostWithheld);
    lines.push("", title, ...printed.map(({ id, text }) => `  ${id}  ${text}`));
    if (printed.length < group.length) lines.push(`  and ${group.length - printed.length} more (see --all)`);
  }
  return lines;
}
