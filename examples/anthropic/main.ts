// ANTHROPIC_API_KEY=... node examples/anthropic/main.ts
import Anthropic from "@anthropic-ai/sdk";
import { createMemory, withAnthropic } from "carryover";

const memory = createMemory();
const anthropic = withAnthropic(new Anthropic(), memory, { scope: { userId: "ada" } });

// Two separate conversations: the second knows what the first was told.
for (const content of ["I'm allergic to sesame.", "Suggest a snack."]) {
  const stream = anthropic.messages.stream({
    model: "claude-haiku-4-5",
    max_tokens: 300,
    messages: [{ role: "user", content }],
  });
  console.log(await stream.finalText());
}
await memory.close();
