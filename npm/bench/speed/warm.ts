// A whole `contextFor` on SQLite, against the peers' search alone.
import assert from "node:assert/strict";
import { flexSearch, miniSearch } from "../peers.ts";
import { figure, printTable, savePanel } from "../report.ts";
import { ask, type Corpus, open } from "./corpus.ts";
import { typedArraySearch } from "./floor.ts";
import { median, percentile, race } from "./timing.ts";

const SIZES = [
  { size: 10_000, rounds: 14 },
  { size: 100_000, rounds: 4 },
];
const CALLS = 50;
/** Coprime to the number of questions, so that even a few calls come from every conversation. */
const STRIDE = 101;

export async function warm(corpus: Corpus): Promise<void> {
  const question = (call: number) => corpus.questions[(call * STRIDE) % corpus.questions.length];
  // On a scope of its own, so that the compilers have settled but the timed scopes meet each question afresh.
  const rehearsal = open(await corpus.stored(1000));
  for (const text of corpus.questions) await rehearsal.contextFor(ask(text));
  await rehearsal.close();

  const results = [];
  for (const { size, rounds } of SIZES) {
    const memory = open(await corpus.stored(size));
    const lines = corpus.lines(size);
    const [flex, mini, floor] = [flexSearch(lines), miniSearch(lines, "stems"), typedArraySearch(lines)];
    const blocks: string[] = [];
    const contenders = {
      Carryover: async (call: number) => blocks.push((await memory.contextFor(ask(question(call)))).content),
      FlexSearch: (call: number) => flex(question(call)),
      "MiniSearch, stop words and stems": (call: number) => mini(question(call)),
      "Bare BM25 in typed arrays": (call: number) => floor(question(call)),
    };
    results.push(await race(contenders, rounds, CALLS));
    assert.ok(blocks.filter(Boolean).length > 0.9 * blocks.length, "Empty blocks would flatter the time.");
    await memory.close();
  }

  const names = Object.keys(results[0]);
  const spread = (times: number[]) => `${figure(median(times))} / ${figure(percentile(times, 0.95))}`;
  printTable(
    ["Warm query, p50 / p95 in ms", ...SIZES.map(({ size }) => `${figure(size)} memories`)],
    [
      ...names.map((name) => [name, ...results.map((times) => spread(times[name]))]),
      [
        "FlexSearch over Carryover, p50",
        ...results.map((it) => `${(median(it.FlexSearch) / median(it.Carryover)).toFixed(1)}x`),
      ],
    ],
  );
  const bars = names.map((name) => ({ name, value: median(results[1][name]) }));
  savePanel("warm", { title: "Warm query of 100,000 memories", note: "ms, lower is better", bars });
}
