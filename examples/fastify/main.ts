// OPENAI_API_KEY=... node examples/fastify/main.ts
import { createMemory, withOpenAI } from "carryover";
import { createHandler, toNodeListener } from "carryover/server";
import Fastify from "fastify";
import OpenAI from "openai";

// Stands for your own sessions.
const token = crypto.randomUUID();
const sessions = new Map([[`Bearer ${token}`, { userId: "ada" }]]);

const memory = createMemory();
const client = new OpenAI();
const app = Fastify().addHook("onClose", () => memory.close());

const body = { type: "object", required: ["message"], properties: { message: { type: "string" } } };
app.post("/chat", { schema: { body } }, async (request, reply) => {
  const scope = sessions.get(request.headers.authorization);
  if (!scope) return reply.code(401).send();
  const openai = withOpenAI(client, memory, { scope });
  const response = await openai.responses.create({ model: "gpt-5-mini", input: request.body.message });
  return { text: response.output_text };
});

// Lets each user search, export and erase their own memory. The hook runs before Fastify reads the body.
const listener = toNodeListener(
  createHandler(memory, { authenticate: (request) => sessions.get(request.headers.get("authorization")) }),
);
app.all("/memory/*", { onRequest: (request, reply) => listener(request.raw, reply.hijack().raw) }, () => {});

const url = await app.listen({ host: "127.0.0.1", port: Number(process.env.PORT ?? 3000) });
console.log(`${url} takes the bearer token ${token}`);
process.once("SIGTERM", () => app.close());
