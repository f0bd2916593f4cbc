import { storelessDriver } from "../driver/driver.ts";
import { withAllIds } from "../driver/ids.ts";
import { hookFailed, reporter } from "../driver/report.ts";
import { MemoryError } from "../error.ts";
import type { ErrorData, HttpAnswer, HttpCall, Scope } from "../generated/types.ts";
import type { Awaitable } from "../store.ts";
import { driverFor, fixedDriver, type MemorySource } from "../wrappers/source.ts";
import { readBody } from "./body.ts";
import { type CorsOptions, withCors } from "./cors.ts";

/** What a caller may reach: one scope and the directives of some others, one tenant, or everything. */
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

const CONTINUE = 100;

/** What a status must come with. */
const HEADERS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": "Bearer" },
  405: { allow: "POST" },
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
  const report = fixed?.report ?? reporter(options.onError);

  async function answer(request: Request): Promise<HttpAnswer> {
    const gate = fixed ?? storelessDriver();
    const head: HttpCall = {
      grant: spelledOut(await options.authenticate(request)),
      method: request.method,
      path: new URL(request.url).pathname,
      contentType: request.headers.get("content-type") ?? "",
    };
    const routed = await gate.run("serve", head);
    if (routed.status !== CONTINUE) return routed;

    const call = { ...head, ...(await readBody(request, routed.limit)) };
    const admitted = await gate.run("serve", { ...call, dryRun: !fixed });
    if (admitted.status !== CONTINUE) return admitted;

    const chosen = await driverFor(source, JSON.parse(admitted.body));
    // A provider that declines has granted nothing.
    return chosen ? chosen.run("serve", call) : gate.run("serve", { ...head, grant: {} });
  }

  /** The last resort, when the core was not reached or could not answer. */
  function failure(thrown: unknown): HttpAnswer {
    const cause = thrown instanceof MemoryError ? thrown : hookFailed("`authenticate`", thrown);
    report(cause);
    const error: ErrorData = { code: cause.code, message: "The server failed.", hint: "Try again." };
    return { status: 500, body: JSON.stringify({ error }), limit: 0 };
  }

  return withCors(options.cors, async (request) => {
    const { status, body } = await answer(request).catch(failure);
    const headers = { "content-type": "application/json", "cache-control": "no-store", ...HEADERS[status] };
    return new Response(body, { status, headers });
  });
}

/** JSON drops an undefined or inherited `userId`, which would turn a user's grant into a whole tenant's. */
function spelledOut(grant: unknown): unknown {
  if (typeof grant !== "object" || grant === null) return grant ?? null;
  const names = [...Object.keys(grant), "userId", "workspaceId", "tenantId"].filter((name) => name in grant);
  return withAllIds(Object.fromEntries(names.map((name) => [name, Reflect.get(grant, name) ?? null])));
}
