import type { Scope } from "../generated/types.ts";

export interface Option {
  /** What it takes, as the help shows it. A switch takes nothing. */
  value?: string;
  help: string;
}

/** What followed the command's name. */
export interface Arguments {
  words: string[];
  text(option: string): string | undefined;
  has(option: string): boolean;
}

export interface Command {
  usage: string;
  summary: string;
  options: Record<string, Option>;
  run(args: Arguments): Promise<void>;
}

/** The command line is wrong, and nothing was done. */
export class Misuse extends Error {}

export const SCOPE_OPTIONS: Record<string, Option> = {
  user: { value: "ID", help: "Whose memory" },
  workspace: { value: "ID", help: "Its workspace, if it has one" },
  tenant: { value: "ID", help: "Its tenant, if it has one" },
};

export function required(args: Arguments, option: string): string {
  const value = args.text(option);
  if (!value) throw new Misuse(`--${option} is required.`);
  return value;
}

export function scopeOf(args: Arguments): Scope {
  return {
    userId: required(args, "user"),
    workspaceId: args.text("workspace"),
    tenantId: args.text("tenant"),
  };
}

export function wholeNumber(
  args: Arguments,
  option: string,
  least: number,
  most: number,
): number | undefined {
  const text = args.text(option);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Misuse(`--${option} takes a whole number from ${least} to ${most}.`);
}

/** Refuses the words after the first `count`, which would otherwise be ignored. */
export function atMostWords({ words }: Arguments, count: number): void {
  if (words.length > count) throw new Misuse(`Unexpected argument \`${words[count]}\`.`);
}

export function oneOf<Name extends string>(
  args: Arguments,
  option: string,
  names: readonly Name[],
): Name | undefined {
  const text = args.text(option);
  const name = names.find((it) => it === text?.toLowerCase());
  if (text !== undefined && !name) throw new Misuse(`--${option} takes one of ${names.join(", ")}.`);
  return name;
}
