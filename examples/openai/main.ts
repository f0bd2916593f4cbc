// OPENAI_API_KEY=... node examples/openai/main.ts
import { createMemory, withOpenAI } from "carryover";
import OpenAI from "openai";

const memory = createMemory();
const openai = withOpenAI(new OpenAI(), memory, { scope: { userId: "ada" } });

// Two separate conversations: the second knows what the first was told.
for (const input of ["I'm allergic to sesame.", "Suggest a snack."]) {
  const response = await openai.responses.create({ model: "gpt-5-mini", input });
  console.log(response.output_text);
}
await memory.close();
