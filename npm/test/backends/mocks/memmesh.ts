// MemMesh, from thinkfleet-memory-sdk 0.10.0. A row's owner is its project, and no route keeps users apart.
import { z } from "zod";
import { answer, count, demand, extracted, filled, KEY, metadata, reader } from "./plumbing.ts";

const read = reader(400, (message) => ({ code: "VALIDATION", message }));
const missing = { code: "ENTITY_NOT_FOUND", message: "Not found" };
const offset = z.coerce.number().int().min(0).default(0);
const types = ["fact", "preference", "event", "insight", "observation", "rule", "correction", "summary"];

const shown = ({ id, owner, text, created, metadata = null, scope = "project", superseded }) => ({
  id,
  projectId: owner,
  type: "fact",
  content: text,
  created,
  metadata,
  scope,
  status: superseded ? "superseded" : "confirmed",
});

export function memmesh(db) {
  const current = (rows) => rows.filter((row) => !row.superseded);
  const byId = (project, id) =>
    demand(
      db.of(project).find((row) => row.id === id),
      404,
      missing,
    );
  const routes = {
    "POST /memory/context"({ body }, project) {
      const turns = z.array(z.strictObject({ role: filled.optional(), content: filled })).min(1);
      const asked = read({ turns, tokenBudget: z.int().min(1).default(1200), limit: count(100, 25) }, body);
      const found = current(db.matching(project, asked.turns.at(-1).content)).slice(0, asked.limit);
      const context = found.map(({ text }) => `- ${text}`).join("\n") || null;
      return { context, subject: null, memoryIds: found.map(({ id }) => id), tokenBudget: asked.tokenBudget };
    },
    "POST /memory/observe"({ body }, project) {
      const { text, role, occurredAt } = read(
        {
          text: filled,
          role: filled.default("user"),
          userId: filled.optional(),
          occurredAt: z.iso.datetime().optional(),
        },
        body,
      );
      const dated = occurredAt && { created: occurredAt };
      const saved = extracted(db, [{ role, content: text }]).map((it) => shown(db.add(project, it, dated)));
      return { saved, candidateCount: saved.length };
    },
    "POST /admin/memory/search"({ body }, project) {
      const { query, limit } = read({ query: filled, limit: count(50, 10), offset }, body);
      return db
        .matching(project, query)
        .slice(0, limit)
        .map((row) => {
          const { projectId, created, ...hit } = shown(row);
          return { ...hit, similarity: 0.8 };
        });
    },
    "POST /admin/memory/merge"({ body }, project) {
      // The contract leaves the default to the server, so this takes the dangerous one.
      const { dryRun } = read({ dryRun: z.boolean().default(false) }, body);
      const groups = Map.groupBy(current(db.of(project)), ({ text }) => text.toLowerCase());
      const clusters = [...groups.values()].filter((rows) => rows.length > 1);
      const older = dryRun ? [] : clusters.flatMap((rows) => rows.slice(0, -1));
      for (const row of older) row.superseded = true;
      return { clustersFound: clusters.length, memoriesSuperseded: older.length };
    },
    "POST /admin/memory"({ body }, project) {
      const scope = z.enum(["platform", "project", "agent", "user", "session"]).optional();
      const { content, ...more } = read(
        { content: filled, type: z.enum(types).optional(), scope, metadata },
        body,
      );
      return answer(201, shown(db.add(project, content, more)));
    },
    "GET /admin/memory"({ query }, project) {
      const { limit, offset: from } = read({ limit: count(500, 50), offset }, query);
      return db
        .of(project)
        .reverse()
        .slice(from, from + limit)
        .map(shown);
    },
    "GET /admin/memory/{}": (_, project, id) => shown(byId(project, id)),
    "PATCH /admin/memory/{}": ({ body }, project, id) =>
      shown(Object.assign(byId(project, id), { text: read({ content: filled }, body).content })),
    "DELETE /admin/memory/{}": (_, project, id) => db.remove(byId(project, id)) && answer(204),
  };
  const inProject = ([route, run]) => [route.replace(" ", " /api/v1/projects/{}"), run];
  return {
    unknown: missing,
    admit: ({ headers }) =>
      demand(headers.authorization === `Bearer ${KEY}`, 401, { message: "Unauthorized" }),
    routes: Object.fromEntries(Object.entries(routes).map(inProject)),
  };
}
