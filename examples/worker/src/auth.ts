// HS256 JSON Web Tokens, to keep the example whole. Use your identity provider's verifier in place of this file.

const HEADER = encode(JSON.stringify({ alg: "HS256", typ: "JWT" }));
const BEARER = /^Bearer ([\w-]+\.([\w-]+))\.([\w-]{43})$/i;

/** The user that the request's token names, if it was signed with the secret and has not expired. */
export async function verifiedUser(request: Request, secret: string): Promise<string | undefined> {
  const key = await keyOf(secret);
  const [, signed, claims, signature] = BEARER.exec(request.headers.get("authorization") ?? "") ?? [];
  if (!signed || !claims || !signature) return undefined;
  if (!(await crypto.subtle.verify("HMAC", key, decode(signature), bytesOf(signed)))) return undefined;
  const { sub, exp } = JSON.parse(new TextDecoder().decode(decode(claims)));
  return typeof sub === "string" && exp > Date.now() / 1000 ? sub : undefined;
}

export async function issueToken(userId: string, secret: string, seconds = 3600): Promise<string> {
  const claims = { sub: userId, exp: Math.floor(Date.now() / 1000) + seconds };
  const signed = `${HEADER}.${encode(JSON.stringify(claims))}`;
  const signature = await crypto.subtle.sign("HMAC", await keyOf(secret), bytesOf(signed));
  return `${signed}.${encode(new Uint8Array(signature))}`;
}

function keyOf(secret = ""): Promise<CryptoKey> {
  if (secret.length < 32) throw new Error("Set AUTH_SECRET to at least 32 random characters.");
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  return crypto.subtle.importKey("raw", bytesOf(secret), algorithm, false, ["sign", "verify"]);
}

function bytesOf(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

function encode(data: string | Uint8Array): string {
  const binary = String.fromCharCode(...(typeof data === "string" ? bytesOf(data) : data));
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function decode(base64url: string): Uint8Array {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (byte) => byte.charCodeAt(0));
}
