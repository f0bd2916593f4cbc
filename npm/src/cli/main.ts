#!/usr/bin/env node
import "../entry/default.ts";
import { parseArgs } from "node:util";
import { MemoryError, messageOf } from "../error.ts";
import { get, list, restore, withdraw } from "./browse.ts";
import { type Command, Misuse, type Option } from "./command.ts";
import { explain } from "./explain.ts";
import { forget } from "./forget.ts";
import { importFile } from "./import.ts";
import { mcp } from "./mcp.ts";
import { printable } from "./output.ts";
import { exportScope, search } from "./read.ts";
import { serve } from "./serve.ts";

const COMMANDS = new Map<string, Command>([
  ["serve", serve],
  ["mcp", mcp],
  ["list", list],
  ["get", get],
  ["search", search],
  ["explain", explain],
  ["withdraw", withdraw],
  ["restore", restore],
  ["export", exportScope],
  ["import", importFile],
  ["forget", forget],
]);

const SWITCHES: Record<string, Option> = {
  json: { help: "Write results and errors as JSON" },
  help: { help: "Show this" },
};

function table(rows: [string, string][]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`).join("\n");
}

function overview(): string {
  const commands = table([...COMMANDS].map(([name, { summary }]) => [name, summary]));
  return `Usage: carryover COMMAND [options]\n\n${commands}\n\n\`carryover COMMAND --help\` lists its options.`;
}

function helpFor({ usage, summary }: Command, options: Record<string, Option>): string {
  const rows = table(Object.entries(options).map(([name, it]) => [`--${name} ${it.value ?? ""}`, it.help]));
  return `Usage: carryover ${usage}\n\n${summary}\n\n${rows}`;
}

function parse(args: string[], declared: Record<string, Option>) {
  const options = Object.fromEntries(
    Object.entries(declared).map(([name, { value }]) => [
      name,
      { type: value ? "string" : "boolean" } as const,
    ]),
  );
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true, tokens: true });
    const names = parsed.tokens.flatMap((token) => (token.kind === "option" ? token.name : []));
    const repeated = names.find((name, place) => names.indexOf(name) < place && declared[name]?.value);
    if (repeated) throw new Error(`--${repeated} is given twice.`);
    return parsed;
  } catch (cause) {
    throw new Misuse(messageOf(cause).replace(/ To specify a positional.*/s, ""));
  }
}

async function main([name, ...args]: string[]): Promise<void> {
  if (name === "--help" || name === "-h" || name === "help") return console.log(overview());
  const command = COMMANDS.get(name ?? "");
  if (!command) {
    const problem = name === undefined ? "Give a command" : `\`${name}\` is not a command`;
    throw new Misuse(`${problem}: ${[...COMMANDS.keys()].join(", ")}.`);
  }
  const options = { ...command.options, ...SWITCHES };
  const { values, positionals } = parse(
    args.map((arg) => (arg === "-h" ? "--help" : arg)),
    options,
  );
  if (values.help) return console.log(helpFor(command, options));
  await command.run({
    words: positionals,
    text: (option) => values[option] as string | undefined,
    has: (option) => values[option] !== undefined,
  });
}

// A reader such as `head` may stop early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

try {
  await main(process.argv.slice(2));
} catch (error) {
  const isMisuse = error instanceof Misuse;
  const code = error instanceof MemoryError ? error.code : isMisuse ? "usage" : "failed";
  const message = messageOf(error) + (isMisuse ? " See --help." : "");
  const asJson = process.argv.includes("--json");
  console.error(asJson ? JSON.stringify({ error: { code, message } }) : `carryover: ${printable(message)}`);
  process.exitCode = isMisuse ? 2 : 1;
}
