import { anthropic } from "@ai-sdk/anthropic";
import * as ai7 from "ai";
import * as ai5 from "ai5";
import { openai as openai5 } from "ai5-openai";
import * as ai6 from "ai6";
import { openai as openai6 } from "ai6-openai";
import { createMemory, inMemoryStore, memoryMiddleware, staticMemoryProvider } from "carryover";

const memory = createMemory({ store: inMemoryStore() });
const scope = { userId: "ada" };
const middleware = memoryMiddleware(memory, {
  scope,
  onContext: ({ estimatedTokens }) => estimatedTokens.toFixed(),
});

ai5.wrapLanguageModel({ model: openai5("gpt-5-mini"), middleware });
ai6.wrapLanguageModel({ model: openai6("gpt-5-mini"), middleware });
const model = ai7.wrapLanguageModel({
  model: anthropic("claude-sonnet-5-5"),
  middleware: [
    middleware,
    memoryMiddleware(memory),
    memoryMiddleware(staticMemoryProvider(memory), { scope }),
  ],
});
ai7.streamText({ model, prompt: "Hi", providerOptions: { carryover: { scope, capture: false } } });

// @ts-expect-error A scope needs a user.
memoryMiddleware(memory, { scope: { tenantId: "acme" } });
// @ts-expect-error There are two placements.
memoryMiddleware(memory, { scope, placement: "assistant" });
