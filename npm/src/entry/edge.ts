import { MemoryError } from "../error.ts";

/** An edge runtime has nowhere that would last, and nothing falls back to RAM in silence. */
export function noDefaultStore(): never {
  throw new MemoryError({
    code: "no_store",
    message: "An edge runtime has no default store.",
    hint: "Pass a `store` (durableObjectStore or d1Store from carryover/cloudflare, postgresStore from carryover/postgres, or inMemoryStore for a trial), or a `backend`.",
  });
}
