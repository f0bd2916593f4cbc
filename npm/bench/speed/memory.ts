// What holding 100,000 memories costs. Each system gets a process of its own, since wasm memory never shrinks.
import { figure, printTable } from "../report.ts";
import type { Corpus } from "./corpus.ts";
import { inNewProcess } from "./timing.ts";

const SIZE = 100_000;

export async function memory(corpus: Corpus): Promise<void> {
  const path = await corpus.stored(SIZE);
  const held = (system: string): number =>
    inNewProcess("memory-process.ts", system, corpus.locomo, `${SIZE}`, path);
  const text = corpus.memories(SIZE).reduce((bytes, { text }) => bytes + Buffer.byteLength(text), 0);
  const ours = held("carryover");
  const rows = {
    "Carryover: all that it holds": ours,
    "Carryover, less the text": ours - text,
    "FlexSearch, which holds no text": held("flexsearch"),
    "MiniSearch, stop words and stems, likewise": held("minisearch"),
    "Bare BM25 in typed arrays, likewise": held("floor"),
  };
  printTable(
    ["Memory for 100,000 memories", "MB"],
    Object.entries(rows).map(([name, bytes]) => [name, figure(bytes / 1e6)]),
  );
}
