import { invalidInput, type MemoryError } from "../error.ts";
import type { Context, Scope, TurnOptions } from "../generated/types.ts";

export interface WrapperOptions<Access = Scope> extends Omit<TurnOptions, "userText"> {
  /** Whose memory this is. A turn with no scope gets none. */
  scope?: Scope;
  /** What a provider is asked with. Default: the scope. */
  access?: Access;
  /** Sees each turn's block once, and whose turn it was. */
  onContext?: (context: Context, turn: { scope: Scope }) => unknown;
  /** Hears of a provider's failures, when there is no `Memory` whose own `onError` could. */
  onError?: (error: MemoryError) => unknown;
}

/** What one call may set for itself. Its scope replaces the wrapper's, even if it is undefined. */
export type CallOptions<Access = Scope> = Pick<
  WrapperOptions<Access> & TurnOptions,
  (typeof CALL_OPTIONS)[number]
>;

const CALL_OPTIONS = [
  "scope",
  "access",
  "inject",
  "capture",
  "recall",
  "userText",
  "subject",
  "timeZone",
  "sharedScopes",
] as const;

/** What an option must be. The core checks `data` when it is used, but JSON would drop a function or NaN unseen. */
export type Kinds<Name extends string = string> = Record<Name, "function" | "data" | "any">;

/** The options of a wrapper that the core reads. */
const TURN_OPTIONS = {
  subject: "data",
  timeZone: "data",
  sharedScopes: "data",
  tokenBudget: "data",
  placement: "data",
  retrievalProfile: "data",
  recall: "data",
  inject: "data",
  capture: "data",
} as const satisfies Kinds<Exclude<keyof TurnOptions, "userText">>;

export function turnOptionsIn(options: TurnOptions | undefined): TurnOptions {
  const names = Object.keys(TURN_OPTIONS) as (keyof TurnOptions)[];
  return Object.fromEntries(names.map((name) => [name, options?.[name]]));
}

export function checkWrapperOptions(wrapper: string, options: object, more?: Kinds): void {
  const own: Kinds = { scope: "data", access: "any", onContext: "function", onError: "function" };
  checkOptions(wrapper, options, { ...own, ...TURN_OPTIONS, ...more });
}

/** Throws for an option that would otherwise be ignored. */
export function checkOptions(owner: string, options: object | undefined, kinds: Kinds): void {
  for (const [name, value] of Object.entries(options ?? {})) {
    if (!Object.hasOwn(kinds, name)) throw unknownOption(name, `\`${owner}\``, Object.keys(kinds));
    const kind = kinds[name];
    if (Number.isNaN(value)) throw invalidInput(`Bad \`${name}\`: it is NaN.`);
    if (value != null && kind !== "any" && (kind === "function") !== (typeof value === "function")) {
      const wanted = kind === "function" ? "a function" : "a value, and not a function";
      throw invalidInput(`Bad \`${name}\`: expected ${wanted}.`);
    }
  }
}

/** Were `{ userId }` or a misspelt `scope` ignored, the call would get the wrapper's user's memory. */
export function checkCallOptions(options: unknown): void {
  if (typeof options !== "object" && options !== undefined) {
    throw invalidInput("A call's `carryover` is not an object, so the call got no memory.");
  }
  // `toJSON` is what an outer memory middleware adds.
  const known: readonly string[] = [...CALL_OPTIONS, "toJSON"];
  const unknown = Object.keys(options ?? {}).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const message = `A call's \`carryover\` has \`${unknown}\`, so the call got no memory.`;
  throw invalidInput(message, takes(CALL_OPTIONS));
}

function unknownOption(name: string, owner: string, known: readonly string[]): MemoryError {
  return invalidInput(`\`${name}\` is not an option of ${owner}.`, takes(known));
}

function takes(names: readonly string[]): string {
  return `It takes ${names.map((name) => `\`${name}\``).join(", ")}.`;
}
