import { DEFAULT_TIMEOUT_MS, type Driver } from "../driver/driver.ts";
import { hookFailed } from "../driver/report.ts";
import { within } from "../driver/within.ts";
import { MemoryError } from "../error.ts";
import type { Scope } from "../generated/types.ts";
import { driverKey, type Memory } from "../memory.ts";
import type { Awaitable } from "../store.ts";

/** Chooses a memory for each caller. It declines by giving nothing. */
export interface MemoryProvider<Access = Scope> {
  memoryForAccess(access: Access): Awaitable<Memory | null | undefined>;
}

/** What every wrapper takes. */
export type MemorySource<Access = Scope> = Memory | MemoryProvider<Access>;

/** A provider that gives every caller the same memory. */
export function staticMemoryProvider(memory: Memory): MemoryProvider<unknown> {
  return { memoryForAccess: () => memory, ...{ [driverKey]: memory[driverKey] } };
}

/** The driver of a source that is the same for every caller. */
export function fixedDriver(source: object | null | undefined): Driver | undefined {
  return (source as Partial<Memory> | null | undefined)?.[driverKey];
}

/** The driver for this caller, or none if the provider declines. It rejects if the provider fails or hangs. */
export async function driverFor<Access>(
  source: MemorySource<Access> | null | undefined,
  access: Access | undefined,
): Promise<Driver | undefined> {
  if (!source || fixedDriver(source)) return fixedDriver(source);
  if (access === undefined) {
    const hint = "Pass `scope` to the wrapper, or in `providerOptions.carryover`.";
    throw new MemoryError({ code: "no_scope", message: "A call had no scope, so it got no memory.", hint });
  }
  const ask = async (): Promise<Driver | undefined> => {
    try {
      return fixedDriver(await (source as MemoryProvider<Access>).memoryForAccess(access));
    } catch (cause) {
      throw hookFailed("`memoryForAccess`", cause);
    }
  };
  return within(DEFAULT_TIMEOUT_MS, ask(), () => {
    const message = "`memoryForAccess` did not answer in time.";
    throw new MemoryError({ code: "timeout", message, hint: "Cache what it looks up." });
  });
}
