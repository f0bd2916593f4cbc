// Rows cross into wasm as bytes. Their values are JSON already, and escaping them again is slow.
import type { Head, KeyRange, Page, Row, ScopeKey } from "../generated/types.ts";
import type { Awaitable, Store } from "../store.ts";

/** A page whose rows are laid out as `core/model/src/packed.rs` reads them. */
export class PackedPage {
  readonly head: Head;
  readonly sizes: Float64Array;
  readonly bytes: Uint8Array;

  constructor(head: Head, sizes: ArrayLike<number>, bytes: Uint8Array) {
    this.head = head;
    this.sizes = new Float64Array(sizes);
    this.bytes = bytes;
  }
}

/** A store's two ways to read, as the driver calls them. */
export interface Readers {
  read(scope: ScopeKey, since: number, limit: number): Awaitable<Page | PackedPage>;
  select?(scope: ScopeKey, ranges: KeyRange[], limit: number): Awaitable<Page | PackedPage>;
}

/** For each built-in `read` and `select`: the `read` that it came with, and the fastest way to the same rows. */
const origins = new WeakMap<object, { read: Store["read"]; fastest: Readers }>();

/** Marks one of our stores. `fastest` may give packed pages, which skips making a string of each row. */
export function builtIn(
  store: Store & Required<Pick<Store, "select">>,
  fastest: Readers = { ...store },
): Store {
  for (const method of [store.read, store.select]) origins.set(method, { read: store.read, fastest });
  return store;
}

/**
 * How to read a store. An app's own `read` is never bypassed: `{ ...sqliteStore(options), read }` may decrypt the
 * rows, so the `select` that was copied along with the rest is left unused.
 */
export function readersOf(store: Store): Readers {
  const read: Readers["read"] = (...args) => (origins.get(store.read)?.fastest ?? store).read(...args);
  if (!store.select) return { read };
  const origin = origins.get(store.select);
  if (!origin) return { read, select: store.select.bind(store) };
  return { read, select: origin.read === store.read ? origin.fastest.select : undefined };
}

const SPARE_BYTES = 1 << 20;

const isSound = (row: Row): boolean =>
  typeof row?.key === "string" &&
  Number.isSafeInteger(row.version) &&
  (row.value === null || typeof row.value === "string");

/** Undefined for a page with no rows, or with one that the core must refuse by name. */
export function pack(page: Page | PackedPage): PackedPage | undefined {
  if (page instanceof PackedPage) return page;
  if (!Array.isArray(page?.rows) || page.rows.length === 0 || !page.rows.every(isSound)) return undefined;
  let unitsLeft = page.rows.reduce((sum, { key, value }) => sum + key.length + (value?.length ?? 0), 0);
  // Large pages are nearly all ASCII, and room for three bytes a code unit could fill a Worker's memory.
  let bytes = new Uint8Array(unitsLeft + Math.min(2 * unitsLeft, SPARE_BYTES));
  let end = 0;
  const encoder = new TextEncoder();
  function put(text: string): number {
    const { read, written } = encoder.encodeInto(text, bytes.subarray(end));
    end += written;
    unitsLeft -= read;
    if (read === text.length) return written;
    const full = bytes.subarray(0, end);
    bytes = new Uint8Array(end + 3 * unitsLeft);
    bytes.set(full);
    return written + put(text.slice(read));
  }
  const sizes: number[] = [];
  for (const { key, version, value } of page.rows)
    sizes.push(version, put(key), value === null ? -1 : put(value));
  return new PackedPage(page.head, sizes, bytes.subarray(0, end));
}
