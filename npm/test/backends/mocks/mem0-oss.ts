// Mem0's open-source REST server, from its source. The key is not an admin's.
import { z } from "zod";
import { count, demand, filled, KEY, messagesOf, metadata, reader, saidByUser } from "./plumbing.ts";

const read = reader(422, (msg) => ({ detail: [{ loc: ["body"], msg, type: "value_error" }] }));

const shown = ({ id, owner, text, created, metadata = null }) => ({
  id,
  memory: text,
  user_id: owner,
  metadata,
  created_at: created,
  updated_at: null,
});

export function mem0Oss(db) {
  // No route by id checks the owner.
  const byId = (id) => demand(db.find(id), 404, { detail: "Memory not found" });
  return {
    unknown: { detail: "Not Found" },
    // A bearer token would be read as a JWT.
    admit: ({ headers }) =>
      demand(headers["x-api-key"] === KEY && !headers.authorization, 401, { detail: "Invalid token" }),
    routes: {
      "POST /search"({ body }) {
        const filters = z.strictObject({ user_id: filled });
        const asked = read({ query: filled, filters, top_k: count(1000, 20) }, body);
        const found = db.matching(asked.filters.user_id, asked.query).slice(0, asked.top_k);
        return { results: found.map((row) => ({ ...shown(row), score: 0.8 })) };
      },
      "POST /memories"({ body }) {
        const messages = messagesOf("user", "assistant", "system");
        const asked = read(
          { messages, user_id: filled.optional(), metadata, infer: z.boolean().optional() },
          body,
        );
        demand(asked.user_id, 400, { detail: "At least one identifier is required." });
        const rows = saidByUser(asked.messages).map((text) =>
          db.add(asked.user_id, text, { metadata: asked.metadata }),
        );
        return { results: rows.map(({ id, text }) => ({ id, memory: text, event: "ADD" })) };
      },
      "GET /memories"({ query }) {
        const { user_id, top_k } = read(
          { user_id: filled, top_k: count(1000, 20), show_expired: z.enum(["true", "false"]).optional() },
          query,
        );
        return { results: db.of(user_id).slice(0, top_k).map(shown) };
      },
      "DELETE /memories": () => demand(false, 403, { detail: "Admin role required." }),
      "GET /memories/{}": (_, id) => shown(byId(id)),
      "PUT /memories/{}": ({ body }, id) =>
        Object.assign(byId(id), read({ text: filled }, body)) && { message: "Updated" },
      "DELETE /memories/{}": (_, id) => db.remove(byId(id)) && { message: "Deleted" },
    },
  };
}
