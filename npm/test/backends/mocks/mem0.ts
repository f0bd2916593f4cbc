// Mem0's platform, from mem0ai 3.3.1 and its OpenAPI file. A write is queued, and its event tells the ids.
import { randomUUID } from "node:crypto";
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

const read = reader(400, (error) => ({ error }));
const missing = { error: "Memory not found!" };
const reading = { filters: z.strictObject({ user_id: filled }), latest_only: z.boolean().default(false) };

const shown = ({ id, owner, text, created, metadata = null, superseded }) => ({
  id,
  memory: text,
  user_id: owner,
  metadata,
  created_at: created,
  replaced_by: superseded ? "a-later-one" : null,
});

export function mem0(db) {
  const events = new Map();
  const byId = (id) => demand(db.find(id), 404, missing);
  const wanted = (latestOnly) => (row) => !(latestOnly && row.superseded);
  return {
    unknown: { detail: "Not found." },
    admit: ({ headers }) =>
      demand(headers.authorization === `Token ${KEY}`, 401, { detail: "Invalid API key." }),
    routes: {
      "POST /v3/memories/search/"({ body }) {
        const { query, filters, top_k, latest_only } = read(
          { ...reading, query: filled, top_k: count(1000, 10) },
          body,
        );
        const found = db.matching(filters.user_id, query).filter(wanted(latest_only)).slice(0, top_k);
        // A search does not say what was replaced.
        return { results: found.map((row) => ({ ...shown(row), replaced_by: undefined, score: 0.8 })) };
      },
      "POST /v3/memories/add/"({ body }) {
        const messages = messagesOf("user", "assistant", "system").min(1);
        const asked = read(
          {
            messages,
            user_id: filled,
            metadata,
            timestamp: z.int().optional(),
            infer: z.boolean().default(true),
          },
          body,
        );
        const dated = asked.timestamp && { created: new Date(asked.timestamp * 1000).toISOString() };
        const texts = asked.infer ? extracted(db, asked.messages) : saidByUser(asked.messages);
        const rows = texts.map((text) => db.add(asked.user_id, text, { metadata: asked.metadata, ...dated }));
        const event_id = randomUUID();
        events.set(
          event_id,
          rows.map(({ id, text }) => ({ id, data: { memory: text }, event: "ADD" })),
        );
        return { status: "PENDING", event_id, message: "Queued" };
      },
      "GET /v1/event/{}/": (_, id) => ({
        id,
        status: "SUCCEEDED",
        results: demand(events.get(id), 404, missing),
      }),
      "POST /v3/memories/"({ body, query, headers }) {
        const { page, page_size } = read({ page: count(1e6, 1), page_size: count(200, 100) }, query);
        const { filters, latest_only } = read(reading, body);
        const rows = db.of(filters.user_id).filter(wanted(latest_only));
        const next =
          page * page_size < rows.length ? `http://${headers.host}/elsewhere?page=${page + 1}` : null;
        return {
          count: rows.length,
          next,
          results: rows.slice((page - 1) * page_size, page * page_size).map(shown),
        };
      },
      "GET /v1/memories/{}/": (_, id) => shown(byId(id)),
      "PUT /v1/memories/{}/": ({ body }, id) => shown(Object.assign(byId(id), read({ text: filled }, body))),
      "DELETE /v1/memories/{}/": (_, id) => db.remove(byId(id)) && { message: "Deleted", cascade_count: 0 },
      "DELETE /v1/memories/"({ query }) {
        db.of(read({ user_id: filled }, query).user_id).forEach(db.remove);
        return { message: "Queued", event_id: randomUUID() };
      },
    },
  };
}
