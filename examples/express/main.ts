// OPENAI_API_KEY=... node examples/express/main.ts
import { openai } from "@ai-sdk/openai";
import { generateText, wrapLanguageModel } from "ai";
import { createMemory, memoryMiddleware } from "carryover";
import { createHandler, toNodeListener } from "carryover/server";
import express from "express";

// Stands for your own sign-in.
const token = crypto.randomUUID();
const scopeOf = (authorization) => (authorization === `Bearer ${token}` ? { userId: "ada" } : null);

const memory = createMemory();
const model = wrapLanguageModel({ model: openai("gpt-5-mini"), middleware: memoryMiddleware(memory) });
const app = express();

// Lets each user search, export and erase their own memory. It comes before any body parser.
const handler = createHandler(memory, {
  authenticate: ({ headers }) => scopeOf(headers.get("authorization")),
});
app.use("/memory", toNodeListener(handler));

app.post("/chat", express.json(), async (request, response) => {
  const scope = scopeOf(request.headers.authorization);
  if (!scope) return response.sendStatus(401);
  const prompt = request.body?.message;
  if (typeof prompt !== "string") return response.sendStatus(400);
  const { text } = await generateText({ model, prompt, providerOptions: { carryover: { scope } } });
  response.json({ text });
});

const server = app.listen(process.env.PORT ?? 3000, "127.0.0.1", (error) => {
  if (error) throw error;
  console.log(`http://127.0.0.1:${server.address().port} takes the bearer token ${token}`);
});
process.once("SIGTERM", () => server.close(memory.close));
