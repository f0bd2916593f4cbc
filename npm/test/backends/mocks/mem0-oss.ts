// Mem0's open-source REST server, as version 2.0.18 behaves. The key is not an admin's.
import { z } from "zod";
import {
  count,
  demand,
  extracted,
  filled,
  KEY,
  messagesOf,
  metadata,
  reader,
  saidByUser,
} from "./plumbing.ts";

const read = reader(422, (msg) => ({ detail: [{ loc: ["body"], msg, type: "value_error" }] }));

/** Whatever goes wrong inside the server is a 502. */
export const failure = (code) => ({ detail: "Upstream provider error.", code, request_id: "1" });
/** What the default embedding model takes, if each byte were a token. */
const EMBEDDED_BYTES = 8192;

const shown = ({ id, owner, text, created, metadata = null, expiration_date }) => ({
  id,
  memory: text,
  user_id: owner,
  metadata,
  created_at: created,
  updated_at: created,
  expiration_date,
});

export function mem0Oss(db) {
  // No route by id checks the owner.
  const lookUp = (id) => demand(z.uuid().safeParse(id).success, 502, failure("unknown")) && db.find(id);
  const byId = (id) => demand(lookUp(id), 404, { detail: "Memory not found" });
  const isCurrent = (row) => !(row.expiration_date < new Date().toISOString().slice(0, 10));
  /** Each user's last ten messages, which its model is shown with the next ones. */
  const recent = new Map();
  return {
    kept: { recent },
    unknown: { detail: "Not Found" },
    // A bearer token would be read as a JWT.
    admit: ({ headers }) =>
      demand(headers["x-api-key"] === KEY && !headers.authorization, 401, { detail: "Invalid token" }),
    routes: {
      "POST /search"({ body }) {
        const filters = z.strictObject({ user_id: filled });
        const asked = read({ query: filled, filters, top_k: count(1000, 20) }, body);
        const found = db.matching(asked.filters.user_id, asked.query).filter(isCurrent).slice(0, asked.top_k);
        return { results: found.map((row) => ({ ...shown(row), score: 0.8 })) };
      },
      "POST /memories"({ body }) {
        const messages = messagesOf("user", "assistant", "system");
        const asked = read(
          { messages, user_id: filled.optional(), metadata, infer: z.boolean().optional() },
          body,
        );
        demand(asked.user_id, 400, { detail: "At least one identifier is required." });
        const infers = asked.infer !== false;
        if (infers) {
          const whole = asked.messages.map(({ role, content }) => `${role}: ${content}\n`).join("");
          demand(Buffer.byteLength(whole) <= EMBEDDED_BYTES, 502, failure("provider_bad_request"));
          recent.set(asked.user_id, [...(recent.get(asked.user_id) ?? []), ...asked.messages].slice(-10));
        }
        const { created_at, ...rest } = asked.metadata ?? {};
        const isNew = (text) => !db.of(asked.user_id).some((row) => row.text === text);
        const texts = infers ? extracted(db, asked.messages).filter(isNew) : saidByUser(asked.messages);
        const more = { metadata: rest, ...(created_at && { created: created_at }) };
        const rows = texts.map((text) => db.add(asked.user_id, text, more));
        return { results: rows.map(({ id, text }) => ({ id, memory: text, event: "ADD" })) };
      },
      "GET /memories"({ query }) {
        const { user_id, top_k, show_expired } = read(
          { user_id: filled, top_k: count(1000, 20), show_expired: z.enum(["true", "false"]).optional() },
          query,
        );
        const rows = db.of(user_id).filter((row) => show_expired === "true" || isCurrent(row));
        return { results: rows.slice(0, top_k).map(shown) };
      },
      "DELETE /memories": () => demand(false, 403, { detail: "Admin role required." }),
      "GET /memories/{}": (_, id) => (lookUp(id) ? shown(db.find(id)) : null),
      "PUT /memories/{}": ({ body }, id) =>
        Object.assign(byId(id), read({ text: filled }, body)) && { message: "Updated" },
      "DELETE /memories/{}": (_, id) => db.remove(byId(id)) && { message: "Deleted" },
    },
  };
}
