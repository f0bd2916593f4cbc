import { messageOf } from "../error.ts";
import type { ErrorCode, Failure, HttpRequest, HttpResponse } from "../generated/types.ts";
import { requestOf } from "./wasm.ts";

export type Fetch = (request: Request) => Promise<Response>;

/** How Node, Bun and Deno say that no connection was made, and so that nothing was sent. */
const NOT_CONNECTED =
  /\b(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ConnectionRefused)\b|client error \(Connect\)/;

/** Only words, since the error that a `fetch` throws may hold the request, and so the key. */
export class FetchFailure {
  readonly failure: Failure;

  constructor(code: ErrorCode, message: string) {
    this.failure = { code, message };
  }
}

/** Sends a request and reads its response. `fetch` defaults to whatever the global one is at the time. */
export async function exchange(
  outgoing: HttpRequest,
  timeoutMs: number,
  fetch: Fetch = globalThis.fetch,
): Promise<HttpResponse> {
  const controller = new AbortController();
  const request = requestOf(outgoing, controller.signal);
  if (!request) throw new FetchFailure("invalid_input", "`backend.baseUrl` is not a valid URL");
  const timer = setTimeout(() => controller.abort(), timeoutMs);
  let response: Response | undefined;
  try {
    response = await fetch(request);
    const headers: [string, string][] = [];
    response.headers.forEach((value, name) => void headers.push([name, value]));
    const body = await textOf(response, outgoing.maxBytes, controller.signal);
    return { status: response.status, headers, body };
  } catch (thrown) {
    // Read through the request to keep it alive: Node drops the signal of one that has been collected.
    if (request.signal.aborted) throw new FetchFailure("timeout", "it did not answer in time");
    const words = wordsOf(thrown);
    if (response) throw new FetchFailure("backend_bad_reply", words);
    throw new FetchFailure(NOT_CONNECTED.test(words) ? "backend_unreachable" : "backend_failed", words);
  } finally {
    clearTimeout(timer);
  }
}

async function textOf({ body }: Response, maxBytes: number, signal: AbortSignal): Promise<string> {
  if (!body) return "";
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      if (signal.aborted) throw signal.reason;
      bytes += chunk.value.byteLength;
      if (bytes > maxBytes) throw new Error(`its reply is past the limit of ${maxBytes} bytes`);
      text += decoder.decode(chunk.value, { stream: true });
    }
    return text + decoder.decode();
  } finally {
    reader.cancel().catch(() => {});
  }
}

/** Node says only "fetch failed", and keeps the reason in `cause`. */
function wordsOf(thrown: unknown): string {
  const { code, cause } = Object(thrown);
  const reason = code ?? cause?.code ?? cause?.message;
  return typeof reason === "string" ? `${messageOf(thrown)} (${reason})` : messageOf(thrown);
}
