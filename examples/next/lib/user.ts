import { createHash, randomUUID } from "node:crypto";
import { cookies } from "next/headers";

/**
 * An anonymous visitor, known by a secret cookie. Use your own session's user id in place of this, and never
 * an id that the request merely states.
 */
export async function currentUserId(): Promise<string> {
  const jar = await cookies();
  const secret = jar.get("visitor")?.value || randomUUID();
  jar.set("visitor", secret, { httpOnly: true, sameSite: "lax", maxAge: 365 * 24 * 3600 });
  // User ids appear in stores and traces, so the id must not be the secret itself.
  return createHash("sha256").update(secret).digest("hex");
}
