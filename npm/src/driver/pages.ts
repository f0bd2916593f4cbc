// Rows cross into wasm as bytes. Their values are JSON already, and escaping them again is slow.
import type { Head, Page, Row, ScopeKey } from "../generated/types.ts";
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

type Read = (scope: ScopeKey, since: number, limit: number) => Awaitable<Page | PackedPage>;

/** Twins of stores' `read` that skip making a string of each row. An app that wraps `read` is thus never bypassed. */
export const packedReads = new WeakMap<Store["read"], Read>();

const isSound = (row: Row): boolean =>
  typeof row?.key === "string" &&
  Number.isSafeInteger(row.version) &&
  (row.value === null || typeof row.value === "string");

/** Undefined for a page with no rows, or with one that the core must refuse by name. */
export function pack(page: Page | PackedPage): PackedPage | undefined {
  if (page instanceof PackedPage) return page;
  if (!Array.isArray(page?.rows) || page.rows.length === 0 || !page.rows.every(isSound)) return undefined;
  const units = page.rows.reduce((sum, { key, value }) => sum + key.length + (value?.length ?? 0), 0);
  // A UTF-16 code unit takes up to three bytes.
  const [bytes, encoder] = [new Uint8Array(3 * units), new TextEncoder()];
  let end = 0;
  function put(text: string): number {
    const { written } = encoder.encodeInto(text, bytes.subarray(end));
    end += written;
    return written;
  }
  const sizes: number[] = [];
  for (const { key, version, value } of page.rows)
    sizes.push(version, put(key), value === null ? -1 : put(value));
  return new PackedPage(page.head, sizes, bytes.subarray(0, end));
}
