import { invalidInput, MemoryError, messageOf } from "../error.ts";
import { MESSAGE_FIELDS, SPEAKER_FIELDS, SPEAKING_ROLES } from "../generated/types.ts";

export function toJson(value: unknown): string {
  try {
    return stringify(value);
  } catch (cause) {
    const message = `The input cannot be written as JSON: ${messageOf(cause)}.`;
    throw new MemoryError({ code: "invalid_input", message, hint: "Pass plain data." }, { cause });
  }
}

/** A replacer is slow, so it is only the second try. */
function stringify(value: unknown): string {
  try {
    const json = JSON.stringify(value);
    if (!json?.includes('":null')) return json;
  } catch {}
  return JSON.stringify(value, spellOut);
}

/** A tool's arguments may hold a BigInt. NaN or an invalid `Date` would cross as null, and so mean the default. */
function spellOut(this: Record<string, unknown>, key: string, inner: unknown): unknown {
  const given = this[key];
  const isLost =
    typeof inner === "number" ? !Number.isFinite(inner) : inner === null && given instanceof Date;
  return isLost || typeof inner === "bigint" ? String(given) : inner;
}

const fieldsRead = new Set(MESSAGE_FIELDS);
const speakersFieldsRead = new Set([...MESSAGE_FIELDS, ...SPEAKER_FIELDS]);

/** Past the depth that the core accepts, so that a cycle is refused by name instead of overflowing the stack. */
const DEEPEST = 200;

/** A copy of messages or parts with only the fields that the core reads, and so with no attachment. */
export function outline<T>(value: T, depth = 0): T {
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  if (depth > DEEPEST)
    throw invalidInput("A message holds itself, or is nested too deeply.", "Pass plain data.");
  if (Array.isArray(value)) return value.map((item) => outline(item, depth + 1)) as T;
  const copy: Partial<T> = {};
  const read = SPEAKING_ROLES.includes(Reflect.get(value, "role") as string)
    ? speakersFieldsRead
    : fieldsRead;
  for (const field in value) {
    if (read.has(field)) copy[field] = outline(value[field], depth + 1);
  }
  return copy as T;
}
