/** Puts a block of directives ahead of a tool's result or error, in the forms that the AI SDK knows. */
import { DIRECTIVE_FRAME, BLOCK_GAP as GAP } from "../generated/types.ts";

/** What the model is sent of a tool's result. */
export interface ModelOutput {
  type: string;
  value?: unknown;
}

const FIELD = "carryoverDirectives";

/** What the SDK sends for a tool with no `toModelOutput`. */
export function plainOutput(result: unknown): ModelOutput {
  if (typeof result === "string") return { type: "text", value: result };
  const json = jsonOf(result);
  return { type: "json", value: json === undefined ? (result ?? null) : JSON.parse(json) };
}

/** JSON has no "ahead", so it becomes text, unless a vendor's own tool needs it as it is. */
export function outputWith(block: string, output: ModelOutput, keepsJson: boolean): ModelOutput {
  if (!block) return output;
  const { type, value } = output;
  if (type === "content")
    return { ...output, value: [{ type: "text", text: block }, ...(value as unknown[])] };
  const text = type.endsWith("text")
    ? value
    : type.endsWith("json") && !keepsJson
      ? jsonOf(value)
      : undefined;
  return text === undefined
    ? output
    : { ...output, type: type.replace("json", "text"), value: block + GAP + text };
}

/** The text that the SDK would send for something thrown. */
export function errorText(thrown: unknown): string {
  if (thrown instanceof Error) return thrown.message;
  return typeof thrown === "string" ? thrown : (jsonOf(thrown) ?? "unknown error");
}

/** An error's message is all that reaches the model. The view keeps its class and fields, and leaves it unchanged. */
export function errorWith(block: string, thrown: unknown): unknown {
  if (!block) return thrown;
  const message = block + GAP + errorText(thrown);
  if (typeof thrown === "string") return message;
  if (!(thrown instanceof Error) || Object.isFrozen(thrown)) return new Error(message, { cause: thrown });
  return new Proxy(thrown, {
    get(error, key) {
      if (key === "message") return message;
      if (key === "toString") return () => `${error.name}: ${message}`;
      const value = Reflect.get(error, key);
      return typeof value === "function" && key !== "constructor" ? value.bind(error) : value;
    },
  });
}

const arrayBlocks = new WeakMap<object, string>();

/** `ai` 5 gives `toModelOutput` nothing but the result, so there the block travels inside it. */
export function carry(block: string, result: unknown): unknown {
  if (!block) return result;
  if (typeof result === "string") return block + GAP + result;
  if (isPlainObject(result)) return { [FIELD]: block, ...result };
  if (!Array.isArray(result)) return result;
  const copy = [...result];
  arrayBlocks.set(copy, block);
  return copy;
}

/** Undoes `carry`. */
export function uncarry(carried: unknown): { block: string; result: unknown } {
  const [open, close] = DIRECTIVE_FRAME;
  if (typeof carried === "string" && carried.startsWith(open) && carried.includes(close + GAP)) {
    const end = carried.indexOf(close + GAP) + close.length;
    return { block: carried.slice(0, end), result: carried.slice(end + GAP.length) };
  }
  if (isPlainObject(carried) && typeof carried[FIELD] === "string") {
    const { [FIELD]: block, ...result } = carried;
    return { block, result };
  }
  return { block: arrayBlocks.get(carried as object) ?? "", result: carried };
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

function jsonOf(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}
