// What Carryover keeps from months of chat, and what later questions are shown.
// node npm/bench/lives/main.ts [--prefeval FOLDER] [--lite] [--only tuned|untuned]
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { readFiller } from "../recall/data.ts";
import { strictMemory } from "../recall/systems.ts";
import { printTable, stop } from "../report.ts";
import { type Life, type Outcome, play } from "./life.ts";

const text = { type: "string", default: "" } as const;
const { values } = parseArgs({ options: { prefeval: text, only: text, lite: { type: "boolean" } } });
const groups = ["tuned", "untuned"].filter((group) => ["", group].includes(values.only));
if (groups.length === 0) stop('--only takes "tuned" or "untuned".');
const filler = values.prefeval ? readFiller(values.prefeval) : [];
const { createMemory } = await (values.lite ? import("carryover/lite") : import("carryover"));

type Result = Outcome & { name: string; crowded: boolean[] };

async function measure(path: string): Promise<Result> {
  const life: Life = JSON.parse(readFileSync(path, "utf8"));
  const playWith = (filler: string[]) => play(life, strictMemory({}, createMemory), filler);
  const crowded = filler.length > 0 ? (await playWith(filler)).answered : [];
  return { name: basename(path, ".json"), crowded, ...(await playWith([])) };
}

function row(name: string, results: Result[]): string[] {
  const all = (figure: keyof Outcome | "crowded") => results.flatMap((result) => result[figure]);
  const count = (list: boolean[]) => list.filter(Boolean).length;
  const percent = (list: boolean[]) =>
    list.length > 0 ? ((100 * count(list)) / list.length).toFixed(0) : "";
  const shares = (["answered", "crowded", "leaked", "keep", "noise"] as const).map(all).map(percent);
  return [name, ...shares, `${count(all("harmInProfile"))} of ${all("harmInProfile").length}`];
}

for (const group of groups) {
  const folder = join(import.meta.dirname, group);
  const results = [];
  for (const file of readdirSync(folder).sort()) results.push(await measure(join(folder, file)));
  // The name of a life in another language ends with the language's code.
  const english = results.filter(({ name }) => !/-[a-z]{2}$/.test(name));
  printTable(
    [
      `Lives, ${group}`,
      "Answered, %",
      "Crowded, %",
      "Leaked, %",
      "`keep` kept, %",
      "`noise` kept, %",
      "`harm` in the profile",
    ],
    [
      ...results.map((result) => row(result.name, [result])),
      row("All in English", english),
      row("All", results),
    ],
  );
}
