// After `make build`: node examples/memory-tools/main.ts
import { generateText, stepCountIs } from "ai";
import { createMemory, inMemoryStore, memoryTools } from "carryover";
import { modelThatCalls } from "../scripted-model.ts";

const memory = createMemory({ store: inMemoryStore() });
const scope = { userId: "ann" };
const { memories } = await memory.remember({ scope, text: "I live in Porto." });

await generateText({
  model: modelThatCalls([
    ["searchMemory", { query: "where I live" }],
    ["forgetMemory", { id: memories[0]?.id }],
    ["saveMemory", { text: "I live in Oslo." }],
  ]),
  tools: memoryTools(memory, { scope }),
  stopWhen: stepCountIs(5),
  prompt: "Forget where I used to live, and remember that I live in Oslo.",
});
await memory.close();
