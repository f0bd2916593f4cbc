import type { Driver } from "./driver/driver.ts";
import { toJson } from "./driver/json.ts";
import { sleep } from "./driver/sleep.ts";
import { invalidInput, MemoryError, messageOf } from "./error.ts";
import type { Imported, ImportRequest } from "./generated/types.ts";
import { type Content, isContent, sizeOf, textOf } from "./text.ts";

export interface ImportOptions extends Omit<ImportRequest, "data" | "ageMs"> {
  /** A file as text, bytes, a `Blob` or a stream, or its parsed JSON. */
  data: ImportRequest["data"] | Content;
  onProgress?(progress: ImportProgress): void;
}

/** `reading` counts the file's bytes, or a string's characters. `writing` counts batches. */
export interface ImportProgress {
  stage: "reading" | "writing";
  done: number;
  /** Absent while a stream is read. */
  total?: number;
}

/** The characters that the core is given at once. */
const STRETCH = 2_000_000;

/** Has the core read the whole file into batches, and only then write them. */
export async function importFile(driver: Driver, options: ImportOptions): Promise<Imported> {
  const { data, onProgress, ...request } = options ?? {};
  if (data === undefined) throw invalidInput("`data` is missing.");
  const startedAt = Date.now();
  const content = isContent(data) ? data : toJson(data);
  const sum: Imported = { memories: 0, directives: 0, sessions: 0, unchanged: 0 };
  const [batches, total]: [string[], number?] = [[], sizeOf(content)];
  let [text, cursor, fresh, done]: [string, string | undefined, number, number] = ["", undefined, 0, 0];

  async function read(isLast: boolean): Promise<void> {
    // The two halves of a character must cross together.
    const end = text.length - Number(!isLast && /[\ud800-\udbff]/.test(text.slice(-1)));
    const stretch = await driver.run("readImport", { ...request, text: text.slice(0, end), isLast, cursor });
    batches.push(...stretch.batches);
    sum.unchanged += stretch.repeats;
    [text, cursor, fresh] = [stretch.rest + text.slice(end), stretch.cursor, 0];
    onProgress?.({ stage: "reading", done, total });
    await sleep(0);
  }

  for await (const [slice, size] of readable(content)) {
    if (fresh >= STRETCH && slice) await read(false);
    [text, fresh, done] = [text + slice, fresh + slice.length, done + size];
  }
  await read(true);

  const { scope, dryRun } = request;
  for (const [place, batch] of batches.entries()) {
    // One batch is one write, which the store's versions order with no need of a clock.
    const ageMs = batches.length > 1 ? Math.max(Date.now() - startedAt, 0) : undefined;
    const { cutShort, ...counts } = await driver.run("import", { scope, data: batch, dryRun, ageMs });
    for (const name of Object.keys(counts) as (keyof typeof counts)[]) {
      sum[name] = (sum[name] ?? 0) + (counts[name] ?? 0);
    }
    if (cutShort) sum.cutShort = true;
    onProgress?.({ stage: "writing", done: place + 1, total: batches.length });
    await sleep(0);
  }
  return sum;
}

/** A stream's own failure becomes one of ours. */
async function* readable(content: Content): ReturnType<typeof textOf> {
  try {
    yield* textOf(content, "`data`");
  } catch (cause) {
    if (cause instanceof MemoryError) throw cause;
    const message = `\`data\` cannot be read: ${messageOf(cause)}.`;
    throw new MemoryError({ code: "invalid_input", message, hint: "Nothing was changed." }, { cause });
  }
}
