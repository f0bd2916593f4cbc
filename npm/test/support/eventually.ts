import { setTimeout as sleep } from "node:timers/promises";

/** Runs `check` until it stops throwing, for what happens in the background. After 20 seconds, its error stands. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + 20_000; ; await sleep(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
