// One conversation: `node chat.ts DATABASE LINE...`
import { styleText } from "node:util";
import { generateText, type ModelMessage, wrapLanguageModel } from "ai";
import { type Context, createMemory, memoryMiddleware } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { model as plainModel } from "./model.ts";

const [path = "memory.sqlite", ...lines] = process.argv.slice(2);
const memory = createMemory({ store: sqliteStore({ path }) });
const model = wrapLanguageModel({
  model: plainModel,
  middleware: memoryMiddleware(memory, { scope: { userId: "ada" }, onContext: show }),
});

function show({ content, estimatedTokens }: Context): void {
  if (!content) return;
  console.log(
    styleText("cyan", `injected, ${estimatedTokens} tokens:\n${content}`.replaceAll(/^/gm, "       ")),
  );
}

console.log(styleText("bold", `\nA new conversation, in process ${process.pid}`));
const messages: ModelMessage[] = [];
for (const content of lines) {
  console.log(`you    ${content}`);
  messages.push({ role: "user", content });
  const { text } = await generateText({ model, messages });
  console.log(`model  ${text}`);
  messages.push({ role: "assistant", content: text });
}
await memory.close();
