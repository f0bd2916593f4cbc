import type { MemoryRecord, Metadata } from "../generated/types.ts";
import {
  type Arguments,
  atMostWords,
  type Command,
  Misuse,
  oneOf,
  SCOPE_OPTIONS,
  scopeOf,
  wholeNumber,
} from "./command.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { lineOf, note, print } from "./output.ts";

export const list: Command = {
  usage: "list --user ID [options]",
  summary: "List one scope's memories, newest first.",
  options: {
    ...SCOPE_OPTIONS,
    limit: { value: "N", help: "The size of a page. Default: 50" },
    cursor: { value: "CURSOR", help: "From the page before" },
    search: { value: "WORDS", help: "Only those with these words, or parts of words" },
    kind: { value: "KIND", help: "Only a fact, or only the profile" },
    session: { value: "ID", help: "Only those that this conversation taught" },
    agent: { value: "ID", help: "Only those that this agent wrote" },
    where: { value: "KEY=TEXT|JSON", help: 'Only those with this metadata: app=web, or {"pinned":true}' },
    withdrawn: { help: "List the withdrawn memories instead" },
    ...SOURCE_OPTIONS,
  },
  async run(args) {
    atMostWords(args, 0);
    const request = {
      scope: scopeOf(args),
      limit: wholeNumber(args, "limit", 1, 1000),
      cursor: args.text("cursor"),
      search: args.text("search"),
      kind: oneOf(args, "kind", ["fact", "profile"]),
      sessionId: args.text("session"),
      agentId: args.text("agent"),
      where: whereOf(args),
      withdrawn: args.has("withdrawn"),
    };
    const page = await withMemory(args, {}, (memory) => memory.list(request));
    print(args, page, page.memories.length > 0 ? page.memories.map(lineOf) : ["No memory matched."]);
    if (page.cursor && !args.has("json")) note(args, {}, `For the next page, add --cursor ${page.cursor}`);
  },
};

export const get = onOneMemory("get", "Show one memory in full.", detailsOf);

export const withdraw = onOneMemory(
  "withdraw",
  "Take one memory out of use. It can be restored for 30 days.",
  (memory) => [`Withdrew ${lineOf(memory)}`],
);

export const restore = onOneMemory("restore", "Put a withdrawn memory back in use.", (memory) => [
  `Restored ${lineOf(memory)}`,
]);

function onOneMemory(
  name: "get" | "withdraw" | "restore",
  summary: string,
  linesOf: (memory: MemoryRecord) => string[],
): Command {
  return {
    usage: `${name} --user ID [options] MEMORY_ID`,
    summary,
    options: { ...SCOPE_OPTIONS, ...SOURCE_OPTIONS },
    async run(args) {
      atMostWords(args, 1);
      const [scope, memoryId] = [scopeOf(args), args.words[0]];
      if (!memoryId) throw new Misuse("Give the id of the memory, as `list` shows it.");
      const result = await withMemory(args, {}, (memory) => memory[name]({ scope, memoryId }));
      print(args, result, linesOf(result.memory));
    },
  };
}

function whereOf(args: Arguments): Metadata | undefined {
  const text = args.text("where");
  if (text === undefined) return undefined;
  const [, key, value] = /^([^{=]+)=(.*)$/s.exec(text) ?? [];
  try {
    return key ? { [key]: value ?? "" } : JSON.parse(text.trimStart().startsWith("{") ? text : "");
  } catch {
    throw new Misuse("--where takes KEY=TEXT or a JSON object.");
  }
}

function detailsOf(memory: MemoryRecord): string[] {
  const sessions = [memory.sessionId, ...(memory.alsoTaughtBy ?? [])].filter(Boolean);
  const rows = [
    ["Id", memory.id],
    ["Text", memory.text],
    ["Kind", memory.kind],
    ["About", memory.subject],
    ["Said", memory.at],
    ["Sessions", sessions.join(", ")],
    ["Agent", memory.agentId],
    ["Origin", memory.origin],
    ["Expires", memory.expiresAt],
    ["Withdrawn", memory.withdrawnAt],
    ["Metadata", JSON.stringify(memory.metadata)],
    ...(memory.history ?? []).map(({ at, reason }) => ["Revised", `${at}  ${reason}`]),
  ];
  return rows.filter(([, value]) => value).map(([name, value]) => `${name?.padEnd(9)}  ${value}`);
}
