// One `remember` in a small scope and in a large one.
import { copyFileSync } from "node:fs";
import { figure, printTable } from "../report.ts";
import { type Corpus, open, scope } from "./corpus.ts";
import { median, race } from "./timing.ts";

const [SMALL, LARGE] = [1000, 100_000];
const [ROUNDS, CALLS] = [20, 10];

export async function write(corpus: Corpus): Promise<void> {
  const unseen = corpus.memories(LARGE + (ROUNDS + 1) * CALLS).slice(LARGE);
  const memories = [];
  for (const size of [SMALL, LARGE]) {
    const path = await corpus.stored(size);
    copyFileSync(path, `${path}.written`);
    memories.push(open(`${path}.written`));
  }
  const [small, large] = memories.map(
    (memory) => (call: number) => memory.remember({ scope, memories: [unseen[call]] }),
  );
  const times = await race({ small, large }, ROUNDS, CALLS);
  for (const memory of memories) await memory.close();
  const [few, many] = [median(times.small), median(times.large)];
  printTable(
    ["One write, synced to disk", "1,000 memories", "100,000 memories", "Ratio"],
    [["`remember`, ms", figure(few), figure(many), `${(many / few).toFixed(1)}x`]],
  );
}
