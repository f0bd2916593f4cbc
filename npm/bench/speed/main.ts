// Speed and memory: node npm/bench/speed/main.ts --locomo FILE [--only ROW]
import { mkdtempDisposableSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { stop } from "../report.ts";
import { Corpus } from "./corpus.ts";
import { erasure } from "./erasure.ts";
import { first } from "./first.ts";
import { memory } from "./memory.ts";
import { middleware } from "./middleware.ts";
import { past } from "./past.ts";
import { postgres } from "./postgres.ts";
import { vectors } from "./vectors.ts";
import { warm } from "./warm.ts";
import { worker } from "./worker.ts";
import { write } from "./write.ts";

const rows = { warm, first, vectors, memory, write, middleware, worker, past, postgres, erasure };
const text = { type: "string", default: "" } as const;
const { locomo, only } = parseArgs({ options: { locomo: text, only: text } }).values;
if (!locomo)
  stop("Give the path of LoCoMo's JSON file: make bench-speed LOCOMO=<file>. See docs/benchmarks.md.");
if (only && !Object.hasOwn(rows, only))
  stop(`There is no row "${only}". Choose from ${Object.keys(rows).join(", ")}.`);

using folder = mkdtempDisposableSync(join(tmpdir(), "carryover-"));
const corpus = new Corpus(locomo, folder.path);
console.log(`Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0].model}.\n`);
for (const [name, row] of Object.entries(rows)) if (!only || name === only) await row(corpus);
