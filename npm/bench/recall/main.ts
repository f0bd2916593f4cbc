// Recall and injected tokens: node npm/bench/recall/main.ts --locomo FILE [--prefeval FOLDER] [--embed] [--only WORD]
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { printTable, savePanel, stop } from "../report.ts";
import { type Case, readLocomo, readPrefEval } from "./data.ts";
import offTopic from "./off-topic.json" with { type: "json" };
import { carryover, peer, type System } from "./systems.ts";

const text = { type: "string", default: "" } as const;
const { values } = parseArgs({
  options: { locomo: text, prefeval: text, only: text, embed: { type: "boolean" } },
});
if (!values.locomo)
  stop("Give the path of LoCoMo's JSON file: make bench-recall LOCOMO=<file>. See docs/benchmarks.md.");
const locomo = readLocomo(values.locomo);
const prefEval = values.prefeval ? readPrefEval(values.prefeval) : [];

const systems: Record<string, System> = {
  Carryover: carryover("remember"),
  "Carryover, through `capture`": carryover("capture"),
};
if (values.embed) {
  const { miniLm } = await import("../model/minilm.ts");
  // Recall is measured here, so a slow machine must not turn it into a search by words.
  systems["Carryover with MiniLM"] = carryover("remember", { embed: miniLm, timeoutMs: 600_000 });
}
systems["MiniSearch, stop words and stems"] = peer("stems");
systems["MiniSearch, default"] = peer("default");

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function measure(system: System, cases: Case[], unrelated: string[]) {
  const [shares, tokens, wasted]: number[][] = [[], [], []];
  for (const { turns, questions } of cases) {
    const ask = await system(turns);
    for (const { text, evidence } of questions) {
      const block = await ask(text);
      shares.push(evidence.filter(block.has).length / evidence.length);
      tokens.push(countTokens(block.content));
    }
    for (const request of unrelated) wasted.push(countTokens((await ask(request)).content));
  }
  return { recall: 100 * mean(shares), tokens: mean(tokens), wasted: mean(wasted) };
}

const results = [];
for (const [name, system] of Object.entries(systems).filter(([name]) => name.includes(values.only))) {
  results.push({
    name,
    locomo: await measure(system, locomo, offTopic),
    prefeval: await measure(system, prefEval, []),
  });
}
if (results.length === 0) stop(`No system has "${values.only}" in its name.`);

const size = (cases: Case[]) =>
  `${cases.flatMap(({ questions }) => questions).length} questions in ${cases.length} scopes`;
console.log(`LoCoMo: ${size(locomo)}. PrefEval: ${prefEval.length > 0 ? size(prefEval) : "not given"}.\n`);
printTable(
  ["System", "LoCoMo, %", "PrefEval, %", "Tokens, LoCoMo", "Tokens, off topic"],
  results.map(({ name, locomo, prefeval }) => [
    name,
    locomo.recall.toFixed(1),
    prefEval.length > 0 ? prefeval.recall.toFixed(1) : "",
    locomo.tokens.toFixed(0),
    locomo.wasted.toFixed(0),
  ]),
);

for (const [set, title] of [
  ["locomo", "LoCoMo"],
  ["prefeval", "PrefEval"],
] as const) {
  const charted = results.filter(({ name }) => !name.includes("capture"));
  const bars = charted.map((result) => ({ name: result.name, value: result[set].recall }));
  if (values[set] && !values.only)
    savePanel(set, {
      title: `Recall on ${title}`,
      note: "% of evidence in 1,000 tokens, higher is better",
      bars,
    });
}
