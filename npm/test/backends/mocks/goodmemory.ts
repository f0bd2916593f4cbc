// GoodMemory's bridge, contract phase-39.http-memory.v1, without a model.
import { z } from "zod";
import { demand, filled, KEY, reader, saidByUser } from "./plumbing.ts";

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
});

export function goodmemory(db) {
  const revisions = new Map();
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
    const items = found.map(({ id, text }) => ({
      memoryId: id,
      type: "fact",
      content: text,
      source: "goodmemory",
    }));
    return {
      items,
      itemCount: items.length,
      hasContext: items.length > 0,
      contextText: "User memory context:",
    };
  }

  /** An ordinary statement is dropped unless it is forced, and a queued write is never run. */
  function remember(owner, { messages, annotations = [], mode }) {
    if (mode === "async") return { mode, job: { jobId: "job_1", status: "queued", attempts: 0 } };
    const isForced = (index) =>
      annotations.some((it) => it.messageIndex === index && it.remember === "always");
    const kept = messages.filter(({ content }, index) => isForced(index) || /^Remember that/.test(content));
    const events = saidByUser(kept).map((text) => {
      const known = db.of(owner).find((row) => isActive(row) && row.text === text);
      return {
        outcome: known ? "merged" : "written",
        memoryType: "fact",
        memoryId: (known ?? db.add(owner, text)).id,
      };
    });
    return { mode: "sync", result: { accepted: events.length, events } };
  }

  function revise(owner, { target, revision, idempotencyKey }) {
    const old = db.of(owner).find((row) => isActive(row) && row.id === target.memoryId);
    if (old && !revisions.has(idempotencyKey)) {
      old.superseded = true;
      revisions.set(idempotencyKey, {
        previousMemoryId: old.id,
        newMemoryId: db.add(owner, revision.content).id,
      });
    }
    const made = revisions.get(idempotencyKey);
    return { result: { accepted: Boolean(made), outcome: made ? "superseded" : "not_found", ...made } };
  }

  function forget(owner, { memoryId }) {
    const row = db.of(owner).find(({ id }) => id === memoryId);
    return { result: { forgotten: Boolean(row && db.remove(row)) } };
  }

  function exported(owner) {
    const facts = db.of(owner).map((row) => ({
      id: row.id,
      userId: owner,
      content: row.text,
      lifecycle: isActive(row) ? "active" : "superseded",
      createdAt: row.created,
    }));
    return { exported: { durable: { profile: null, facts, preferences: [], feedback: [], evidence: [] } } };
  }

  const messages = z.array(z.strictObject({ role: filled, content: filled })).min(1);
  const writing = {
    messages,
    annotations: z.array(annotation).optional(),
    mode: optional,
    idempotencyKey: optional,
  };
  const revising = {
    target: z.strictObject({ memoryId: filled }),
    revision: z.strictObject({ content: filled }),
    reason: filled,
    idempotencyKey: filled,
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
      ...route("revise", "invalid_revision", revising, revise),
      ...route("forget", "invalid_memory_id", { memoryId: filled }, forget),
      ...route("export", "invalid_export", { includeRuntime: z.boolean().optional() }, exported),
    },
  };
}
