// A whole `recall` by meaning, against a plain loop over the same vectors as floats.
import { join } from "node:path";
import { seeded } from "../../test/support/random.ts";
import { figure, printTable } from "../report.ts";
import { type Corpus, open, scope } from "./corpus.ts";
import { keepBest } from "./floor.ts";
import { median, race } from "./timing.ts";

const [SIZE, DIMENSIONS, QUERIES] = [100_000, 384, 50];
/** Vectors gather round these, as embeddings do, so that the nearest are close to one another and easy to confuse. */
const CLUSTERS = 200;
/** Whole numbers are quicker to store than fractions, and at this length they are as exact as a cosine needs. */
const LENGTH = 100_000;

function clusteredVectors(count: number): Float32Array {
  const random = seeded(2);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const centres = Float32Array.from({ length: CLUSTERS * DIMENSIONS }, normal);
  const all = new Float32Array(count * DIMENSIONS);
  for (let n = 0; n < count; n++) {
    const vector = all.subarray(n * DIMENSIONS, (n + 1) * DIMENSIONS);
    let square = 0;
    for (let at = 0; at < DIMENSIONS; at++) {
      vector[at] = centres[(n % CLUSTERS) * DIMENSIONS + at] + normal();
      square += vector[at] ** 2;
    }
    for (let at = 0; at < DIMENSIONS; at++)
      vector[at] = Math.round((LENGTH * vector[at]) / Math.sqrt(square));
  }
  return all;
}

function nearest(all: Float32Array, query: Float32Array, scores: Float32Array): number[] {
  const best: number[] = [];
  for (let doc = 0; doc < SIZE; doc++) {
    let sum = 0;
    for (let at = 0, start = doc * DIMENSIONS; at < DIMENSIONS; at++) sum += all[start + at] * query[at];
    scores[doc] = sum;
    keepBest(best, doc, scores);
  }
  return best;
}

export async function vectors(corpus: Corpus): Promise<void> {
  // Memories, then queries, then one for any other text. A text's number says which is its own.
  const all = clusteredVectors(SIZE + QUERIES + 1);
  const vectorAt = (n: number) => all.subarray(n * DIMENSIONS, (n + 1) * DIMENSIONS);
  const numberOf = (text: string) => Number(/\d+/.exec(text)?.[0] ?? SIZE + QUERIES);
  const embed = (texts: string[]) => texts.map((text) => vectorAt(numberOf(text)));
  const memory = open(join(corpus.folder, "vectors.sqlite"), { embed });
  await memory.remember({ scope, memories: Array.from({ length: SIZE }, (_, n) => ({ text: `Note ${n}` })) });
  await memory.flush();

  const [ours, exact, scores] = [[], [], new Float32Array(SIZE)];
  const contenders = {
    async carryover(call: number) {
      const { memories } = await memory.recall({
        scope,
        query: `Query ${SIZE + (call % QUERIES)}`,
        limit: 20,
      });
      ours[call % QUERIES] = memories.map(({ text }) => numberOf(text));
    },
    loop(call: number) {
      exact[call % QUERIES] = nearest(all, vectorAt(SIZE + (call % QUERIES)), scores);
    },
  };
  const times = await race(contenders, QUERIES / 5, 5);
  await memory.close();

  const found = exact.flatMap((best, query) => best.map((doc: number) => ours[query].includes(doc)));
  printTable(
    ["100,000 vectors of 384 dimensions", ""],
    [
      ["Carryover's `recall`, ms", figure(median(times.carryover))],
      ["`Float32Array` loop, ms", figure(median(times.loop))],
      ["Loop over Carryover", `${(median(times.loop) / median(times.carryover)).toFixed(1)}x`],
      [
        "The loop's top 10 in Carryover's top 20",
        `${((100 * found.filter(Boolean).length) / found.length).toFixed(1)}%`,
      ],
    ],
  );
}
