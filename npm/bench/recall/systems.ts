// Each way to fill a scope and to get a block from it.
import { createMemory, inMemoryStore, type MemoryOptions } from "carryover";
import { miniSearch } from "../peers.ts";
import type { Turn } from "./data.ts";

/** A block's text, and whether it has the turn at a place. */
export type Block = { content: string; has(turn: number): boolean };
export type System = (turns: Turn[]) => Promise<(question: string) => Promise<Block>>;

const scope = { userId: "bench" };
const tokenBudget = 1000;
/** More than a block can hold. */
const PEER_HITS = 125;

/** `create` is the `createMemory` of either entry. */
export function strictMemory(options: MemoryOptions = {}, create = createMemory) {
  const onError = (error: Error) => {
    // A turn would survive this, but its score would be that of some other system.
    console.error(error);
    process.exit(1);
  };
  // Recall is measured here, so a slow machine must not cost a turn its memory.
  return create({ store: inMemoryStore(), onError, timeoutMs: 600_000, ...options });
}

export function carryover(
  write: "remember" | "capture",
  options?: MemoryOptions,
  create = createMemory,
): System {
  return async (turns) => {
    const memory = strictMemory(options, create);
    const idsByTurn: string[][] = [];
    if (write === "remember") {
      const { memories } = await memory.remember({ scope, memories: turns });
      idsByTurn.push(...memories.map(({ id }) => [id]));
    } else {
      for (const { text, sessionId, ...rest } of turns) {
        const messages = [{ role: "user", content: text, ...rest }];
        const { memories } = await memory.capture({ scope: { ...scope, sessionId }, messages });
        idsByTurn.push(memories.map(({ id }) => id));
      }
    }
    await memory.flush();
    return async (question) => {
      const messages = [{ role: "user", content: question }];
      const { content, memoryIds } = await memory.contextFor({ scope, messages, tokenBudget });
      return { content, has: (turn) => idsByTurn[turn].some((id) => memoryIds.includes(id)) };
    };
  };
}

/** Its ranking is packed by `buildContext`, so that both pay the same for the frame, the dates and the margin. */
export function peer(settings: "default" | "stems"): System {
  return async (turns) => {
    const packer = strictMemory();
    const lines = turns.map(({ subject, text }) => (subject ? `${subject}: ${text}` : text));
    const search = miniSearch(lines, settings);
    const now = new Date().toISOString();
    return async (question) => {
      const memories = search(question)
        .slice(0, PEER_HITS)
        .map((turn) => ({ at: now, ...turns[turn], id: `${turn}`, kind: "fact" as const, score: 1 }));
      const { content, memoryIds } = await packer.buildContext({ recall: { memories }, tokenBudget });
      return { content, has: (turn) => memoryIds.includes(`${turn}`) };
    };
  };
}
