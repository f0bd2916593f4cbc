/** Which weights apply to a text. It mirrors `core/text/src/tokens`, whose tests check that the two agree. */
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { isCommon } from "./common.ts";

export const WEIGHT_PER_TOKEN = 64;
export const GRAM_STEP = 8;

/** Where each table starts in the one list of weights. */
export const PAIRS = 0;
export const PLACES = PAIRS + 8 * 8;
export const SCRIPTS = PLACES + 32;
export const TRIGRAMS = SCRIPTS + 49;
export const BIGRAMS = TRIGRAMS + 4096;
export const SIZE = BIGRAMS + 4096;

const [NONE, SPACE, SYMBOL, WIDE_SYMBOL, LOWER, UPPER, ACCENTED, LETTER] = [0, 1, 2, 3, 4, 5, 6, 7];
const [DIGIT, NEWLINE, POINT, SPELLED, SYLLABLE] = [8, 9, 10, 11, 12];

const codes = Array.from({ length: 0x20000 }, (_, code) => code);
const cost = (code: number, lead = "") => countTokens(lead + String.fromCodePoint(code));
const inSymbolBlock = (code: number) => code < 0xc0 || (code >= 0x2000 && code < 0x3040) || code >= 0xe000;
const inWords = (code: number) => /[\p{L}\p{M}]/u.test(String.fromCodePoint(code));

/** Characters beyond ASCII that are tokens. A script's own digits would pass for letters, so they stay out. */
export const known = new Set(
  codes.filter((code) => code > 127 && cost(code) === 1 && (inSymbolBlock(code) || inWords(code))),
);

/** East Asian characters that are one token, but take three with a space before them. */
export const brokenBySpace = [...known].filter((code) => classOf(code) === SYLLABLE && cost(code, " ") > 2);

/** For each 64 code points: the most tokens in one that is not known, plus 4 if a space before it adds one. */
export const pages = Array.from({ length: codes.length / 64 }, (_, page) => {
  const others = codes.slice(page * 64, page * 64 + 64).filter((code) => !known.has(code));
  const most = (lead: string) => Math.max(1, ...others.map((code) => cost(code, lead)));
  return most("") + (most(" ") > most("") ? 4 : 0);
});

function classOf(code: number | undefined): number {
  if (code === undefined) return NONE;
  if (code === 10) return NEWLINE;
  if (code === 32) return SPACE;
  if (code >= 48 && code <= 57) return DIGIT;
  if (code >= 65 && code <= 90) return UPPER;
  if (code >= 97 && code <= 122) return LOWER;
  if (code === 9 || (code > 32 && code < 127)) return SYMBOL;
  if (!known.has(code)) return SPELLED;
  if ((code >= 0x591 && code <= 0x5c7) || (code >= 0x64b && code <= 0x670)) return POINT;
  if (inSymbolBlock(code)) return WIDE_SYMBOL;
  if (code >= 0x3040) return SYLLABLE;
  return code < 0x370 || code >> 8 === 0x1e ? ACCENTED : LETTER;
}

function scriptOf(code: number): number {
  if ((code >= 0x386 && code < 0x3ac) || (code >= 0x400 && code < 0x430)) return 0;
  return Math.min(code >> 7, 48);
}

const hash = (context: number) => Math.imul(context, 0x9e3779b1) >>> 16;
const trigram = (context: number) => TRIGRAMS + (hash(context) % (BIGRAMS - TRIGRAMS));
const bigram = (context: number) => BIGRAMS + (hash(context & 0xffff) % (SIZE - BIGRAMS));
const pageOf = (code: number) => pages[code >> 6] ?? 8;
const isLetter = (kind: number) => kind >= LOWER && kind <= LETTER;
const isSymbol = (kind: number) => kind === SYMBOL || kind === WIDE_SYMBOL;

/** A stretch of text that no token crosses. It weighs the sum of its features, and at least `least` tokens. */
export type Piece = { text: string; least: number; features: number[] };

