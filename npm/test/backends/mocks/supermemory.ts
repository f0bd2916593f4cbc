// Supermemory, from supermemory 4.25.4 and its docs. Forgetting is soft, and a revision is a new row.
import { z } from "zod";
import { answer, count, demand, filled, KEY, messagesOf, metadata, reader, saidByUser } from "./plumbing.ts";

const read = reader(400, (error) => ({ error }));
const missing = { error: "Not found" };
/** What both the docs and the SDK allow. */
const containerTag = z.string().regex(/^[\w-]{1,100}$/);
const containerTags = z.array(containerTag).length(1);

const shown = ({ id, text, created, metadata = null }) => ({
  id,
  memory: text,
  metadata,
  updatedAt: created,
});

export function supermemory(db) {
  const isCurrent = (row) => !row.forgotten && !row.superseded;
  const byId = ({ containerTag, id }) =>
    demand(
      db.of(containerTag).find((row) => row.id === id),
      404,
      missing,
    );
  return {
    unknown: missing,
    admit: ({ headers }) => demand(headers.authorization === `Bearer ${KEY}`, 401, { error: "Unauthorized" }),
    routes: {
      "POST /v4/search"({ body }) {
        const asked = read({ q: filled, containerTag, limit: count(100, 10) }, body);
        const found = db.matching(asked.containerTag, asked.q).filter(isCurrent).slice(0, asked.limit);
        return {
          results: found.map((row) => ({ ...shown(row), similarity: 0.8 })),
          timing: 1,
          total: found.length,
        };
      },
      "POST /v4/memories"({ body }) {
        const memory = z.strictObject({
          content: filled.max(10_000),
          isStatic: z.boolean().optional(),
          metadata,
        });
        const asked = read({ containerTag, memories: z.array(memory).min(1).max(100) }, body);
        const rows = asked.memories.map(({ content, ...more }) => db.add(asked.containerTag, content, more));
        const memories = rows.map(({ id, text, isStatic, created }) => ({
          id,
          memory: text,
          isStatic,
          createdAt: created,
        }));
        return answer(201, { documentId: "doc_1", memories });
      },
      "POST /v4/conversations"({ body }) {
        const messages = messagesOf("user", "assistant", "system", "tool").min(1);
        const asked = read({ conversationId: filled, messages, containerTags }, body);
        for (const text of saidByUser(asked.messages)) db.add(asked.containerTags[0], text);
        return { id: "doc_2", conversationId: asked.conversationId, status: "queued" };
      },
      "POST /v4/memories/list"({ body }) {
        const { page, limit, ...asked } = read(
          { containerTags, page: count(1e6, 1), limit: count(200, 10) },
          body,
        );
        const rows = db.of(asked.containerTags[0]);
        const memoryEntries = rows.slice((page - 1) * limit, page * limit).map((row) => ({
          ...shown(row),
          isLatest: !row.superseded,
          isForgotten: Boolean(row.forgotten),
          isStatic: row.isStatic,
        }));
        return {
          memoryEntries,
          pagination: { currentPage: page, limit, totalPages: Math.ceil(rows.length / limit) },
        };
      },
      "PATCH /v4/memories"({ body }) {
        const asked = read({ containerTag, id: filled, newContent: filled }, body);
        const old = Object.assign(byId(asked), { superseded: true });
        return { ...shown(db.add(old.owner, asked.newContent)), version: 2, parentMemoryId: old.id };
      },
      "DELETE /v4/memories"({ body }) {
        const row = Object.assign(byId(read({ containerTag, id: filled }, body)), { forgotten: true });
        return { id: row.id, forgotten: true };
      },
      "DELETE /v3/documents/bulk": ({ body }) =>
        read({ containerTags }, body) && { success: true, deletedCount: 1 },
    },
  };
}
