// Supermemory, from supermemory 4.25.4 and its docs. Forgetting is soft, and a revision is a new row.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { answer, count, demand, extracted, filled, KEY, messagesOf, metadata, reader } from "./plumbing.ts";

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
  const documents = [];
  const isCurrent = (row) => !row.forgotten && !row.superseded;
  const byId = ({ containerTag, id }) =>
    demand(
      db.of(containerTag).find((row) => row.id === id),
      404,
      missing,
    );
  return {
    kept: { documents },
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
        const asked = read({ conversationId: filled, messages, containerTags, metadata }, body);
        const [owner] = asked.containerTags;
        for (const text of extracted(db, asked.messages)) db.add(owner, text, { metadata: asked.metadata });
        documents.push({ id: randomUUID(), owner });
        return { id: documents.at(-1).id, conversationId: asked.conversationId, status: "queued" };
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
      "POST /v3/documents/list"({ body }) {
        const { page, limit, ...asked } = read(
          { containerTags, page: count(1e6, 1), limit: count(200, 50) },
          body,
        );
        const own = documents.filter(({ owner }) => owner === asked.containerTags[0]);
        return {
          memories: own.slice((page - 1) * limit, page * limit).map(({ id }) => ({ id, status: "done" })),
          pagination: { currentPage: page, limit, totalPages: Math.ceil(own.length / limit) },
        };
      },
      // It also takes `containerTags`, which is deprecated.
      "DELETE /v3/documents/bulk"({ body }) {
        const { ids } = read({ ids: z.array(filled).min(1).max(100) }, body);
        documents.splice(0, Infinity, ...documents.filter(({ id }) => !ids.includes(id)));
        return { success: true, deletedCount: ids.length };
      },
    },
  };
}
