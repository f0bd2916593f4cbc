import { platform } from "../platform.ts";

type WaitUntil = (promise: Promise<void>) => void;
type RequestContexts = Record<symbol, { get?(): { waitUntil?: WaitUntil } | undefined } | undefined>;

/** Hands background work to the platform, which may otherwise stop it when the response has been sent. */
export function platformWaitUntil(promise: Promise<void>): void {
  platform.waitUntil?.(promise);
  for (const name of ["@next/request-context", "@vercel/request-context"]) {
    (globalThis as unknown as RequestContexts)[Symbol.for(name)]?.get?.()?.waitUntil?.(promise);
  }
}
