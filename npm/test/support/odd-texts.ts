/** Codes, notations and made-up words. The token estimate is never fitted to these generators. */
import sentences from "./fixtures/sentences.json" with { type: "json" };
import { between, pick, type Random, several } from "./random.ts";
import { characters, declaration, type TextKind } from "./texts.ts";

const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const LATIN = "thal or wyn dra kae vex ul mir zor ith quen bry nax el gor ysh fen ra ion dil".split(" ");
const CYRILLIC = "зар вел ырг ом кхе дру ня шал тэ гор фим ук лья бро".split(" ");
/** Model-written. */
const CHECHEN = [
  "Со Соьлжа-ГӀалахь вехаш ву, амма сан да-нана юьртахь ду.",
  "Суна жижиг-галнаш чӀогӀа деза.",
  "Сан йиша лор ю, цо дарбан цӀийнехь болх бо.",
  "Кхана Ӏуьйранна тхо ламанашка гӀур ду.",
  "Хьан цӀе хӀун ю? Суна нохчийн мотт дика ца хаьа.",
  "Тахана догӀа догӀу, цундела бераш цӀахь ду.",
  "Сан кхо ваша ву, уьш берриге а доьшуш бу.",
  "Суна хьоьца къамел дан лаьа, Ӏуьйре дика хуьлда.",
];

const from = (random: Random, words: string) => pick(random, words.split(" "));
const chat: TextKind = (random) => pick(random, sentences["English chat"]);

function name(random: Random, syllables: string[]): string {
  return several(random, 2, 3, () => pick(random, syllables))
    .join("")
    .replace(/^./, (first) => first.toUpperCase());
}

function move(random: Random): string {
  const piece = pick(random, ["", "", "N", "B", "R", "Q", "K", "Nb", "Rf", "Nx", "Bx", "Qx", "ex", "cx"]);
  return piece + pick(random, "abcdefgh") + between(random, 1, 8) + (random() < 0.1 ? "+" : "");
}

/** English chat with each word changed. */
function respelled(change: (word: string, random: Random) => string): TextKind {
  return (random) => chat(random).replace(/[a-z]+/gi, (word) => change(word, random));
}

/** Names of random characters from a block of Unicode. */
function nicknames(lead: string, first: number, last: number): TextKind {
  const name = (random: Random) =>
    String.fromCodePoint(...several(random, 1, 4, () => between(random, first, last)));
  return (random) => lead + several(random, 1, 4, () => name(random)).join(" ");
}

export const oddKinds: Record<string, TextKind> = {
  "booking codes": (random) =>
    `My booking code for the ${from(random, "flight hotel train ferry")} is ${characters(random, CAPITALS, 6)}.`,
  "codes in long sentences": (random) => `${chat(random)} The code is ${characters(random, CAPITALS, 6)}.`,
  "small-letter codes": (random) =>
    `I think that my code is ${characters(random, CAPITALS, 6).toLowerCase()}.`,
  "number plates": (random) =>
    `My car is ${characters(random, CAPITALS, 2)}${between(random, 10, 99)} ${characters(random, CAPITALS, 3)}.`,
  "chess moves": (random) => `I played ${several(random, 3, 12, () => move(random)).join(" ")} and won.`,
  chords: (random) =>
    several(random, 4, 10, () => pick(random, "ABCDEFG") + from(random, "m maj7 sus4 #m7 bdim add9")).join(
      " ",
    ),
  proteins: (random) => `The peptide is ${characters(random, "ACDEFGHIKLMNPQRSTVWY", 8, 24)}.`,
  "invented names": (random) => `My friend ${name(random, LATIN)} lives in ${name(random, LATIN)}.`,
  "invented Cyrillic names": (random) =>
    `Мой друг ${name(random, CYRILLIC)} живёт в ${name(random, CYRILLIC)}.`,
  "Hangul nicknames": nicknames("게임 아이디는 ", 0xac00, 0xd7a3),
  "Han nicknames": nicknames("我的网名是", 0x4e00, 0x9fa5),
  "kana nicknames": nicknames("あだ名は", 0x3041, 0x3093),
  "Cyrillic codes": (random) => `Мой шифр ${characters(random, "бвгдклмнпрстфхчш", 8)}`,
  hashtags: (random) => chat(random).replace(/(\w+) (\w+) (\w+)/g, "#$1$2$3"),
  typos: respelled((word, random) => (random() < 0.3 ? word.replace(/(.)(.)(.)/, "$1$3$2") : word)),
  "words spelled backwards": respelled((word) => [...word].reverse().join("")),
  "words without vowels": respelled((word) => word.replace(/\B[aeiou]/g, "")),
  "Pig Latin": respelled((word) => word.replace(/^([^aeiou]*)(.*)/i, "$2$1ay")),
  "alternating case": respelled((word) => word.replace(/../g, (two) => two[0] + two[1].toUpperCase())),
  "Cyrillic spelled backwards": (random) => [...pick(random, sentences.Russian)].reverse().join(""),
  "Chechen chat": (random) => several(random, 1, 2, () => pick(random, CHECHEN)).join(" "),
  Kabardian: declaration("kbd"),
};
