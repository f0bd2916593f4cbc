/** Writes fitted weights into the core. */
import { writeFileSync } from "node:fs";
import { filter } from "./common.ts";
import * as model from "./model.ts";

const folder = new URL("../../../core/text/src/tokens/", import.meta.url);

/** Lines that between them use every rule of the model. */
const SAMPLES = [
  "- Ada: I've adopted a greyhound, and she's called Björk!\n",
  '      {"userId": 1234567, "tags": ["a/b", "HTTP"]},\r\n',
  `${" ".repeat(40)}\tpneumonoultramicroscopic — “Việt” 42`,
  "Привет, κόσμε! नमस्ते ๆไทย 東京タワーへ行く。한국어 ٣",
  "- Я живу в Москве, pero mañana 我们去北京，오늘은 닉네임 魏 Tシャツ。\n",
  "Harvest on XKQZPT after Nbd7, said Thalorwyn-ish.\n",
  "ሰላም ᏣᎳᎩ 🙂🙂 🦩 饕 𠮷",
];

function numbers(name: string, values: number[]): string {
  return `pub static ${name}: [i8; ${values.length}] = [${values.join(", ")}];`;
}

/** One character to a value, from `0` up, which gzip packs well. */
function levels(name: string, values: number[]): string {
  const text = String.fromCharCode(...values.map((value) => 48 + value));
  return `pub static ${name}: &[u8; ${values.length}] = b"\\\n${text.replace(/.{1,104}/g, "    $&\\\n")}";`;
}

/** Two values to a byte, the first in the low half. */
function nibbles(values: number[]): Uint8Array {
  return Uint8Array.from(
    { length: values.length / 2 },
    (_, at) => values[2 * at] | (values[2 * at + 1] << 4),
  );
}

export function writeTables(weights: Float64Array): void {
  const scaled = Array.from(weights, (weight) => weight * model.WEIGHT_PER_TOKEN);
  const grams = (from: number, to: number) =>
    scaled.slice(from, to).map((weight) => weight / model.GRAM_STEP + 8);
  const samples = SAMPLES.map((line) => {
    const weight = Math.floor(model.estimate(model.pieces(line), weights) * model.WEIGHT_PER_TOKEN);
    return `(${JSON.stringify(line)}, ${weight})`;
  });
  const source = `//! Written by \`npm/bench/fit-tokens.ts\`. Do not edit.

/// By the class of a character and of the one before it.
${numbers("PAIRS", scaled.slice(model.PAIRS, model.PLACES))}

/// By a Latin letter's place in its word: first without a capital, then with one.
${numbers("PLACES", scaled.slice(model.PLACES, model.SCRIPTS))}

/// By a letter's script.
${numbers("SCRIPTS", scaled.slice(model.SCRIPTS, model.TRIGRAMS))}

/// By the hash of three Latin letters or symbols, in eighths of a token above or below 8. Two go in a byte.
pub static TRIGRAMS: &[u8] = include_bytes!("trigrams.bin");

/// The same for two letters of another alphabet.
pub static BIGRAMS: &[u8] = include_bytes!("bigrams.bin");

/// For each 64 code points: the most tokens in one that is not known, plus 4 if a space before it adds one.
${levels("PAGES", model.pages)}

/// A bit for each character beyond ASCII that is a token by itself.
pub static KNOWN: &[u8] = include_bytes!("known.bin");

/// East Asian characters that are one token, but take three with a space before them.
pub static BROKEN_BY_SPACE: &str = "\\
${String.fromCodePoint(...model.brokenBySpace).replace(/.{1,50}/g, "    $&\\\n")}";

/// A Bloom filter of the commonest pieces that are one token.
pub static COMMON: &[u8] = include_bytes!("common.bin");

/// Lines and the weights that the fit gave them.
#[cfg(test)]
pub const SAMPLES: &[(&str, u32)] = &[${samples.join(", ")}];
`;
  const known = new Uint8Array((Math.max(...model.known) >> 3) + 1);
  for (const code of model.known) known[code >> 3] |= 1 << (code & 7);
  writeFileSync(new URL("tables.rs", folder), source);
  writeFileSync(new URL("trigrams.bin", folder), nibbles(grams(model.TRIGRAMS, model.BIGRAMS)));
  writeFileSync(new URL("bigrams.bin", folder), nibbles(grams(model.BIGRAMS, model.SIZE)));
  writeFileSync(new URL("common.bin", folder), filter);
  writeFileSync(new URL("known.bin", folder), known);
}
