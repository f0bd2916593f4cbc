import { fstatSync, writeFileSync } from "node:fs";
import type { MemoryRecord } from "../generated/types.ts";
import type { Arguments } from "./command.ts";

/** A memory's text must not move the cursor, recolour the terminal or pose as a line of our own. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

/** A memory on one line, with its id and the day on which it was said. */
export function lineOf({
  id,
  at,
  subject,
  text,
}: Pick<MemoryRecord, "id" | "at" | "subject" | "text">): string {
  return `${id}  ${at.slice(0, 10)}  ${subject ? `${subject}: ` : ""}${text}`;
}

/** Writes a command's result, for a program or for a person. */
export function print(args: Arguments, result: object, lines: string[]): void {
  writeOut(`${args.has("json") ? JSON.stringify(result) : lines.map(printable).join("\n")}\n`);
}

/** Writes beside the result, where a pipe does not take it. */
export function note(args: Arguments, event: object, line: string): void {
  console.error(args.has("json") ? JSON.stringify(event) : printable(line));
}

/** Node's own stream says nothing when a file takes only part of a write, as on a full disk. */
export function writeOut(text: string): void {
  if (fstatSync(process.stdout.fd).isFile()) writeFileSync(process.stdout.fd, text);
  else process.stdout.write(text);
}
