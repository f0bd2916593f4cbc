// Prints the milliseconds to one answer, once the modules are imported. Carryover's include compiling its wasm.
import { readFileSync } from "node:fs";
import { miniSearch } from "../peers.ts";
import { ask, open } from "./corpus.ts";

const [path, question] = process.argv.slice(2);
const lines = path.endsWith(".json") ? JSON.parse(readFileSync(path, "utf8")) : undefined;
const start = performance.now();
if (lines) miniSearch(lines, "stems")(question);
else await open(path).contextFor(ask(question));
console.log(performance.now() - start);
