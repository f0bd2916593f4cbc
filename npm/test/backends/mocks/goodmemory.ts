// GoodMemory's bridge, contract phase-39.http-memory.v1, as version 0.6.0 behaves without a model.
import { z } from "zod";
import { demand, filled, KEY, reader } from "./plumbing.ts";

const error = (code) => ({ ok: false, error: { code, message: code } });
const read = (code, fields, given) => reader(400, () => error(code))(fields, given);
const optional = filled.optional();
const SCOPE = {
  userId: filled,
  tenantId: optional,
  workspaceId: optional,
  agentId: optional,
  sessionId: optional,
};
const annotation = z.strictObject({
  messageIndex: z.int().min(0),
  remember: z.enum(["always", "never", "auto"]),
  kindHint: optional,
  confirmed: z.boolean().optional(),
  metadataPatch: z.strictObject({ tags: z.array(filled).optional() }).optional(),
});

export function goodmemory(db) {
  const isActive = (row) => !row.superseded;

  const route = (operation, code, fields, run) => ({
    [`POST /memory/${operation}`]({ headers, body }) {
      demand(typeof body === "object", 400, error("invalid_json_body"));
      const { scope, ...rest } = body;
      const { userId, tenantId, workspaceId } = read("invalid_scope", SCOPE, scope);
      for (const [name, id] of Object.entries({ user: userId, tenant: tenantId, workspace: workspaceId })) {
        demand(headers[`x-goodmemory-${name}-id`] === id, 403, error("scope_not_authorized"));
      }
      const granted = (headers["x-goodmemory-operations"] ?? "").split(",");
      const isGranted = granted.includes("*") || granted.includes(operation);
      demand(isGranted || /^re(call|member)/.test(operation), 403, error("operation_not_authorized"));
      const contractVersion = "phase-39.http-memory.v1";
      return { ok: true, operation, contractVersion, ...run(userId, read(code, fields, rest)) };
    },
  });

  function recall(owner, { query }) {
    const found = db.matching(owner, query).filter(isActive);
    const items = found.map(({ id, text, type = "fact", tags }) => ({
      memoryId: id,
      type,
      content: text,
      tags,
      source: "goodmemory",
    }));
    return {
      items,
      itemCount: items.length,
      hasContext: items.length > 0,
      contextText: "User memory context:",
    };
  }

  /**
   * Its rules keep only a fragment of what they match. A forced message is kept whole if they match nothing, or if
   * it has a `metadataPatch`. An answer makes an episode that quotes them. A queued write is never run.
   */
  function remember(owner, { messages, annotations = [], mode }) {
    if (mode === "async") return { mode, job: { jobId: "job_1", status: "queued", attempts: 0 } };
    const [events, written] = [[], []];
    function write(text, type, tags) {
      const known = db
        .of(owner)
        .find((row) => isActive(row) && row.text.toLowerCase() === text.toLowerCase());
      if (known) known.tags = [...new Set([known.tags ?? [], tags ?? []].flat())];
      const { id } = known ?? db.add(owner, text, { type, tags });
      events.push({ outcome: known ? "merged" : "written", memoryType: type, memoryId: id });
      written.push(text);
    }
    for (const [index, { role, content }] of messages.entries()) {
      if (role !== "user") continue;
      const forced = annotations.find((it) => it.messageIndex === index && it.remember === "always");
      const [, preference, fact] = /^I prefer ([^.]+)|^Remember that (.+)/.exec(content) ?? [];
      const [fragment, tags] = [preference ?? fact, forced?.metadataPatch?.tags];
      if (fragment) write(fragment, forced?.kindHint ?? (preference ? "preference" : "fact"), tags);
      if (forced && (!fragment || forced.metadataPatch)) write(content, "fact", tags);
    }
    if (
      written.length > 0 &&
      messages.some(({ role, content }) => role === "assistant" && content.length > 40)
    ) {
      write(`Conversation covered: ${written.join(" / ")} / Assistant follow-through captured.`, "episode");
    }
    return { mode: "sync", result: { accepted: events.length, events } };
  }

  function forget(owner, { memoryId }) {
    const row = db.of(owner).find(({ id }) => id === memoryId);
    return { result: { forgotten: Boolean(row && db.remove(row)) } };
  }

  function exported(owner) {
    const all = (type, field) =>
      db
        .of(owner)
        .filter((row) => (row.type ?? "fact") === type)
        .map((row) => ({
          id: row.id,
          userId: owner,
          [field]: row.text,
          tags: row.tags,
          lifecycle: isActive(row) ? "active" : "superseded",
          createdAt: row.created,
        }));
    const [facts, preferences] = [all("fact", "content"), all("preference", "value")];
    return {
      exported: { durable: { profile: null, facts, preferences, episodes: all("episode", "summary") } },
    };
  }

  const messages = z.array(z.strictObject({ role: filled, content: filled })).min(1);
  const writing = {
    messages,
    annotations: z.array(annotation).optional(),
    mode: optional,
    idempotencyKey: optional,
  };
  return {
    unknown: error("not_found"),
    admit({ method, headers }) {
      demand(method === "POST", 405, error("method_not_allowed"));
      const isKnown = headers.authorization === `Bearer ${KEY}` && headers["x-goodmemory-user-id"];
      demand(isKnown, 401, error("caller_required"));
    },
    routes: {
      ...route("recall-context", "invalid_query", { query: filled, maxTokens: z.int().optional() }, recall),
      ...route("remember", "invalid_messages", writing, remember),
      ...route("forget", "invalid_memory_id", { memoryId: filled }, forget),
      ...route("export", "invalid_export", { includeRuntime: z.boolean().optional() }, exported),
    },
  };
}
