import { createMemory, type Span } from "carryover";
import { createHandler } from "carryover/server";

export type Health = "healthy" | "slow" | "failing" | "garbled";

/** How long a turn waits for memory. `?timeoutMs=5000` suits a slow device. */
export const TIMEOUT_MS = Number(new URLSearchParams(location.search).get("timeoutMs")) || 1500;
export const SLOW_MS = 2 * TIMEOUT_MS;

/** A memory server inside the page: the real handler, on IndexedDB, behind a `fetch` that can misbehave. */
export class FakeBackend {
  health: Health = "healthy";
  readonly #handler: (request: Request) => Promise<Response>;

  constructor(traceSink: (span: Span) => void) {
    // Nothing but this page can reach it. A real server checks the caller's credentials here.
    this.#handler = createHandler(createMemory({ traceSink, timeoutMs: TIMEOUT_MS }), {
      authenticate: () => "all",
    });
  }

  readonly fetch = async (request: Request): Promise<Response> => {
    if (this.health === "failing") return new Response("Service unavailable", { status: 503 });
    if (this.health === "garbled") return new Response('{"memories":[{"te<html>');
    if (this.health === "slow") {
      await new Promise((resolve) => setTimeout(resolve, SLOW_MS));
      request.signal.throwIfAborted();
    }
    return this.#handler(request);
  };
}
