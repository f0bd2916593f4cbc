import { atMostWords, type Command, Misuse, SCOPE_OPTIONS, scopeOf, wholeNumber } from "./command.ts";
import { writeText } from "./files.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { lineOf, print, writeOut } from "./output.ts";

export const search: Command = {
  usage: "search --user ID [options] WORDS...",
  summary: "Search one scope, best first.",
  options: {
    ...SCOPE_OPTIONS,
    limit: { value: "N", help: "The most results. Default: 10" },
    ...SOURCE_OPTIONS,
  },
  async run(args) {
    const request = {
      scope: scopeOf(args),
      query: args.words.join(" "),
      limit: wholeNumber(args, "limit", 1, 1000),
    };
    if (!request.query.trim()) throw new Misuse("Give some words to search for.");
    const recall = await withMemory(args, {}, (memory) => memory.recall(request));
    const lines = recall.memories.map(lineOf);
    print(args, recall, lines.length > 0 ? lines : ["Nothing matched."]);
  },
};

export const exportScope: Command = {
  usage: "export --user ID [options]",
  summary: "Write out everything that one scope knows.",
  options: {
    ...SCOPE_OPTIONS,
    out: { value: "PATH", help: "The file to write. Default: standard output" },
    markdown: { help: "Write a page for people, which cannot be imported" },
    sessions: { help: "Include sessions" },
    history: { help: "Include the text that revisions replaced" },
    ...SOURCE_OPTIONS,
  },
  async run(args) {
    atMostWords(args, 0);
    const request = {
      scope: scopeOf(args),
      format: args.has("markdown") ? "markdown" : "json",
      includeSessions: args.has("sessions"),
      includeHistory: args.has("history"),
    } as const;
    const exported = await withMemory(args, {}, (memory) => memory.export(request));
    const text = typeof exported === "string" ? exported : JSON.stringify(exported, null, 2);
    const path = args.text("out");
    if (path !== undefined && path !== "-") {
      await writeText(path, `${text}\n`);
      print(args, { path }, [`Wrote ${path}.`]);
    } else if (typeof exported === "string") {
      print(args, { markdown: text }, text.split("\n"));
    } else {
      // Windows PowerShell reads a program's output in a legacy code page, which only ASCII survives.
      const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
      writeOut(`${text.replace(/[^\n -~]/g, escaped)}\n`);
    }
  },
};
