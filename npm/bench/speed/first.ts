// The first answer from a stored scope, against the peers indexing texts that they already hold.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { flexSearch, miniSearch } from "../peers.ts";
import { figure, printTable, savePanel } from "../report.ts";
import { ask, type Corpus, open } from "./corpus.ts";
import { typedArraySearch } from "./floor.ts";
import { inNewProcess, median, race } from "./timing.ts";

const SIZE = 10_000;
const ROUNDS = 15;
const MINISEARCH = "MiniSearch, stop words and stems";

export async function first(corpus: Corpus): Promise<void> {
  const [path, lines, [question]] = [await corpus.stored(SIZE), corpus.lines(SIZE), corpus.questions];
  const memories = Array.from({ length: ROUNDS + 1 }, () => open(path));
  const contenders = {
    Carryover: (call: number) => memories[call].contextFor(ask(question)),
    // Not reported. Left open, a scope would be freed in a later round's time, while the peers' garbage is not.
    closing: (call: number) => memories[call].close(),
    FlexSearch: () => flexSearch(lines)(question),
    [MINISEARCH]: () => miniSearch(lines, "stems")(question),
    "Bare BM25 in typed arrays": () => typedArraySearch(lines)(question),
  };
  const { closing, ...running } = await race(contenders, ROUNDS);

  const linesPath = join(corpus.folder, "lines.json");
  writeFileSync(linesPath, JSON.stringify(lines));
  const fresh = { Carryover: [], [MINISEARCH]: [] };
  for (let round = 0; round < ROUNDS; round++) {
    fresh.Carryover.push(inNewProcess("first-process.ts", path, question));
    fresh[MINISEARCH].push(inNewProcess("first-process.ts", linesPath, question));
  }

  const bars = Object.entries(running).map(([name, times]) => ({ name, value: median(times) }));
  const ratio = (times: typeof fresh) =>
    `${(median(times[MINISEARCH]) / median(times.Carryover)).toFixed(1)}x`;
  printTable(
    ["First answer from 10,000 memories, ms", "Running process", "New process"],
    [
      ...bars.map(({ name, value }) => [
        name,
        figure(value),
        name in fresh ? figure(median(fresh[name])) : "",
      ]),
      ["MiniSearch over Carryover", ratio(running), ratio(fresh)],
    ],
  );
  savePanel("first", { title: "First answer from 10,000 memories", note: "ms, lower is better", bars });
}
