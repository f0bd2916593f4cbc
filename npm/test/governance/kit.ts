import { testMemory } from "../support/memory.ts";

export const scope = { userId: "ada" };
export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });
export const textsOf = ({ memories }) => memories.map(({ text }) => text);

/** A test memory with time to spare, and a few short cuts. */
export function setUp(options = {}) {
  const made = testMemory({ timeoutMs: 20_000, ...options });
  const { memory, store } = made;
  return {
    ...made,
    remember: async (text, where = scope) => (await memory.remember({ scope: where, text })).memories[0].id,
    async turn(messages, assistantText = "OK.") {
      const begun = await memory.beginTurn({ scope, messages });
      await memory.finishTurn({ scope, turnId: begun.turnId, assistantText });
      await memory.flush();
      return begun;
    },
    stored: async (where = scope) => textsOf(await memory.export({ scope: where })),
    /** Every row that the store now has, as text. */
    async rows() {
      const keys = await store.list({ tenant: null, user: null, dueBy: null });
      return JSON.stringify(await Promise.all(keys.map((key) => store.read(key, 0, 1e6))));
    },
  };
}

/** Moves `Date.now` on for the rest of a test, and leaves timers real. */
export function clockOf(t) {
  const real = Date.now;
  let ahead = 0;
  t.mock.method(Date, "now", () => real() + ahead);
  return (ms) => {
    ahead += ms;
  };
}

export const DAY = 86_400_000;
