import { MemoryError } from "../error.ts";
import type { Handler } from "./handler.ts";

export interface CorsOptions {
  /** The pages that may call, each as scheme, host and port: `"https://app.example.com"`. */
  origins: readonly string[];
  /** Whether they may send cookies. Default: false. */
  credentials?: boolean;
}

/** Answers the preflights of the listed origins, and lets them read responses. Others get no CORS header. */
export function withCors(cors: CorsOptions | undefined, handler: Handler): Handler {
  if (!cors) return handler;
  if (!Array.isArray(cors.origins) || !cors.origins.every((origin) => /^[\w+.-]+:\/\/[^/*]+$/.test(origin))) {
    const hint = 'Write each as "https://app.example.com", with no path or wildcard.';
    throw new MemoryError({ code: "invalid_input", message: "`cors.origins` must list origins.", hint });
  }
  return async (request) => {
    const origin = cors.origins.find((allowed) => allowed === request.headers.get("origin"));
    const response = origin && request.method === "OPTIONS" ? preflight(request) : await handler(request);
    response.headers.append("vary", "origin");
    if (origin) response.headers.set("access-control-allow-origin", origin);
    if (origin && cors.credentials) response.headers.set("access-control-allow-credentials", "true");
    return response;
  };
}

function preflight(request: Request): Response {
  const headers = {
    "access-control-allow-methods": "POST",
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    "access-control-max-age": "600",
  };
  return new Response(null, { status: 204, headers });
}
