// all-MiniLM-L6-v2 through transformers.js. Each text is embedded once, and its vector kept on disk.
import { createHash } from "node:crypto";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "@huggingface/transformers";
import { OUTPUT } from "../report.ts";

const MODEL = "Xenova/all-MiniLM-L6-v2";
/** Each line has a text's digest and its vector, in base64. */
const VECTORS = join(OUTPUT, "minilm-vectors.txt");

mkdirSync(OUTPUT, { recursive: true });
// What follows the last newline is empty, or was cut short.
const lines = existsSync(VECTORS) ? readFileSync(VECTORS, "utf8").split("\n").slice(0, -1) : [];
const known = new Map(lines.map((line) => line.split(" ") as [string, string]));
const extractor = await pipeline("feature-extraction", MODEL, {
  dtype: "fp32",
  // More threads spin while they wait, which is many times slower on a busy machine.
  session_options: { intraOpNumThreads: 1 },
  cache_dir: join(OUTPUT, "models"),
});

export async function miniLm(texts: string[]): Promise<Float32Array[]> {
  const vectors = [];
  // One at a time: a batch is padded to its longest text, which on a CPU costs more than it saves.
  for (const text of texts) {
    const digest = createHash("sha256").update(text).digest("base64");
    let encoded = known.get(digest);
    if (!encoded) {
      const { data } = await extractor(text, { pooling: "mean", normalize: true });
      encoded = Buffer.from(Float32Array.from(data).buffer).toString("base64");
      known.set(digest, encoded);
      appendFileSync(VECTORS, `${digest} ${encoded}\n`);
    }
    vectors.push(new Float32Array(Uint8Array.from(Buffer.from(encoded, "base64")).buffer));
  }
  return vectors;
}
