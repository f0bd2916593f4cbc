// Prints the bytes by which one system grows the JavaScript heap, its array buffers and wasm memory.
import { setImmediate as tick } from "node:timers/promises";
import { flexSearch, miniSearch } from "../peers.ts";
import { ask, Corpus, open } from "./corpus.ts";
import { typedArraySearch } from "./floor.ts";

const [system, locomo, size, path] = process.argv.slice(2);
const corpus = new Corpus(locomo, "");
// Through JSON, so that the strings are flat before the first reading.
const lines: string[] = JSON.parse(JSON.stringify(corpus.lines(Number(size))));
const memory = open(path);
await memory.export({ scope: { userId: "nobody" } });

const searches = {
  carryover: () => (question: string) => memory.contextFor(ask(question)),
  flexsearch: () => flexSearch(lines),
  minisearch: () => miniSearch(lines, "stems"),
  floor: () => typedArraySearch(lines),
};

async function used(): Promise<number> {
  for (let round = 0; round < 3; round++) await tick(globalThis.gc());
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const before = await used();
const search = searches[system]();
await search(corpus.questions[0]);
console.log((await used()) - before);
// Keeps both alive until they have been counted.
await search(lines[0]);
