import type { ErrorCode } from "./generated/types.ts";

const marker = Symbol.for("carryover.error");

/** Every failure of Carryover: a stable `code`, a message that names the cause, and a `hint` on what to do. */
export class MemoryError extends Error {
  override readonly name = "MemoryError";
  readonly code: ErrorCode;
  readonly hint: string;

  constructor(failure: { code: ErrorCode; message: string; hint: string }, options?: ErrorOptions) {
    super(failure.message + (failure.message.endsWith("\n") ? "" : " ") + failure.hint, options);
    this.code = failure.code;
    this.hint = failure.hint;
    Object.defineProperty(this, marker, { value: true });
  }

  /** Holds across duplicate copies of the package, which bundlers often make. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && marker in value;
  }
}

/** The message of anything that can be thrown. */
export function messageOf(thrown: unknown): string {
  const message =
    typeof thrown === "string" ? thrown : (thrown as Partial<Error> | null | undefined)?.message;
  return typeof message === "string" ? message : "no message";
}

/** A caller's mistake that the core cannot see. */
export function invalidInput(message: string, hint = "Correct it and call again."): MemoryError {
  return new MemoryError({ code: "invalid_input", message, hint });
}
