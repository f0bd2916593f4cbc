import { messageOf } from "../error.ts";
import type { ExportDocument, Imported } from "../generated/types.ts";
import { createMemory } from "../memory.ts";
import { inMemoryStore } from "../stores/memory.ts";
import { atMostWords, type Command, Misuse, SCOPE_OPTIONS, scopeOf } from "./command.ts";
import { readText } from "./files.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { note, print } from "./output.ts";

const BATCH_MEMORIES = 5000;
/** Within the server's body limit in any script. */
const BATCH_CHARS = 4_000_000;

export const importFile: Command = {
  usage: "import --user ID [options] FILE",
  summary: "Add an export to one scope. The file `-` is standard input.",
  options: { ...SCOPE_OPTIONS, ...SOURCE_OPTIONS },
  async run(args) {
    atMostWords(args, 1);
    const [scope, path] = [scopeOf(args), args.words[0]];
    if (!path) throw new Misuse("Give the file to import.");
    const document = parse(path, await readText(path));
    const batches = batchesOf(document);
    if (document.cutShort)
      note(args, { cutShort: true }, "This export was cut short, so its source may hold more.");

    async function eachBatch(stage: string, work: (data: ExportDocument) => Promise<unknown>): Promise<void> {
      const total = batches.reduce((sum, batch) => sum + (batch.memories?.length ?? 0), 0);
      let done = 0;
      for (const batch of batches) {
        await work(batch).catch((error: Error) => {
          // The core counts from the start of the batch.
          error.message = error.message.replace(/(?<=`memories\[)\d+/, (place) =>
            String(done + Number(place)),
          );
          throw error;
        });
        if (batches.length === 1) return;
        done += batch.memories.length;
        note(args, { progress: { stage, done, total } }, `${stage} ${done} of ${total}`);
      }
    }

    // A fault anywhere in the file is found before anything is written.
    await eachBatch("checked", async (data) => {
      const scratch = createMemory({ store: inMemoryStore() });
      await scratch.import({ scope, data }).finally(scratch.close);
    });
    const sum: Imported = { memories: 0, directives: 0, sessions: 0, unchanged: 0 };
    await withMemory(args, { create: true }, (memory) =>
      eachBatch("imported", async (data) => {
        const imported = await memory.import({ scope, data });
        for (const count of Object.keys(sum) as (keyof Imported)[]) sum[count] += imported[count];
      }),
    );
    const counts = Object.entries(sum).map(([name, count]) => `${name} ${count}`);
    print(args, sum, [`Imported: ${counts.join(", ")}.`]);
  },
};

function parse(path: string, text: string): ExportDocument {
  try {
    return JSON.parse(text) ?? {};
  } catch (cause) {
    // Some of the parser's messages quote the file.
    const place = /line \d+ column \d+/.exec(messageOf(cause))?.[0];
    throw new Error(`${path} is not whole JSON${place ? `, at ${place}` : ""}. Nothing was changed.`, {
      cause,
    });
  }
}

/** The first batch has the directives and sessions. What is no export stays whole, for the core to refuse. */
function batchesOf(document: ExportDocument): ExportDocument[] {
  if (!Array.isArray(document.memories)) return [document];
  let batch: ExportDocument = { ...document, memories: [] };
  const batches = [batch];
  let chars = 0;
  const texts = new Map<string, string>();
  for (const memory of document.memories) {
    // In a later batch, the second would pass for one that the scope already has.
    if (memory?.id && (texts.get(memory.id) ?? memory.text) !== memory.text) {
      throw new Error(`Two memories in the file have the id \`${memory.id}\`. Nothing was changed.`);
    }
    texts.set(memory?.id, memory?.text);
    if (batch.memories.length === BATCH_MEMORIES || chars > BATCH_CHARS) {
      batch = { format: document.format, version: document.version, memories: [], directives: [] };
      batches.push(batch);
      chars = 0;
    }
    batch.memories.push(memory);
    chars += JSON.stringify(memory).length;
  }
  return batches;
}
