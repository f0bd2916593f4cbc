// An anonymous visitor, known by a secret cookie. Use your own session's user id in place of this, and never
// an id that the request merely states.
import { createHash, randomUUID } from "node:crypto";
import { cookies } from "next/headers";

/** A visitor with no cookie yet gets an id that owns nothing. */
export async function currentUserId(): Promise<string> {
  const secret = (await cookies()).get("visitor")?.value || randomUUID();
  // User ids appear in stores and traces, so the id must not be the secret itself.
  return createHash("sha256").update(secret).digest("hex");
}

/** Gives the visitor a cookie, which a page cannot do, and gives their id. */
export async function signIn(): Promise<string> {
  const jar = await cookies();
  const secret = jar.get("visitor")?.value || randomUUID();
  jar.set("visitor", secret, { httpOnly: true, sameSite: "lax", maxAge: 365 * 24 * 3600 });
  return currentUserId();
}
