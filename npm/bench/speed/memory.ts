// What holding 100,000 memories costs. Each system gets a process of its own, since wasm memory never shrinks.
import { execFileSync } from "node:child_process";
import { figure, printTable } from "../report.ts";
import type { Corpus } from "./corpus.ts";
import { inNewProcess } from "./timing.ts";

const SIZE = 100_000;

/** The index alone, which only the core's own API can hold. */
function indexBytes(corpus: Corpus): number {
  const lines = corpus
    .memories(SIZE)
    .map(({ at, sessionId, subject, text }) =>
      [Date.parse(at), sessionId, subject, text.replaceAll("\n", " ")].join("\t"),
    );
  const example = ["run", "--locked", "-q", "-p", "carryover-search", "--example", "index_bytes"];
  return Number(execFileSync("cargo", example, { cwd: import.meta.dirname, input: lines.join("\n") }));
}

export async function memory(corpus: Corpus): Promise<void> {
  const path = await corpus.stored(SIZE);
  const held = (system: string): number =>
    inNewProcess("memory-process.ts", system, corpus.locomo, `${SIZE}`, path);
  const text = corpus.memories(SIZE).reduce((bytes, { text }) => bytes + Buffer.byteLength(text), 0);
  const ours = held("carryover");
  const rows = {
    "Carryover's index alone": indexBytes(corpus),
    "Carryover with its records: ids, dates, subjects and sessions": ours - text,
    "Carryover with the text too": ours,
    FlexSearch: held("flexsearch"),
    "MiniSearch, stop words and stems": held("minisearch"),
    "Bare BM25 in typed arrays": held("floor"),
  };
  printTable(
    ["Memory for 100,000 memories", "MB"],
    Object.entries(rows).map(([name, bytes]) => [name, figure(bytes / 1e6)]),
  );
}
