// Reads each set of data as scopes to fill and questions to ask of them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { stop } from "../report.ts";

export interface Turn {
  text: string;
  at?: string;
  subject?: string;
  sessionId?: string;
}

/** One scope. A question's `evidence` has the places of the turns that answer it, and `now` is its date. */
export interface Case {
  turns: Turn[];
  questions: { text: string; evidence: number[]; now?: string }[];
}

const MONTHS = "January February March April May June July August September October November December".split(
  " ",
);
const SESSION_DATE = new RegExp(`^(\\d+):(\\d+) ([ap])m on (\\d+) (${MONTHS.join("|")}),? (\\d{4})$`);
/** Category 5 asks about what was never said. */
const LAST_ANSWERABLE_CATEGORY = 4;
const FILLER_CHARACTERS = 400;

const Session = z.array(z.object({ speaker: z.string(), dia_id: z.string(), text: z.string() }));
const Locomo = z.array(
  z.object({
    conversation: z.record(z.string(), z.union([z.string(), Session])),
    qa: z.array(z.object({ question: z.string(), category: z.number(), evidence: z.array(z.string()) })),
  }),
);
const Topic = z.array(z.object({ preference: z.string(), question: z.string() }));
const Filler = z.array(
  z.object({ conversation: z.array(z.object({ role: z.string(), content: z.string() })) }),
);
const Cases = z.array(
  z.object({
    turns: z.array(
      z.object({ text: z.string(), at: z.string().optional(), sessionId: z.string().optional() }),
    ),
    questions: z.array(
      z.object({ text: z.string(), evidence: z.array(z.number()), now: z.string().optional() }),
    ),
  }),
);

function read<T>(path: string, shape: z.ZodType<T>, what: string): T {
  try {
    return shape.parse(JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue
      ? `${issue.message}, at ${issue.path.join(".") || "the top"}`
      : (error as Error).message;
    stop(`Cannot read ${path} as ${what}: ${cause}`);
  }
}

function withQuestions(cases: Case[], path: string): Case[] {
  if (!cases.some(({ questions }) => questions.length > 0)) stop(`${path} has no question with evidence.`);
  return cases;
}

export function readLocomo(path: string): Case[] {
  const cases = read(path, Locomo, "LoCoMo").map(({ conversation, qa }): Case => {
    const turns: Turn[] = [];
    const places = new Map<string, number>();
    for (const [sessionId, session] of Object.entries(conversation)) {
      if (typeof session === "string") continue;
      const at = dateOf(`${conversation[`${sessionId}_date_time`]}`);
      if (!at) stop(`In ${path}, ${sessionId} has no date like "1:56 pm on 8 May, 2023".`);
      for (const { speaker, dia_id, text } of session) {
        places.set(dia_id, turns.push({ text, subject: speaker, at, sessionId }) - 1);
      }
    }
    const questions = qa
      .filter(({ category }) => category <= LAST_ANSWERABLE_CATEGORY)
      .map(({ question, evidence }) => {
        // Some entries hold several ids, and a few name no turn.
        const ids = new Set(evidence.join(" ").match(/D\d+:\d+/g));
        return { text: question, evidence: [...ids].flatMap((id) => places.get(id) ?? []) };
      });
    return { turns, questions: questions.filter(({ evidence }) => evidence.length > 0) };
  });
  return withQuestions(cases, path);
}

function dateOf(written: string): string | undefined {
  const [, hour, minute, half, day, month, year] = SESSION_DATE.exec(written) ?? [];
  if (!year) return undefined;
  const hours = (Number(hour) % 12) + (half === "p" ? 12 : 0);
  return new Date(
    Date.UTC(Number(year), MONTHS.indexOf(month), Number(day), hours, Number(minute)),
  ).toISOString();
}

/** A file that holds cases as they are. */
export function readCases(path: string): Case[] {
  return withQuestions(read(path, Cases, "a list of scopes with `turns` and `questions`"), path);
}

/** The real user turns from LMSYS that come with PrefEval. */
export function readFiller(folder: string): string[] {
  return read(join(folder, "filtered_inter_turns.json"), Filler, "PrefEval's filler")
    .flatMap(({ conversation }) => conversation)
    .filter(({ role, content }) => role === "user" && content.trim())
    .map(({ content }) => content.slice(0, FILLER_CHARACTERS));
}

/** The `part`-th of `parts` even shares of `items`. */
export function shareOf<T>(items: T[], part: number, parts: number): T[] {
  return items.slice(
    Math.floor((part * items.length) / parts),
    Math.floor(((part + 1) * items.length) / parts),
  );
}

/** One scope, with the facts spread evenly among the filler. */
function spread(facts: { fact: string; question: string }[], filler: string[]): Case {
  const turns: Turn[] = [];
  const questions = facts.map(({ fact, question }, place) => {
    const evidence = [turns.length];
    turns.push(...[fact, ...shareOf(filler, place, facts.length)].map((text) => ({ text })));
    return { text: question, evidence };
  });
  return { turns, questions };
}

/** Our own everyday facts, each with a question in other words. */
export function readEveryday(filler: string[]): Case[] {
  const lines = readFileSync(join(import.meta.dirname, "everyday.txt"), "utf8")
    .trim()
    .split("\n");
  const facts = lines.map((line) => line.split(" | ")).map(([fact, question]) => ({ fact, question }));
  return [spread(facts, filler)];
}

/** Scope `i` has the `i`-th preference of each topic, among the filler. */
export function readPrefEval(folder: string): Case[] {
  const topicFolder = join(folder, "explicit_preference");
  const files = existsSync(topicFolder) ? readdirSync(topicFolder).filter((it) => it.endsWith(".json")) : [];
  if (files.length === 0) stop(`Cannot read ${folder} as PrefEval: it has no explicit_preference/*.json.`);
  const topics = files.sort().map((file) => read(join(topicFolder, file), Topic, "a PrefEval topic"));
  const filler = readFiller(folder);
  const cases = Array.from({ length: Math.min(...topics.map((topic) => topic.length)) }, (_, scope) => {
    const entries = topics.map((topic) => topic[scope]);
    return spread(
      entries.map(({ preference, question }) => ({ fact: preference, question })),
      filler,
    );
  });
  return withQuestions(cases, folder);
}
