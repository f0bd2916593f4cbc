/** A timer that is set for longer fires at once. */
const LONGEST_MS = 2 ** 31 - 1;

/** What `work` gives, or what `late` does once `ms` have passed. A later rejection of `work` is swallowed. */
export async function within<T>(ms: number, work: PromiseLike<T>, late: () => T): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const deadline = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, Math.min(ms, LONGEST_MS));
  });
  try {
    return await Promise.race([work, deadline.then(late)]);
  } finally {
    clearTimeout(timer);
  }
}
