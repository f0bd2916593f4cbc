/** Fits the token estimate to the o200k tokenizer: `node npm/bench/fit-tokens.ts && cargo fmt`. */
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { pick, seeded } from "../test/support/random.ts";
import { sources } from "./tokens/corpus.ts";
import * as model from "./tokens/model.ts";
import { writeTables } from "./tokens/tables.ts";

const STEPS = 600_000;
const RATE = 0.03;
const LINES_PER_STEP = 4;
const LINES_PER_SHARE = 80;
/** How much each piece's own error counts beside that of the lines as a whole. */
const DETAIL = 0.15;

const random = seeded(1);
const weights = new Float64Array(model.SIZE).fill(0.1, model.PAIRS, model.PLACES);
const counted = new Map<string, model.Piece & { tokens: number }>();

function example(text: string) {
  const pieces = model.pieces(text).map((piece) => {
    const key = piece.least + piece.text;
    const shared = counted.get(key) ?? { ...piece, tokens: countTokens(piece.text) };
    counted.set(key, shared);
    return shared;
  });
  return { pieces, tokens: countTokens(text) };
}

const draws = sources.flatMap(({ kind, share, aim }) => {
  const lines = Array.from({ length: share * LINES_PER_SHARE }, () => example(`- ${kind(random)}\n`));
  return Array.from({ length: share }, () => ({ lines, aim }));
});

/** How hard an estimate that misses its aim pulls on the weights. */
function pull(ratio: number, aim: number): number {
  const miss = ratio - aim;
  // Ordinary English has no room on either side. Other text may be a little too heavy, but never too light.
  if (aim < 1.05) return 6 * miss;
  return miss < 0 ? 3 * miss : miss + 5 * Math.max(0, miss - 0.12);
}

/** One step of gradient descent on the weights before `limit`. */
function descend(rate: number, limit: number): void {
  const { lines, aim } = pick(random, draws);
  const block = Array.from({ length: LINES_PER_STEP }, () => pick(random, lines));
  const estimate = block.reduce((total, line) => total + model.estimate(line.pieces, weights), 0);
  const force = pull(estimate / block.reduce((total, line) => total + line.tokens, 0), aim);
  for (const { features, least, tokens } of block.flatMap((line) => line.pieces)) {
    const sum = model.sum(features, weights);
    // A single token is priced right by any sum up to the floor.
    if (sum <= least && tokens <= least) continue;
    const error = sum - (tokens > 1 ? tokens * 1.3 : 1);
    const step = (rate * (force + DETAIL * error)) / Math.sqrt(features.length);
    for (const feature of features) {
      // Other alphabets have little text each, so their weights are held closer to zero.
      const decay = feature < model.BIGRAMS ? 0.002 : 0.02;
      if (feature < model.TRIGRAMS) weights[feature] -= step / 20;
      else if (feature < limit) weights[feature] -= step + rate * decay * weights[feature];
    }
  }
}

/** Rounds weights to what their table can hold: `levels` steps on each side of zero. */
function round(from: number, to: number, step: number, levels: number): void {
  const unit = step / model.WEIGHT_PER_TOKEN;
  for (let at = from; at < to; at++) {
    weights[at] = Math.min(levels - 1, Math.max(-levels, Math.round(weights[at] / unit))) * unit;
  }
}

for (let step = 0; step < STEPS; step++) descend(RATE * (1 - step / STEPS), model.SIZE);
round(model.TRIGRAMS, model.SIZE, model.GRAM_STEP, 8);
// The finer weights make up for that rounding.
for (let step = 0; step < STEPS / 10; step++) descend(RATE / 30, model.TRIGRAMS);
round(model.PAIRS, model.TRIGRAMS, 1, 128);
writeTables(weights);
