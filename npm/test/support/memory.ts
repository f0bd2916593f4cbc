import { setTimeout as sleep } from "node:timers/promises";
import { createMemory, inMemoryStore } from "carryover";

/** What a store call does first: throw, never return, or wait so many milliseconds. */
export type Fault = "throw" | "hang" | number;

/** A store that records its commits, and misbehaves while `fault` is set. */
export function faultyStore(inner = inMemoryStore()) {
  async function misbehave() {
    const { fault } = store;
    if (fault === "throw") throw new Error("The store is down.");
    if (fault === "hang") await new Promise(() => {});
    if (typeof fault === "number") await sleep(fault);
  }

  const store = {
    fault: undefined as Fault | undefined,
    /** The commits that were applied, oldest first. */
    commits: [],
    /** Everything ever committed, as text to search. */
    written: () =>
      JSON.stringify(store.commits, (_, value) =>
        value instanceof Uint8Array ? new TextDecoder().decode(value) : value,
      ),
    async read(scope, since, limit) {
      await misbehave();
      return inner.read(scope, since, limit);
    },
    async commit(commit) {
      await misbehave();
      const applied = await inner.commit(commit);
      if (applied) store.commits.push(commit);
      return applied;
    },
    async list(filter) {
      await misbehave();
      return inner.list(filter);
    },
  };
  return store;
}

/** A memory that collects what `onError` and `traceSink` hear. Its store is a `faultyStore` unless one is given. */
export function testMemory({ store = faultyStore(), ...options } = {}) {
  const errors = [];
  const spans = [];
  const memory = createMemory({
    store,
    onError: (error) => void errors.push(error),
    traceSink: (span) => void spans.push(span),
    ...options,
  });
  return { memory, store, errors, spans };
}

/** The texts of a scope's memories, once background writes are done. */
export async function storedTexts(memory, scope): Promise<string[]> {
  await memory.flush();
  const { memories } = await memory.export({ scope });
  return memories.map(({ text }) => text);
}
