/** The commonest pieces that are one token, as a Bloom filter. It mirrors `tokens/common.rs`. */
import { readdirSync, readFileSync } from "node:fs";
import { countTokens, decode, encode } from "gpt-tokenizer/encoding/o200k_base";
import { decode as decodeGpt2 } from "gpt-tokenizer/encoding/r50k_base";
import { CHAT_LANGUAGES, chatLines } from "../../test/support/chat-texts.ts";

const BYTES = 15_872;
const PROBES = 6;
const WIDE_PROBES = 9;
/** With ten bits for each piece, one other piece in a hundred passes for a common one. */
const CAPACITY = Math.floor((BYTES * 8) / 10);
const ENGLISH_PIECES = 9830;

function bits(piece: string): number[] {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(piece)) hash = Math.imul(hash ^ byte, 0x01000193);
  return Array.from({ length: Buffer.byteLength(piece) === piece.length ? PROBES : WIDE_PROBES }, () => {
    hash = Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
    return (hash >>> 8) % (BYTES * 8);
  });
}

const ranked = (decoder: typeof decode, size: number) =>
  Array.from({ length: size }, (_, rank) => decoder([rank]));

// Both vocabularies list their commonest tokens first. GPT-2's is English, but has no contractions or line ends.
const english = new Map(ranked(decodeGpt2, 50_000).map((token, rank) => [token, rank]));

/** How often each word comes in the sentence model's English, which is closer to chat than either vocabulary. */
function chatCounts(): Map<string, number> {
  const folder = new URL("../../../core/classify/data/", import.meta.url);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) =>
    /\ben\b.*txt$/.test(file),
  );
  const text = files.map((file) => readFileSync(new URL(file, folder), "utf8")).join("\n");
  const openers = (text.match(/^[a-z][a-z']*/gm) ?? []).map(
    (word) => ` ${word[0].toUpperCase()}${word.slice(1)}`,
  );
  const counts = new Map<string, number>();
  for (const word of [...(text.replaceAll("\n", " ").match(/[ -][A-Za-z']+/g) ?? []), ...openers]) {
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return counts;
}

const chat = chatCounts();

function rarity(token: string, rank: number): number {
  if (/^ [A-Za-z][a-z]*'[a-z]+$/.test(token)) return rank / 10;
  if (/^ ?[!-/:-@[-`{-~]{1,3}\n?$/.test(token) && token.length > 1) return rank * 3;
  if (/^-[a-z]{2,}$/.test(token)) return rank / 3;
  if (!/^ [A-Za-z]+$/.test(token)) return Infinity;
  const mean = Math.sqrt(rank * (english.get(token) ?? Infinity));
  if (!/[A-Z]/.test(token)) return mean;
  // A word that is common in small letters is priced well enough with a capital.
  return mean * ((english.get(token.toLowerCase()) ?? Infinity) < 10_000 ? 5 : 1.2);
}

const englishPieces = ranked(decode, 199_000)
  .map((token, rank) => ({ token, rarity: Math.min(rarity(token, rank + 1), 5000 / (chat.get(token) ?? 0)) }))
  .filter(({ token, rarity }) => rarity < Infinity && countTokens(token) === 1)
  .sort((a, b) => a.rarity - b.rarity)
  .slice(0, ENGLISH_PIECES)
  .map(({ token }) => token);

const SYLLABLES = /^[ \p{P}]?[\u3040-\ud7ff]+$/u;

/** A run of East Asian characters is matched one character at a time, so each of its beginnings must be known too. */
function beginnings(token: string): string[] {
  const all = Array.from({ length: token.length - 1 }, (_, at) => token.slice(0, at + 2));
  const gap = all.findIndex((start) => countTokens(start) > 1);
  return gap < 0 ? all : all.slice(0, gap);
}

/** The pieces of a line of chat that are one token, and that no rule already prices as one. */
function singleTokens(line: string): string[] {
  const runs = encode(line)
    .map((token) => decode([token]))
    .filter((token) => SYLLABLES.test(token));
  const words = line.match(/[ '-][\p{L}\p{M}]+(?:'[a-z]+)?|[\p{P}]\n/gu) ?? [];
  return [
    ...runs.flatMap(beginnings),
    ...words.filter((word) => !/[\u3040-\ud7ff]/.test(word) && countTokens(word) === 1),
  ];
}

/** The one-token pieces of other languages, those that save the most first. */
function foreignPieces(): string[] {
  const lines = CHAT_LANGUAGES.flatMap((language) => chatLines(language, "fitted"));
  const counts = new Map<string, number>();
  for (const [at, line] of lines.entries()) {
    // Most of these lines have no capital or full stop, but half of what people type does.
    const typed =
      at % 2 ? line : line[0].toUpperCase() + line.slice(1) + (SYLLABLES.test(line.slice(-1)) ? "。" : "");
    for (const piece of singleTokens(` ${typed}\n`)) counts.set(piece, (counts.get(piece) ?? 0) + 1);
  }
  // The chat is little, so a low rank counts too. Each run saves a whole token, and a word only part of one.
  const worth = (piece: string, count: number) =>
    (count + 20_000 / encode(piece)[0]) * (SYLLABLES.test(piece) ? 2 : 1);
  return Array.from(counts, ([piece, count]) => ({ piece, worth: worth(piece, count) }))
    .sort((a, b) => b.worth - a.worth)
    .map(({ piece }) => piece);
}

const pieces = [...new Set([...englishPieces, ...foreignPieces()])].slice(0, CAPACITY);

export const filter = new Uint8Array(BYTES);
for (const bit of pieces.flatMap(bits)) filter[bit >> 3] |= 1 << (bit & 7);

export function isCommon(piece: string): boolean {
  return bits(piece).every((bit) => (filter[bit >> 3] >> (bit & 7)) & 1);
}
