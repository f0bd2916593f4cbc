// Lets a `fetch` with memory tell a block that a wrapper further out has just added from one that the app sent.

/** For each call under way that a wrapper has edited, some JSON text that only its body holds. */
const underWay = new Set<{ sign: string }>();

export async function whileSending<T>(sign: string | undefined, send: () => Promise<T>): Promise<T> {
  if (!sign) return send();
  const call = { sign };
  underWay.add(call);
  try {
    return await send();
  } finally {
    underWay.delete(call);
  }
}

export function isStacked(body: string): boolean {
  return [...underWay].some(({ sign }) => body.includes(sign));
}
