import type { ErrorData, HttpAnswer } from "../generated/types.ts";

/** The status with which the core lets a call go on. */
export const CONTINUE = 100;

/** What a status must come with. */
const HEADERS: Record<number, Record<string, string>> = {
  401: { "www-authenticate": "Bearer" },
  405: { allow: "POST" },
};

export function responseOf({ status, body }: HttpAnswer): Response {
  const headers = { "content-type": "application/json", "cache-control": "no-store", ...HEADERS[status] };
  return new Response(body, { status, headers });
}

/** For the failures that the core cannot know of. */
export function failed(status: number, error: ErrorData): HttpAnswer {
  return { status, body: JSON.stringify({ error }), limit: 0 };
}
