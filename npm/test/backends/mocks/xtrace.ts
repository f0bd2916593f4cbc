// XTrace, from the OpenAPI file of memory-sdk-ts 0.5.0. A row with `triggers` is a directive,
// which only `trigger` gives: the routes that list, get and delete know facts, artifacts and episodes.
import { z } from "zod";
import { answer, count, demand, extracted, filled, KEY, reader } from "./plumbing.ts";

const error = (code) => ({ detail: { code, message: code } });
const read = reader(422, (msg) => ({ detail: [{ loc: ["body"], msg, type: "value_error" }] }));
const mode = z.enum(["compose", "retrieve"]).default("compose");
const action = z.strictObject({
  tool: filled,
  args: z.record(z.string(), z.unknown()).optional(),
  output: z.string().optional(),
});

const shown = ({
  id,
  owner,
  text,
  created,
  superseded,
  triggers,
  type = "lesson",
  because,
  steps,
  conv_id,
}) => ({
  object: "memory",
  id,
  type: triggers ? type : "fact",
  text,
  user_id: owner,
  conv_id,
  score: triggers ? null : 0.8,
  created_at: created,
  details: triggers
    ? { trigger_entities: triggers, because, steps }
    : { status: superseded ? "superseded" : "active" },
});

export function xtrace(db) {
  const envelope = (mode, rows) => ({ object: "search", mode, data: rows.map(shown), context: null });
  const isListed = (row) => row && !row.triggers;
  const byId = (id) => demand(isListed(db.find(id)) && db.find(id), 404, error("memory_not_found"));
  return {
    unknown: { detail: "Not Found" },
    admit({ headers }) {
      demand(headers.authorization === `Bearer ${KEY}`, 401, error("unauthorized"));
      demand(!headers["x-org-id"], 403, error("org_mismatch"));
    },
    routes: {
      "POST /v1/memories/search"({ body }) {
        const asked = read({ query: filled.max(4000), user_id: filled, mode }, body);
        return envelope(
          asked.mode,
          db.matching(asked.user_id, asked.query).filter((row) => !row.triggers),
        );
      },
      "POST /v1/memories/trigger"({ body }) {
        const signal = { action: action.optional(), entities: z.array(filled).optional() };
        const asked = read({ ...signal, user_id: filled, task: z.string().max(2000).optional(), mode }, body);
        demand(asked.action || asked.entities?.length, 422, error("invalid_request"));
        const seen = JSON.stringify([asked.action, asked.entities]).match(/[\w./-]+/g);
        const fired = db.of(asked.user_id).filter((row) => row.triggers?.some((it) => seen.includes(it)));
        return envelope(asked.mode, fired);
      },
      "POST /v1/memories"({ body }) {
        const fields = { user_id: filled, conv_id: filled, agentic: z.boolean().optional() };
        const turn = z.strictObject({ role: filled, content: z.string(), date: z.iso.datetime().optional() });
        const { messages, user_id, conv_id } = read({ ...fields, messages: z.array(turn) }, body);
        demand(messages.length > 0, 400, error("invalid_messages"));
        for (const text of extracted(db, messages)) db.add(user_id, text, { conv_id });
        return answer(202, {
          object: "ingest_job",
          id: "job_1",
          status: "pending",
          result: null,
          error: null,
        });
      },
      "GET /v1/memories"({ query }) {
        const fields = { user_id: filled, limit: count(500, 50), cursor: filled.optional() };
        const { user_id, limit, cursor = "+/0=" } = read(fields, query);
        const from = Number(demand(/^\+\/(\d+)=$/.exec(cursor), 400, error("cursor_mismatch"))[1]);
        const rows = db.of(user_id).filter(isListed);
        const has_more = from + limit < rows.length;
        const data = rows.slice(from, from + limit).map(shown);
        return { object: "list", data, has_more, next_cursor: has_more ? `+/${from + limit}=` : null };
      },
      // An id reaches any user of the organisation.
      "GET /v1/memories/{}": (_, id) => shown(byId(id)),
      "DELETE /v1/memories/{}": (_, id) => db.remove(byId(id)) && answer(204),
      "PATCH /v1/memories/{}"({ body }, id) {
        read(
          { add_group_ids: z.array(filled).optional(), remove_group_ids: z.array(filled).optional() },
          body,
        );
        return shown(byId(id));
      },
    },
  };
}