export function pieces(line: string): Piece[] {
  const all: Piece[] = [];
  const chars = Array.from(line, (char) => char.codePointAt(0) ?? 0);
  let piece: Piece = { text: "", least: 0, features: [] };
  let [group, last, length, context] = [NONE, NONE, 0, 0];
  let hasCapital = false;
  const close = () => {
    if (last >= LOWER && last <= ACCENTED) piece.features.push(trigram(context << 8));
    if (group === SYLLABLE) [piece.least, piece.features] = [1 + 1 / 32, []];
    else if (/^ ?[!-~]$|^.$/u.test(piece.text) || isCommon(piece.text)) piece.features = [];
    else if (/^ [A-Z][a-z']{2,}$/.test(piece.text) && isCommon(piece.text.toLowerCase())) {
      [piece.least, piece.features] = [1.25, []];
    } else if (/^ [A-Z][A-Za-z']+$|^ [\u0386-\u03ab\u0400-\u042f]/.test(piece.text)) piece.least = 2;
  };
  for (const [at, code] of chars.entries()) {
    const [kind, next] = [classOf(code), classOf(chars[at + 1])];
    let [joins, starts] = [false, kind];
    if (isLetter(kind)) {
      joins = group === LETTER && !(last === LOWER && kind === UPPER);
      starts = LETTER;
    } else if (kind === SYLLABLE) {
      joins = group === SYLLABLE && isCommon(piece.text + String.fromCodePoint(code));
    } else if (isSymbol(kind)) {
      const isPictograph = code >= 0x2600 && last === WIDE_SYMBOL;
      joins = (group === SYMBOL && !isPictograph) || (code === 39 && group === LETTER && next === LOWER);
      starts = isLetter(next) ? LETTER : SYMBOL;
    } else if (kind === SPACE) {
      joins = group === SPACE && next === SPACE && length < 16;
      starts = isLetter(next) ? LETTER : isSymbol(next) ? SYMBOL : SPACE;
    } else {
      joins = kind === DIGIT ? group === DIGIT && length < 3 : kind === NEWLINE && group === SYMBOL;
    }
    const breaksNext = kind === SPACE && brokenBySpace.includes(chars[at + 1]);
    if ((starts === SPACE || starts === SYMBOL) && next === SYLLABLE && !breaksNext) starts = SYLLABLE;
    if (!joins) {
      close();
      piece = { text: "", least: 1, features: [] };
      all.push(piece);
      [group, last, length, context] = [starts, NONE, 0, 0];
      hasCapital = false;
    }
    piece.text += String.fromCodePoint(code);
    if (breaksNext) piece.least = 2;
    if (kind === SPELLED) piece.least = ((pageOf(code) - 1) % 4) + 1;
    if (kind === SPACE && next === SPELLED) piece.least = Number(pageOf(chars[at + 1]) > 4);
    if (isLetter(kind) || isSymbol(kind)) {
      hasCapital ||= kind === UPPER;
      const folded = kind === UPPER ? code + 32 : code;
      context = ((context << 8) | ((folded ^ ((folded >> 8) << 3)) & 255)) & 0xffffff;
      piece.features.push(PAIRS + last * 8 + kind);
      if (kind >= ACCENTED) piece.features.push(SCRIPTS + scriptOf(code));
      if (kind === LETTER) piece.features.push(bigram(context));
      if (kind !== LETTER) piece.features.push(trigram(context));
      if (kind !== LETTER && group === LETTER)
        piece.features.push(PLACES + (hasCapital ? 16 : 0) + Math.min(length, 15));
    }
    last = kind;
    if (kind !== SPACE || group === SPACE) length++;
  }
  close();
  return all;
}

export function sum(features: number[], weights: Float64Array): number {
  let total = 0;
  for (const feature of features) total += weights[feature];
  return total;
}

/** The estimated tokens of one line. */
export function estimate(line: Piece[], weights: Float64Array): number {
  let [floor, excess] = [0, 0];
  for (const { text, least, features } of line) {
    if (text.startsWith(":") && floor <= 8) excess *= 1.5;
    floor += least;
    excess += Math.max(0, sum(features, weights) - least);
  }
  return floor + excess;
}
