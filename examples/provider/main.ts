// OPENAI_API_KEY=... node examples/provider/main.ts
import { openai } from "@ai-sdk/openai";
import { generateText, wrapLanguageModel } from "ai";
import { createMemory, type MemoryProvider, memoryMiddleware } from "carryover";

type Account = { userId: string; consents: boolean };

const memory = createMemory();
const provider: MemoryProvider<Account> = {
  memoryForAccess: (account) => (account.consents ? memory : undefined),
};
const model = wrapLanguageModel({ model: openai("gpt-5-mini"), middleware: memoryMiddleware(provider) });

// One model serves both. Only Ada is remembered.
for (const account of [
  { userId: "bob", consents: false },
  { userId: "ada", consents: true },
]) {
  const providerOptions = { carryover: { scope: { userId: account.userId }, access: account } };
  for (const prompt of ["I'm allergic to sesame.", "Suggest a snack."]) {
    console.log(account.userId, (await generateText({ model, prompt, providerOptions })).text);
  }
}
await memory.close();
