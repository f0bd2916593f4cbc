import { createReadStream } from "node:fs";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { messageOf } from "../error.ts";

/** Half of the longest string that Node can hold. */
const MOST_BYTES = 256_000_000;

/** The text of a file, or with `-` of standard input, in UTF-8 or UTF-16 and with or without a BOM. */
export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path).catch((cause) => {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  });
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(`${path} is neither UTF-8 nor UTF-16. Save it as UTF-8.`, { cause });
  }
}

async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
    size += chunk.length;
    if (size > MOST_BYTES) throw new Error(`it is past the limit of ${MOST_BYTES} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Our files start with an ASCII character, so without a BOM its zero byte tells the order. */
function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}

/** An earlier export stays whole if this one fails, and only the owner can read the new one. */
export async function writeText(path: string, text: string): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    const existing = await stat(target).catch(() => undefined);
    if (existing && !existing.isFile()) return await writeFile(target, text);
    if (existing && (await isDatabase(target))) throw new Error("it is a SQLite database");
    await writeFile(draft, text, { mode: 0o600, flag: "wx" });
    await rename(draft, target);
  } catch (cause) {
    await rm(draft, { force: true });
    throw new Error(`Cannot write ${path}: ${messageOf(cause)}.`, { cause });
  }
}

async function isDatabase(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(15)).finally(() => file.close());
  return buffer.toString() === "SQLite format 3";
}
