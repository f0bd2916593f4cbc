import { MemoryError } from "../error.ts";
import { VENDOR_PATHS } from "../generated/types.ts";

export type Fetch = (input: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** A call of a model. `init` sends it as the caller made it, and may be used more than once. */
type ModelRequest = { init: RequestInit | undefined } & (
  | { url: string; body: string; initWith(body: string): RequestInit }
  | { obstacle: MemoryError }
);

/** Headers that vouch for the body's very bytes. */
const SEALS = ["content-digest", "repr-digest", "digest", "content-md5", "x-content-sha256"];

/** Spares every other request the reading of its body. */
export function callsModel(method: string | undefined, url: string): boolean {
  const [path = ""] = url.split("?");
  const isAt = (end: string): boolean => path.endsWith(end) || path.endsWith(`${end}/`);
  return method?.toUpperCase() === "POST" && VENDOR_PATHS.some(isAt);
}

/** Reads the arguments of `fetch`, if they call a model. */
export async function readModelRequest(
  input: string | URL | Request,
  given: RequestInit | undefined,
): Promise<ModelRequest | undefined> {
  const base = typeof input === "object" && "url" in input ? input : undefined;
  const url = base?.url ?? String(input);
  if (!callsModel(given?.method ?? base?.method, url)) return undefined;

  const headers = new Headers(given?.headers ?? base?.headers);
  if (isSigned(headers)) {
    const hint =
      "Use an API key or `memoryMiddleware`, or sign inside the `fetch` that you give `memoryFetch`.";
    return { init: given, obstacle: obstacle("is already signed", hint) };
  }
  // A stream can be read only once.
  const init = isStream(given?.body)
    ? { ...given, body: await new Response(given?.body).arrayBuffer() }
    : given;
  const body = await textOf(init?.body ?? base);
  if (body === undefined) {
    return { init, obstacle: obstacle("has a body that is not text", "Send JSON that is not compressed.") };
  }
  headers.delete("content-length");
  return { init, url, body, initWith: (edited) => ({ ...init, headers, body: edited }) };
}

function isSigned(headers: Headers): boolean {
  return headers.get("authorization")?.startsWith("AWS4-") || SEALS.some((name) => headers.has(name));
}

function isStream(body: unknown): boolean {
  return body instanceof ReadableStream || Symbol.asyncIterator in Object(body);
}

async function textOf(body: RequestInit["body"] | Request): Promise<string | undefined> {
  if (typeof body === "string") return body;
  try {
    const holder = body && "clone" in body ? body.clone() : new Response(body);
    return new TextDecoder("utf-8", { fatal: true }).decode(await holder.arrayBuffer());
  } catch {
    return undefined;
  }
}

function obstacle(fault: string, hint: string): MemoryError {
  return new MemoryError({ code: "unsupported", message: `A request ${fault}, so it got no memory.`, hint });
}
