// A Worker on D1 that times its own `contextFor`, less the wait for the database.
import { createMemory } from "carryover";
import { d1Store } from "carryover/cloudflare";

let memory;
let waited = 0;

function timedStore(store) {
  const timed =
    (read) =>
    async (...args) => {
      const start = performance.now();
      const page = await read(...args);
      waited += performance.now() - start;
      return page;
    };
  return { ...store, read: timed(store.read), select: timed(store.select) };
}

export default {
  async fetch(request, env) {
    const { method, ...input } = await request.json();
    const start = performance.now();
    waited = 0;
    memory ??= createMemory({ store: timedStore(d1Store(env.DB)) });
    const { content } = await memory[method](input);
    return Response.json({ content, ms: performance.now() - start - waited });
  },
};
