import { DEFAULT_TIMEOUT_MS } from "../driver/driver.ts";
import { MemoryError } from "../error.ts";
import type { ErrorData, Passage } from "../generated/types.ts";
import { driverKey, type Memory } from "../memory.ts";
import { memoryFetch } from "../wrappers/fetch.ts";
import { callsModel } from "../wrappers/request.ts";
import { failed, responseOf } from "./answer.ts";
import { withBody } from "./body.ts";
import type { Grant, Handler } from "./handler.ts";
import { fetchUpstream } from "./upstream.ts";

/** What comes before the vendor's own path. */
export const PROXY_PREFIX = "/proxy";

export interface ProxyOptions {
  /** The vendor's URL, with no slash at its end. */
  upstream: string;
  /** Further headers that go on to it, in lower case. */
  passHeaders: string[];
  /** What a `carryover-token` reaches. */
  grantFor(token: string): Grant | null;
}

const UNREAD: ErrorData = {
  code: "too_large",
  message: "A proxied call went on without memory, since its body was too large to hold or was not UTF-8.",
  hint: "Send attachments by reference.",
};

/** Serves `/proxy/*` as `upstream/*`, with memory in the calls to a model. */
export function createProxy(memory: Memory, { upstream, passHeaders, grantFor }: ProxyOptions): Handler {
  const driver = memory[driverKey];

  async function proxy(request: Request): Promise<Response> {
    const { pathname, search } = new URL(request.url);
    const path = pathname.slice(PROXY_PREFIX.length);
    const answer = await driver.run("serve", {
      grant: grantFor(request.headers.get("carryover-token") ?? ""),
      method: request.method,
      path,
      contentType: "",
      proxiedHeaders: [...request.headers],
      passHeaders,
    });
    if (!answer.passage) return responseOf(answer);

    const response = await forward(request, new URL(upstream + path + search), answer.passage, answer.limit);
    if (response.status < 300 || response.status > 399 || !response.headers.has("location")) return response;
    // The caller's client would follow it, and take our token along.
    await response.body?.cancel();
    const message = `The upstream answered with a redirect (${response.status}), which is never followed.`;
    throw new MemoryError({ code: "backend_bad_reply", message, hint: "Give --upstream the final URL." });
  }

  function forward(
    request: Request,
    url: URL,
    { scope, headers }: Passage,
    limit: number,
  ): Promise<Response> {
    const init = { method: request.method, headers, signal: request.signal };
    if (!callsModel(request.method, url.pathname)) return fetchUpstream(url, { ...init, body: request.body });

    const caller = JSON.stringify([scope.tenantId, scope.userId]);
    return withBody(request, { limit, caller, patienceMs: DEFAULT_TIMEOUT_MS }, ({ text, bytes }) => {
      if (!bytes)
        return memoryFetch(memory, { scope, fetch: fetchUpstream })(url.href, { ...init, body: text });
      if (!request.signal.aborted) driver.report(new MemoryError(UNREAD));
      return fetchUpstream(url, { ...init, body: bytes });
    });
  }

  return (request) =>
    proxy(request).catch((thrown) => {
      const error = thrown instanceof MemoryError ? thrown : unanswered(thrown);
      if (!request.signal.aborted) driver.report(error);
      return responseOf(failed(502, { code: error.code, message: error.message, hint: error.hint }));
    });
}

/** Only the error's code is told, since its words could quote a header or the query, and so a key. */
function unanswered(thrown: unknown): MemoryError {
  const message = `The upstream gave no answer (${Object(thrown).code ?? "a bad reply"}).`;
  return new MemoryError({ code: "backend_failed", message, hint: "Check --upstream and the network." });
}
