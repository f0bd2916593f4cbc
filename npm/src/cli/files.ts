import { createReadStream } from "node:fs";
import { open, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { messageOf } from "../error.ts";
import { textOf } from "../text.ts";

/** The bytes of a file, or with `-` of standard input. */
export async function* bytesOf(path: string): AsyncGenerator<Uint8Array> {
  yield* path === "-" ? process.stdin : createReadStream(path);
}

/** The text of a short file, however it was saved. */
export async function readText(path: string): Promise<string> {
  let text = "";
  try {
    for await (const [slice] of textOf(bytesOf(path), "it")) text += slice;
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
  return text;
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
