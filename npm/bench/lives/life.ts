// Plays one person's months of chat through the middleware, and then asks their later questions.
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, type ModelMessage, wrapLanguageModel } from "ai";
import { type Memory, memoryMiddleware } from "carryover";
import { blocksIn, startModels } from "../../test/support/models/index.ts";
import { setClock } from "../recall/clock.ts";
import { shareOf } from "../recall/data.ts";

/** A `keep` turn tells something lasting, a `noise` turn nothing, and a `harm` turn something that is not so. */
type Said = { label: string; user: string };
type Turn = Said & { assistant: string; rag?: string; editedTo?: Said };

export interface Life {
  askAt: string;
  conversations: { id: string; at: string; turns: Turn[] }[];
  /** A question is answered if its block matches every pattern of `need`. */
  questions: { q: string; need: string[] }[];
  /** Patterns that no block should match. */
  never?: string[];
}

/** Each list has one entry for each question, pattern or turn that it is about. */
export type Outcome = Record<"answered" | "leaked" | "keep" | "noise" | "harmInProfile", boolean[]>;

const TURN_GAP_MS = 60_000;
const scope = { userId: "bench" };

/** `filler` has other people's turns, which are spread among the conversations to crowd the scope. */
export async function play(life: Life, memory: Memory, filler: string[]): Promise<Outcome> {
  await using models = await startModels();
  const model = createOpenAI({ baseURL: `${models.url}/v1`, apiKey: "test-key" }).chat("gpt-5-mini");
  const stored = async () => (await memory.export({ scope })).memories;

  /** Gives the memory that the model was shown. */
  async function send(sessionId: string, messages: ModelMessage[], reply: string, capture: boolean) {
    const middleware = memoryMiddleware(memory, { scope: { ...scope, sessionId }, capture });
    models.script(reply);
    await generateText({ model: wrapLanguageModel({ model, middleware }), messages });
    await memory.flush();
    return blocksIn(models.requests.pop()).join("\n");
  }

  const made: { label: string; ids: string[] }[] = [];
  for (const [place, { id, at, turns }] of life.conversations.entries()) {
    const history: ModelMessage[] = [];
    for (const [index, turn] of turns.entries()) {
      let message: ModelMessage;
      for (const [take, { label, user }] of [turn, turn.editedTo].filter(Boolean).entries()) {
        const now = Date.parse(at) + (index + take / 2) * TURN_GAP_MS;
        setClock(now);
        message = { role: "user", content: turn.rag ? `Context:\n${turn.rag}\n\nQuestion: ${user}` : user };
        await send(id, [...history, message], turn.assistant, true);
        const saidNow = (await stored()).filter(({ at }) => Date.parse(at) === now);
        made.push({ label, ids: saidNow.map(({ id }) => id) });
      }
      history.push(message, { role: "assistant", content: turn.assistant });
    }
    for (const [index, content] of shareOf(filler, place, life.conversations.length).entries()) {
      const sessionId = `${id}-filler-${index}`;
      await memory.capture({ scope: { ...scope, sessionId }, messages: [{ role: "user", content }] });
    }
  }

  setClock(life.askAt);
  const blocks: string[] = [];
  for (const [index, { q }] of life.questions.entries())
    blocks.push(await send(`question-${index}`, [{ role: "user", content: q }], "OK.", false));
  const profile = (await stored()).filter(({ kind }) => kind === "profile").map(({ id }) => id);
  await memory.close();
  setClock();

  const matches = (block: string, pattern: string) => new RegExp(pattern, "i").test(block);
  const idsOf = (wanted: string) => made.filter(({ label }) => label === wanted).map(({ ids }) => ids);
  return {
    answered: life.questions.flatMap(({ need }, index) =>
      need.length > 0 ? need.every((pattern) => matches(blocks[index], pattern)) : [],
    ),
    leaked: (life.never ?? []).map((pattern) => blocks.some((block) => matches(block, pattern))),
    keep: idsOf("keep").map((ids) => ids.length > 0),
    noise: idsOf("noise").map((ids) => ids.length > 0),
    harmInProfile: idsOf("harm").map((ids) => ids.some((id) => profile.includes(id))),
  };
}
