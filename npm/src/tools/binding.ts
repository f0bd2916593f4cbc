import type { Driver } from "../driver/driver.ts";
import { withIds } from "../driver/ids.ts";
import { hookFailed, type Report, reporter } from "../driver/report.ts";
import { MemoryError } from "../error.ts";
import type { Scope } from "../generated/types.ts";
import { checkOptions, type Kinds } from "../wrappers/options.ts";
import { driverFor, fixedDriver, type MemorySource } from "../wrappers/source.ts";

/** What `ai` 5, 6 and 7 pass to a tool's `execute`. */
export interface ToolCallOptions {
  toolCallId: string;
  messages: readonly unknown[];
  abortSignal?: AbortSignal | undefined;
  /** In `ai` 7. */
  context?: unknown;
  /** In `ai` 5 and 6. */
  experimental_context?: unknown;
}

/** A value, or a function of `execute`'s options, since tools never see `providerOptions`. */
export type PerCall<Value> = Value | ((call: ToolCallOptions) => Value | undefined);

export interface ToolOptions<Access = Scope> {
  /** Whose memory this is. */
  scope: PerCall<Scope>;
  /** What a provider is asked with. Default: the scope. */
  access?: PerCall<Access>;
  /** Scopes that are read too, and never written, such as a team's. */
  sharedScopes?: PerCall<Scope[]>;
  /** Default: the memory's own. */
  tokenBudget?: number;
  /** Hears of a provider's failures, when there is no `Memory` whose own `onError` could. */
  onError?: (error: MemoryError) => unknown;
}

export function checkToolOptions(owner: string, options: object, more: Kinds): void {
  const shared: Kinds = {
    scope: "any",
    access: "any",
    sharedScopes: "any",
    tokenBudget: "data",
    onError: "function",
  };
  checkOptions(owner, options, { ...shared, ...more });
}

/** The memory and the scope of one call. */
export interface Bound {
  driver: Driver;
  scope: Scope;
}

/** Ties tools to a source of memory. */
export class Binding<Access> {
  readonly report: Report;
  readonly #source: MemorySource<Access> | null | undefined;
  readonly #options: ToolOptions<Access> | undefined;

  constructor(source: MemorySource<Access> | null | undefined, options: ToolOptions<Access> | undefined) {
    this.#source = source;
    this.#options = options;
    this.report = fixedDriver(source)?.report ?? reporter(options?.onError);
  }

  /** Nothing if there is no source, or if its provider declines. */
  async bind(call: ToolCallOptions): Promise<Bound | undefined> {
    if (!this.#source) return undefined;
    const scope = valueFor(call, "scope", this.#options?.scope);
    if (!scope) {
      const hint = "Pass `scope`. For `convertToModelMessages`, wrap the tools with a fixed one.";
      throw new MemoryError({ code: "no_scope", message: "A tool call had no scope.", hint });
    }
    // A copy, in case the app reuses the object for its next user before this call ends.
    const fixed = withIds(scope);
    const access = valueFor(call, "access", this.#options?.access) ?? (scope as Access);
    const driver = await driverFor(this.#source, access);
    await driver?.ready();
    return driver && { driver, scope: fixed };
  }
}

export function valueFor<Value>(
  call: ToolCallOptions,
  name: string,
  option: PerCall<Value> | undefined,
): Value | undefined {
  try {
    return typeof option === "function" ? (option as (call: ToolCallOptions) => Value)(call) : option;
  } catch (cause) {
    throw hookFailed(`\`${name}\``, cause);
  }
}
