// Cold turns on a Postgres server that is made to answer as slowly as a distant one.
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory, type MemoryOptions } from "carryover";
import { postgresStore } from "carryover/postgres";
import pg from "pg";
import { startPostgres } from "../../test/support/postgres.ts";
import { seeded } from "../../test/support/random.ts";
import { figure, printTable } from "../report.ts";
import { ask, type Corpus, scope } from "./corpus.ts";
import { median } from "./timing.ts";

const [QUERY_MS, TURNS, BATCH] = [35, 5, 10_000];

/** Vectors with no meaning, of the size of OpenAI's. */
const embed = (texts: string[]) =>
  texts.map((text) => Float32Array.from({ length: 1536 }, seeded(text.length)));

export async function postgres(corpus: Corpus): Promise<void> {
  const server = await startPostgres();

  async function coldTurns(name: string, size: number, options: MemoryOptions): Promise<string[]> {
    const pool = new pg.Pool({ connectionString: await server.createDatabase() });
    const writer = createMemory({ store: postgresStore({ pool }), timeoutMs: 60_000, ...options });
    const memories = corpus.memories(size);
    for (let from = 0; from < size; from += BATCH) {
      await writer.remember({ scope, memories: memories.slice(from, from + BATCH) });
    }
    await writer.close();

    const distant = { query: (...query) => sleep(QUERY_MS).then(() => pool.query(...query)) };
    const times = [];
    let recalled = 0;
    for (const question of corpus.questions.slice(0, TURNS)) {
      const errors = [];
      const memory = createMemory({
        store: postgresStore({ pool: distant }),
        onError: (it) => errors.push(it),
        ...options,
      });
      const start = performance.now();
      const { context } = await memory.beginTurn({ ...ask(question), options: { capture: false } });
      times.push(performance.now() - start);
      if (context.content && errors.length === 0) recalled++;
      await memory.close();
    }
    await pool.end();
    return [name, `${recalled} of ${TURNS}`, figure(median(times))];
  }

  printTable(
    [`Cold turns on Postgres, at ${QUERY_MS} ms a query`, "With recall in `timeoutMs`", "ms"],
    [
      await coldTurns("100,000 memories", 100_000, {}),
      await coldTurns("10,000 with a 1536-d `embed`", 10_000, { embed }),
    ],
  );
  await server.stop();
}
