import { stat } from "node:fs/promises";
import { MemoryError } from "../error.ts";
import type { Imported, ImportSource } from "../generated/types.ts";
import type { ImportProgress } from "../import.ts";
import {
  type Arguments,
  atMostWords,
  type Command,
  Misuse,
  oneOf,
  SCOPE_OPTIONS,
  scopeOf,
} from "./command.ts";
import { bytesOf } from "./files.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { note, print } from "./output.ts";

const SOURCES = ["chatgpt", "claude", "mem0", "mcp", "markdown"] satisfies ImportSource[];

export const importFile: Command = {
  usage: "import --user ID [options] FILE",
  summary: "Add an export, or another product's file, to one scope. The file `-` is standard input.",
  options: {
    ...SCOPE_OPTIONS,
    from: { value: "KIND", help: `One of ${SOURCES.join(", ")}. Default: Carryover's own export` },
    "dry-run": { help: "Count what would be added, and write nothing" },
    ...SOURCE_OPTIONS,
  },
  async run(args) {
    atMostWords(args, 1);
    const [scope, path, dryRun] = [scopeOf(args), args.words[0], args.has("dry-run")];
    if (!path) throw new Misuse("Give the file to import.");
    const request = { scope, from: oneOf(args, "from", SOURCES), dryRun, data: bytesOf(path) };
    const size = path === "-" ? undefined : (await stat(path).catch(() => undefined))?.size || undefined;
    const onProgress = progressOf(args, size);
    const imported = await withMemory(args, { create: dryRun ? "pretend" : true }, (memory) =>
      memory.import({ ...request, onProgress }).catch((error) => Promise.reject(reworded(error, path))),
    );
    print(args, imported, linesOf(imported, dryRun));
  },
};

/** A file that is read in one go shows no progress. */
function progressOf(args: Arguments, size: number | undefined): (progress: ImportProgress) => void {
  let calls = 0;
  const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(1);
  return ({ stage, done, total = size }) => {
    if (stage === "reading" ? calls++ === 0 : total === 1) return;
    const line =
      stage === "reading"
        ? `Read ${megabytes(done)}${total ? ` of ${megabytes(total)}` : ""} MB`
        : `${args.has("dry-run") ? "Compared" : "Wrote"} batch ${done} of ${total}`;
    note(args, { progress: { stage, done, total } }, line);
  };
}

function linesOf(
  { memories, directives, sessions, unchanged, withdrawn, cutShort }: Imported,
  isDry: boolean,
) {
  const counts = `memories ${memories}, directives ${directives}, sessions ${sessions}, unchanged ${unchanged}`;
  const lines = [isDry ? `Would import: ${counts}. Nothing was written.` : `Imported: ${counts}.`];
  if (withdrawn) lines.push(`Withdrew ${withdrawn} of them, which a later conversation asked to forget.`);
  if (cutShort) lines.push("This export was cut short, so its source may hold more.");
  return lines;
}

/** The library's errors name its own options, and not the command's. */
function reworded(error: unknown, path: string): unknown {
  if (!(error instanceof MemoryError)) return error;
  const inOurWords = (text: string): string =>
    text
      .replace(/`from: "(\w+)"`/, "--from $1")
      .replace("`from`", "--from")
      .replace("`data`", () => (path === "-" ? "Standard input" : path))
      .replace(/`data\[(\d+)\]`/, (_, index) => `item ${Number(index) + 1}`);
  const message = inOurWords(error.message.replace(` ${error.hint}`, ""));
  return new MemoryError({ code: error.code, message, hint: inOurWords(error.hint) });
}
