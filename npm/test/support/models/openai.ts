import type { IncomingHttpHeaders } from "node:http";
import { type Refusal, refuseUnless } from "./vendor.ts";

/** The request fields that chat completions and Responses have in common. */
export const commonFields = `metadata moderation parallel_tool_calls prompt_cache_key prompt_cache_options
  prompt_cache_retention safety_identifier service_tier stream_options temperature tool_choice top_logprobs top_p user`;

export function authenticate(headers: IncomingHttpHeaders): void {
  refuseUnless(headers.authorization ?? headers["api-key"], "You didn't provide an API key.", 401);
}

export function errorBody({ message, status, code }: Refusal) {
  const type = status >= 500 ? "server_error" : status === 429 ? "rate_limit_error" : "invalid_request_error";
  return { error: { message, type, param: null, code: code ?? null } };
}
