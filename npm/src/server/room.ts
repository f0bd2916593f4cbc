/** The bytes of bodies that are held at once. One caller may take half, so that it cannot shut out the rest. */
const MOST_BYTES = 64_000_000;
const CALLERS_SHARE = MOST_BYTES / 2;
/** A Worker may cancel a request without letting it give its room back. */
const LEASE_MS = 300_000;
/** A waiter looks for itself, since on Workers one request should not wake another. */
const LOOK_MS = 20;

type Lease = { caller: string; bytes: number; until: number };

/** Bounds the memory that request bodies take together. */
export class Room {
  readonly #leases = new Set<Lease>();

  /** Waits for room, and gives the function that frees it. It gives nothing if there is none in time. */
  async take(caller: string, bytes: number, patienceMs: number): Promise<(() => void) | undefined> {
    const deadline = Date.now() + patienceMs;
    while (!this.#fits(caller, bytes)) {
      if (Date.now() >= deadline) return undefined;
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    }
    const lease = { caller, bytes, until: Date.now() + LEASE_MS };
    this.#leases.add(lease);
    return () => void this.#leases.delete(lease);
  }

  #fits(caller: string, bytes: number): boolean {
    let [all, own] = [bytes, bytes];
    for (const lease of this.#leases) {
      if (lease.until < Date.now()) this.#leases.delete(lease);
      all += lease.bytes;
      if (lease.caller === caller) own += lease.bytes;
    }
    return all <= MOST_BYTES && own <= CALLERS_SHARE;
  }
}
