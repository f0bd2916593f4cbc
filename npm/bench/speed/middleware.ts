// What the middleware adds to a model call, as conversations grow from 1 message to 200.
import { copyFileSync } from "node:fs";
import { memoryMiddleware } from "carryover";
import { figure, printTable } from "../report.ts";
import { type Corpus, open, scope } from "./corpus.ts";
import { median } from "./timing.ts";

const [SIZE, CONVERSATIONS] = [1000, 7];
const LENGTHS = [20, 200];
/** Turns this near to a length count for it. */
const NEAR = 5;

export async function middleware(corpus: Corpus): Promise<void> {
  const path = await corpus.stored(SIZE);
  copyFileSync(path, `${path}.wrapped`);
  const memory = open(`${path}.wrapped`);
  const { wrapGenerate } = memoryMiddleware(memory, { scope });
  const longest = Math.max(...LENGTHS) + NEAR;
  const texts = corpus.memories(SIZE + CONVERSATIONS * (longest + 1)).slice(SIZE);
  const message = (role: string) => ({ role, content: [{ type: "text", text: texts.pop().text }] });

  const turns = [];
  for (let conversation = 0; conversation < CONVERSATIONS; conversation++) {
    for (const prompt = []; prompt.length < longest; ) {
      prompt.push(message("user"));
      const reply = message("assistant");
      let sentAt = 0;
      async function doGenerate() {
        sentAt = performance.now();
        return { content: reply.content, finishReason: "stop" };
      }
      const start = performance.now();
      await wrapGenerate({ params: { prompt }, model: { doGenerate } });
      await memory.flush();
      const whole = performance.now() - start;
      turns.push({
        length: prompt.length,
        kB: JSON.stringify(prompt).length / 1000,
        before: sentAt - start,
        whole,
      });
      prompt.push(reply);
    }
  }
  await memory.close();

  const measures = {
    kB: "Prompt, kB",
    before: "Before the model is called, ms",
    whole: "With the writes that follow, ms",
  };
  const rows = Object.entries(measures).map(([key, name]) => {
    const [short, long] = LENGTHS.map((length) =>
      median(turns.filter((turn) => Math.abs(turn.length - length) <= NEAR).map((turn) => turn[key])),
    );
    return [name, figure(short), figure(long), `${(long / short).toFixed(1)}x`];
  });
  printTable(["Middleware", ...LENGTHS.map((length) => `${length} messages`), "Growth"], rows);
}
