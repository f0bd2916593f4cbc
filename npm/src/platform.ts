import type { Awaitable, Store } from "./store.ts";

/** What differs between runtimes. The entry file that the runtime's export condition picks supplies it. */
export interface Platform {
  /** Instantiates the wasm, at once or in a promise. */
  start(): unknown;
  /** Throws where no default would last. */
  defaultStore(): Store;
  /** Calls back in a later turn of the event loop, sooner than a timer would. */
  defer?(callback: () => void): void;
  waitUntil?(promise: Promise<void>): void;
}

export let platform: Platform;

export function setPlatform(chosen: Platform): void {
  platform = chosen;
}

/** Gives the word table's bytes. Only the full entries supply it, so that `carryover/lite` bundles none. */
export let readTable: () => Awaitable<Uint8Array>;

export function setTableReader(reader: typeof readTable): void {
  readTable = reader;
}
