// Recall and injected tokens. A set is left out when its path is not given.
// node npm/bench/recall/main.ts [--locomo FILE] [--prefeval FOLDER] [--implicit FILE] [--pooled FILE]
//   [--embed] [--lite] [--only WORD]
import { parseArgs } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { printTable, savePanel, stop } from "../report.ts";
import { setClock } from "./clock.ts";
import { type Case, readCases, readEveryday, readFiller, readLocomo, readPrefEval } from "./data.ts";
import offTopic from "./off-topic.json" with { type: "json" };
import { carryover, peer, type System } from "./systems.ts";

const text = { type: "string", default: "" } as const;
const flag = { type: "boolean" } as const;
const { values } = parseArgs({
  options: {
    locomo: text,
    prefeval: text,
    implicit: text,
    pooled: text,
    only: text,
    embed: flag,
    lite: flag,
  },
});
const filler = values.prefeval ? readFiller(values.prefeval) : [];
const locomo = values.locomo ? readLocomo(values.locomo) : [];

const sets = Object.entries({
  Everyday: readEveryday([]),
  "Everyday, crowded": values.prefeval ? readEveryday(filler) : [],
  PrefEval: values.prefeval ? readPrefEval(values.prefeval) : [],
  "PrefEval, implicit": values.implicit ? readCases(values.implicit) : [],
  "LongMemEval, pooled": values.pooled ? readCases(values.pooled) : [],
  LoCoMo: locomo,
}).filter(([, cases]) => cases.length > 0);
/** Requests that LoCoMo's scopes have nothing to say to. */
const unrelated = Object.entries({ "Off topic": offTopic, "LMSYS turns": filler }).filter(
  ([, requests]) => requests.length > 0 && locomo.length > 0,
);

const systems: Record<string, System> = {
  Carryover: carryover("remember"),
  "Carryover, through `capture`": carryover("capture"),
};
if (values.lite) {
  systems["`carryover/lite`"] = carryover("remember", {}, (await import("carryover/lite")).createMemory);
}
if (values.embed) {
  const { miniLm } = await import("../model/minilm.ts");
  systems["Carryover with MiniLM"] = carryover("remember", { embed: miniLm });
}
systems["MiniSearch, stop words and stems"] = peer("stems");
systems["MiniSearch, default"] = peer("default");

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The mean share of a question's evidence that its block has, in percent. */
async function recall(system: System, cases: Case[]): Promise<number> {
  const shares = [];
  for (const { turns, questions } of cases) {
    const ask = await system(turns);
    for (const { text, evidence, now } of questions) {
      setClock(now);
      shares.push(evidence.filter((await ask(text)).has).length / evidence.length);
    }
    setClock();
  }
  return 100 * mean(shares);
}

/** The mean tokens that a request gets in LoCoMo's scopes, beyond the profile that a greeting gets too. */
async function waste(system: System, requests: string[]): Promise<number> {
  const tokens = [];
  for (const { turns } of locomo) {
    const ask = await system(turns);
    const size = async (request: string) => countTokens((await ask(request)).content);
    const profile = await size("hi");
    for (const request of requests) tokens.push((await size(request)) - profile);
  }
  return mean(tokens);
}

const results: { name: string; figures: Record<string, number> }[] = [];
for (const [name, system] of Object.entries(systems).filter(([name]) => name.includes(values.only))) {
  const figures: Record<string, number> = {};
  for (const [set, cases] of sets) figures[set] = await recall(system, cases);
  for (const [set, requests] of unrelated) figures[set] = await waste(system, requests);
  results.push({ name, figures });
}
if (results.length === 0) stop(`No system has "${values.only}" in its name.`);

for (const [set, cases] of sets) {
  const scopes = cases.length === 1 ? "one scope" : `${cases.length} scopes`;
  console.log(`${set}: ${cases.flatMap(({ questions }) => questions).length} questions in ${scopes}.`);
}
console.log();
printTable(
  ["System", ...sets.map(([set]) => `${set}, %`), ...unrelated.map(([set]) => `${set}, tokens`)],
  results.map(({ name, figures }) => [
    name,
    ...sets.map(([set]) => figures[set].toFixed(1)),
    ...unrelated.map(([set]) => figures[set].toFixed(0)),
  ]),
);

for (const [panel, set] of [
  ["locomo", "LoCoMo"],
  ["prefeval", "PrefEval"],
] as const) {
  const charted = results.filter(({ name }) => !/capture|lite/.test(name));
  const bars = charted.map(({ name, figures }) => ({ name, value: figures[set] }));
  if (values[panel] && !values.only)
    savePanel(panel, {
      title: `Recall on ${set}`,
      note: "% of evidence in 1,000 tokens, higher is better",
      bars,
    });
}
