import { platform } from "../platform.ts";

/** Asks a platform to let work finish, which it may otherwise stop when its request ends or is cancelled. */
export type WaitUntil = (work: Promise<void>) => unknown;

type RequestContexts = Record<symbol, { get?(): { waitUntil?: WaitUntil } | undefined } | undefined>;

const CONTEXTS = [Symbol.for("@next/request-context"), Symbol.for("@vercel/request-context")];

/**
 * The `waitUntil` of the request under way. Next.js and Vercel find that through the async context, which a
 * stream's reader need not share, so ask before a stream starts.
 */
export function currentWaitUntil(): WaitUntil | undefined {
  for (const name of CONTEXTS) {
    const request = (globalThis as unknown as RequestContexts)[name]?.get?.();
    if (request?.waitUntil) return (work) => request.waitUntil?.(work);
  }
  return platform.waitUntil;
}
