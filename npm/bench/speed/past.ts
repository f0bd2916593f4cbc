// Whether a turn's cost grows with the user's past: their other conversations, their days, and this chat's length.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { mock } from "node:test";
import type { Memory, Store } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { figure, printTable } from "../report.ts";
import { type Corpus, open, scope } from "./corpus.ts";
import { median } from "./timing.ts";

const DAY = 86_400_000;
const TURNS_A_DAY = 10;

type Message = { role: string; content: string };

/** Nothing is captured, so that the memories stay the same. */
async function turn(memory: Memory, sessionId: string, messages: Message[]) {
  const request = { scope: { ...scope, sessionId } };
  const begun = await memory.beginTurn({ ...request, messages, options: { capture: false } });
  await memory.finishTurn({ ...request, turnId: begun.turnId, assistantText: "OK." });
  await memory.flush();
  return begun;
}

async function copyOf(corpus: Corpus, size: number, name: string): Promise<string> {
  const path = join(corpus.folder, `${name}.sqlite`);
  copyFileSync(await corpus.stored(size), path);
  return path;
}

/** What a new instance reads before it calls the model. */
async function coldTurn(path: string, content: string): Promise<{ trips: number; bytes: number }> {
  const [inner, read] = [sqliteStore({ path }), { trips: 0, bytes: 0 }];
  const select: Store["select"] = async (...asked) => {
    const page = await inner.select(...asked);
    read.trips++;
    for (const { key, value } of page.rows) read.bytes += Buffer.byteLength(key + (value ?? ""));
    return page;
  };
  const memory = open(path, { store: { ...inner, select } });
  const { context } = await memory.beginTurn({
    scope,
    messages: [{ role: "user", content }],
    options: { capture: false },
  });
  const before = { ...read };
  assert.ok(context.content, "An empty block would flatter the figure.");
  await memory.close();
  return before;
}

async function afterConversations(corpus: Corpus): Promise<string> {
  const path = await copyOf(corpus, 1000, "conversations");
  const none = await coldTurn(path, corpus.questions[0]);
  const memory = open(path);
  for (const [index, content] of corpus.questions.slice(1, 601).entries()) {
    await turn(memory, `c${index}`, [{ role: "user", content }]);
  }
  await memory.close();
  const many = await coldTurn(path, corpus.questions[601]);
  return `${(many.bytes / none.bytes).toFixed(2)}x`;
}

/** The CPU time of a day's turns, upkeep included, around day 400 against the first days. */
async function afterDays(corpus: Corpus): Promise<string> {
  const memory = open(await copyOf(corpus, 1000, "days"));
  const [real, days] = [Date.now, [] as number[]];
  let ahead = 0;
  const clock = mock.method(Date, "now", () => real() + ahead);
  const day = async (): Promise<number> => {
    const start = process.cpuUsage();
    for (let index = 0; index < TURNS_A_DAY; index++) {
      ahead += DAY / TURNS_A_DAY;
      const content = corpus.questions[Math.round((ahead * TURNS_A_DAY) / DAY) % corpus.questions.length];
      await turn(memory, `d${ahead}`, [{ role: "user", content }]);
    }
    clock.mock.resetCalls();
    const { user, system } = process.cpuUsage(start);
    return user + system;
  };
  while (days.length < 405) days.push(await day());
  // The compilers have settled by now, so a scope that starts afresh is the fair comparison.
  await memory.forgetAll({ scope });
  await memory.remember({ scope, memories: corpus.memories(1000) });
  await memory.flush();
  while (days.length < 415) days.push(await day());
  clock.mock.restore();
  await memory.close();
  return `${(median(days.slice(395, 405)) / median(days.slice(405))).toFixed(2)}x`;
}

async function rewrites(corpus: Corpus): Promise<string> {
  const memory = open(await copyOf(corpus, 10_000, "long"));
  const messages: Message[] = [];
  let [count, last] = [0, ""];
  for (const content of corpus.questions.slice(0, 100)) {
    messages.push({ role: "user", content });
    const begun = await turn(memory, "long", messages);
    const prompt = JSON.stringify(begun.messages).slice(0, -1);
    if (!prompt.startsWith(last)) count++;
    if (messages.length === 199) assert.ok(begun.context.content, "The last question got no block.");
    last = prompt;
    messages.push({ role: "assistant", content: "OK." });
  }
  await memory.close();
  return `${count}`;
}

export async function past(corpus: Corpus): Promise<void> {
  const { trips, bytes } = await coldTurn(await copyOf(corpus, 10_000, "cold"), corpus.questions[0]);
  printTable(
    ["A turn and the user's past", ""],
    [
      ["Store round trips before the model, cold, at 10,000 memories", `${trips}`],
      ["MB that they read", figure(bytes / 1e6)],
      [
        "Bytes that a cold turn reads after 600 conversations, against none",
        await afterConversations(corpus),
      ],
      ["CPU of a turn on day 400, against day 1", await afterDays(corpus)],
      ["Prompt rewrites in 100 turns", await rewrites(corpus)],
    ],
  );
}
