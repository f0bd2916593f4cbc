/** The waits before a refused write is tried again. A flush ends them, since it makes a try of its own. */
export class Lingering {
  readonly #waits = new Set<(isOver: boolean) => void>();
  #flushes = 0;

  /** Resolves with false if the wait was ended early. */
  wait(ms: number): boolean | Promise<boolean> {
    if (this.#flushes > 0) return false;
    return new Promise((resolve) => {
      const end = (isOver: boolean): void => {
        clearTimeout(timer);
        this.#waits.delete(end);
        resolve(isOver);
      };
      const timer = setTimeout(end, ms, true);
      this.#waits.add(end);
    });
  }

  /** Ends every wait, and allows none until `work` is done. */
  async suspendFor(work: Promise<unknown>): Promise<void> {
    this.#flushes++;
    for (const end of this.#waits) end(false);
    await work.finally(() => this.#flushes--);
  }
}
