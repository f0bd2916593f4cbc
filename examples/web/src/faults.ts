import type { Store } from "carryover";

export type Health = "healthy" | "slow" | "failing" | "garbled";

/** How long a turn waits for memory. `?timeoutMs=5000` suits a slow device. */
export const TIMEOUT_MS = Number(new URLSearchParams(location.search).get("timeoutMs")) || 1500;
export const SLOW_MS = 2 * TIMEOUT_MS;

/** Makes a real store misbehave. */
export class Faults {
  #health: Health = "healthy";
  #change = Promise.withResolvers<void>();

  get health(): Health {
    return this.#health;
  }

  set health(health: Health) {
    this.#health = health;
    this.#change.resolve();
    this.#change = Promise.withResolvers();
  }

  around(store: Store): Store {
    return {
      read: (scope, since, limit) => this.#call(() => store.read(scope, since, limit)),
      commit: (commit) => this.#call(() => store.commit(commit)),
      list: (filter) => this.#call(() => store.list(filter)),
    };
  }

  async #call<Result>(call: () => Result | PromiseLike<Result>): Promise<Result> {
    if (this.#health === "slow") {
      await Promise.race([new Promise((resolve) => setTimeout(resolve, SLOW_MS)), this.#change.promise]);
    }
    if (this.#health === "failing") throw new Error("The demo's store is set to fail.");
    if (this.#health === "garbled") return { rows: "<html>" } as Result;
    return call();
  }
}
