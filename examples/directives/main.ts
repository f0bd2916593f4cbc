// After `make build`: node examples/directives/main.ts
import { generateText, stepCountIs, tool } from "ai";
import { createMemory, inMemoryStore, withDirectiveRecall } from "carryover";
import { z } from "zod";
import { modelThatCalls } from "../scripted-model.ts";

const memory = createMemory({ store: inMemoryStore() });
const scope = { userId: "ann" };

await memory.addDirective({
  scope,
  kind: "procedure",
  text: "Change the schema through a migration.",
  triggers: ["db/schema.ts"],
  steps: ["Edit the schema.", "Run npm run migrate:new."],
});
await memory.addDirective({
  scope,
  kind: "lesson",
  text: "Use --force-with-lease.",
  because: "A forced push once erased a colleague's work.",
  triggers: ["git push --force"],
  hold: true,
});

const shell = tool({
  inputSchema: z.object({ command: z.string() }),
  execute: ({ command }) => `(pretended to run ${command})`,
});

await generateText({
  model: modelThatCalls([
    ["shell", { command: "cat src/db/schema.ts" }],
    ["shell", { command: "git push origin main --force" }],
    ["shell", { command: "git push origin main --force-with-lease" }],
  ]),
  tools: withDirectiveRecall({ shell }, memory, { scope }),
  stopWhen: stepCountIs(5),
  prompt: "Add a column and push it.",
});
await memory.close();
