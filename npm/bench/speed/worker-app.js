// A Worker on D1. `/memory` does all that `/baseline` does, and then the isolate's first `contextFor`.
import { createMemory } from "carryover";
import { d1Store } from "carryover/cloudflare";

const scope = { userId: "bench" };
let memory;

export default {
  async fetch(request, env) {
    const input = await request.json();
    memory ??= createMemory({ store: d1Store(env.DB) });
    switch (new URL(request.url).pathname) {
      case "/remember":
        return Response.json(await memory.remember({ scope, memories: input }));
      case "/context":
        return Response.json(await memory.contextFor({ scope, messages: input }));
      case "/rows": {
        const { rows } = await d1Store(env.DB).read(
          { tenant: "", workspace: "", user: scope.userId },
          0,
          input,
        );
        return Response.json(rows.length);
      }
    }
  },
};
