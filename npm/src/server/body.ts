import type { HttpCall } from "../generated/types.ts";

/** Reads a body, and stops once it is past `limit`. It gives no text for one that is broken off or not UTF-8. */
export async function readBody(
  request: Request,
  limit: number,
): Promise<Pick<HttpCall, "received" | "body">> {
  if (Number(request.headers.get("content-length")) > limit) return { received: limit + 1 };
  const reader = request.body?.getReader();
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let received = 0;
  let body = "";
  try {
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      received += chunk.value.length;
      if (received > limit) return { received };
      body += decoder.decode(chunk.value, { stream: true });
    }
    return { received, body: body + decoder.decode() };
  } catch {
    return { received };
  } finally {
    reader?.cancel().catch(() => {});
  }
}
