import { storelessDriver } from "../driver/driver.ts";
import { withAllIds } from "../driver/ids.ts";
import { hookFailed, reporter } from "../driver/report.ts";
import { MemoryError } from "../error.ts";
import type { ErrorData, HttpAnswer, HttpCall, Scope } from "../generated/types.ts";
import type { Awaitable } from "../store.ts";
import { driverFor, fixedDriver, type MemorySource } from "../wrappers/source.ts";
import { CONTINUE, failed, responseOf } from "./answer.ts";
import { withBody } from "./body.ts";
import { type CorsOptions, withCors } from "./cors.ts";

/** What a caller may reach: one scope and some others for reading, one tenant, or everything. */
export type Grant = (Scope & { sharedScopes?: Scope[] }) | { tenantId: string } | "all";

export type Handler = (request: Request) => Promise<Response>;

export interface HandlerOptions {
  /** Says who is calling, from the headers. Null refuses the call. It must not read the body. */
  authenticate(request: Request): Awaitable<Grant | null | undefined>;
  /** Default: no other origin may call from a browser. */
  cors?: CorsOptions;
  /** Hears of a provider's failures, when there is no `Memory` whose own `onError` could. */
  onError?: (error: MemoryError) => unknown;
}

/** How long a large body waits for room. */
const PATIENCE_MS = 30_000;
const CROWDED: ErrorData = {
  code: "timeout",
  message: "The server is holding too many large requests.",
  hint: "Try again; nothing was changed.",
};

/**
 * Serves the memory API at any path that ends in `/v1/{operation}`.
 * A provider is asked with the request's scope, once the caller is known to reach it. With no scope in the
 * request, it is asked with the request's tenant, or else with the grant.
 */
export function createHandler(source: MemorySource<Grant>, options: HandlerOptions): Handler {
  if (typeof options?.authenticate !== "function") {
    const hint = "Give it a function from a request to the caller's scope, or to null.";
    throw new MemoryError({ code: "invalid_input", message: "createHandler needs `authenticate`.", hint });
  }
  const fixed = fixedDriver(source);
  const gate = () => fixed ?? storelessDriver();
  const report = fixed?.report ?? reporter(options.onError);

  async function answer(request: Request): Promise<HttpAnswer> {
    const head: HttpCall = {
      grant: grantOf(await options.authenticate(request)),
      method: request.method,
      path: new URL(request.url).pathname,
      contentType: request.headers.get("content-type") ?? "",
    };
    const routed = await gate().run("serve", head);
    if (routed.status !== CONTINUE) return routed;

    const { userId, tenantId } = Object(head.grant);
    const reading = {
      limit: routed.limit,
      caller: JSON.stringify([tenantId, userId]),
      patienceMs: PATIENCE_MS,
    };
    return withBody(request, reading, async ({ received, text, bytes, isCrowdedOut }) => {
      bytes?.cancel().catch(() => {});
      if (!isCrowdedOut) return run(head, { ...head, received, body: text });
      report(new MemoryError(CROWDED));
      return failed(503, CROWDED);
    });
  }

  async function run(head: HttpCall, call: HttpCall): Promise<HttpAnswer> {
    const admitted = await gate().run("serve", { ...call, dryRun: !fixed });
    if (admitted.status !== CONTINUE) return admitted;

    const chosen = await driverFor(source, JSON.parse(admitted.body));
    // A provider that declines has granted nothing.
    return chosen ? chosen.run("serve", call) : gate().run("serve", { ...head, grant: {} });
  }

  /** The last resort, when the core was not reached or could not answer. */
  function failure(thrown: unknown): HttpAnswer {
    const cause = thrown instanceof MemoryError ? thrown : hookFailed("`authenticate`", thrown);
    report(cause);
    return failed(500, { code: cause.code, message: "The server failed.", hint: "Try again." });
  }

  return withCors(options.cors, async (request) => responseOf(await answer(request).catch(failure)));
}

/** JSON drops what is undefined, and a user's grant that had lost its `userId` would be a whole tenant's. */
function grantOf(given: unknown): unknown {
  if (typeof given !== "object" || given === null) return given ?? null;
  const fields = Object.entries({ ...("userId" in given && { userId: null }), ...withAllIds(given) });
  return Object.fromEntries(fields.map(([name, value]) => [name, value ?? null]));
}
