import type { Arguments } from "./command.ts";

/** A memory's text must not move the cursor, recolour the terminal or pose as a line of our own. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

/** Writes a command's result, for a program or for a person. */
export function print(args: Arguments, result: object, lines: string[]): void {
  console.log(args.has("json") ? JSON.stringify(result) : lines.map(printable).join("\n"));
}

/** Writes beside the result, where a pipe does not take it. */
export function note(args: Arguments, event: object, line: string): void {
  console.error(args.has("json") ? JSON.stringify(event) : printable(line));
}
