/** The sentence model's chat in other languages than English, of which the token estimate never sees one line in five. */
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { pick, several } from "./random.ts";
import type { TextKind } from "./texts.ts";

export const CHAT_LANGUAGES = ["es", "de", "fr", "pt", "it", "ru", "zh", "ja", "ko", "ar", "hi"];

export function chatLines(language: string, part: "fitted" | "held out"): string[] {
  const read = (folder: string) =>
    readFileSync(new URL(`../../../core/classify/data/${folder}/${language}.txt`, import.meta.url), "utf8");
  const lines = ["statements", "requests"].flatMap((folder) => read(folder).match(/^[^#\n].*/gm) ?? []);
  return lines.filter((line) => (crc32(line) % 5 === 0) === (part === "held out"));
}

export function chat(language: string, part: "fitted" | "held out"): TextKind {
  const lines = chatLines(language, part);
  return (random) => several(random, 1, 2, () => pick(random, lines)).join(" ");
}
