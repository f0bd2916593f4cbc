import type { Advice } from "../generated/types.ts";

/** The SDK gives the parallel calls of one step the same `messages` array. */
const running = new WeakMap<object, Step>();

/** The calls that are running side by side, none of which is in `messages` yet. It ends with the last of them. */
export class Step {
  readonly #messages: object;
  readonly #claimed = new Set<string>();
  #calls = 0;

  private constructor(messages: object) {
    this.#messages = messages;
  }

  static join(messages: object = []): Step {
    const step = running.get(messages) ?? new Step(messages);
    running.set(messages, step);
    step.#calls++;
    return step;
  }

  leave(): void {
    if (--this.#calls === 0) running.delete(this.#messages);
  }

  /** Gets advice that repeats no other call's, asking again if one of them claimed a directive meanwhile. */
  async claim(ask: (alongside: string[]) => Promise<Advice>, own?: Advice): Promise<Advice> {
    const isOthers = (id: string): boolean =>
      this.#claimed.has(id) && !own?.directives.some((it) => it.id === id);
    for (;;) {
      const advice = await ask([...this.#claimed].filter(isOthers));
      const ids = advice.directives.map(({ id }) => id);
      if (advice.held || !ids.some(isOthers)) {
        for (const id of ids) this.#claimed.add(id);
        return advice;
      }
    }
  }
}
