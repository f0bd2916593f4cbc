// node sqlite.ts FILE SAID: has Ada say something, and prints the block that the turn got.
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";

const [path, content] = process.argv.slice(2);
const memory = createMemory({
  store: sqliteStore({ path }),
  timeoutMs: 30_000,
  onError: (error) => {
    console.error(error);
    process.exitCode = 1;
  },
});
const scope = { userId: "ada" };
const { context, turnId } = await memory.beginTurn({ scope, messages: [{ role: "user", content }] });
await memory.finishTurn({ scope, turnId, assistantText: "Noted." });
await memory.close();
console.log(context.content);
