// Any number of distinct memories that read like chat, made from LoCoMo's turns.
import { join } from "node:path";
import { createMemory, type MemoryOptions } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { pick, seeded } from "../../test/support/random.ts";
import { readLocomo, type Turn } from "../recall/data.ts";

const TURNS_A_SESSION = 20;
const SESSION_GAP_MS = 6 * 3600_000;
const START = Date.UTC(2022, 0, 1);

export const scope = { userId: "bench" };

export const ask = (question: string) => ({ scope, messages: [{ role: "user", content: question }] });

/** A `Memory` on a SQLite file, with default settings. A failure that it survives would falsify a time. */
export function open(path: string, options?: MemoryOptions) {
  const onError = (error: Error) => {
    console.error(error);
    process.exit(1);
  };
  return createMemory({ store: sqliteStore({ path }), onError, ...options });
}

export class Corpus {
  readonly questions: string[];
  readonly #turns: Turn[];
  readonly #stored = new Set<number>();
  readonly locomo: string;
  /** For scratch files. */
  readonly folder: string;

  constructor(locomo: string, folder: string) {
    const cases = readLocomo(locomo);
    this.questions = cases.flatMap(({ questions }) => questions.map(({ text }) => text));
    this.#turns = cases.flatMap(({ turns }) => turns);
    this.locomo = locomo;
    this.folder = folder;
  }

  /** Each is the first half of one turn and the second half of another. A longer list starts with a shorter one. */
  memories(count: number): Turn[] {
    const random = seeded(1);
    const memories = new Map<string, Turn>();
    while (memories.size < count) {
      const [first, second] = [pick(random, this.#turns), pick(random, this.#turns)];
      const [head, tail] = [first.text.split(" "), second.text.split(" ")];
      const text = [...head.slice(0, head.length >> 1), ...tail.slice(tail.length >> 1)].join(" ").trim();
      const session = Math.floor(memories.size / TURNS_A_SESSION);
      const at = new Date(START + session * SESSION_GAP_MS).toISOString();
      if (text && !memories.has(text))
        memories.set(text, { text, subject: first.subject, at, sessionId: `s${session}` });
    }
    return [...memories.values()];
  }

  /** The same memories as the peers index them. */
  lines(count: number): string[] {
    return this.memories(count).map(({ subject, text }) => `${subject}: ${text}`);
  }

  /** The path of a SQLite file that holds them. */
  async stored(count: number): Promise<string> {
    const path = join(this.folder, `${count}.sqlite`);
    if (!this.#stored.has(count)) {
      const memory = open(path);
      await memory.remember({ scope, memories: this.memories(count) });
      await memory.close();
      this.#stored.add(count);
    }
    return path;
  }
}
