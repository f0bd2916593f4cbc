import assert from "node:assert/strict";
import { assertAppendOnly, claude, sample, scenario, scope, toolCall, withTool } from "./app.ts";

const topics = ["kayak", "violin", "orchard", "telescope", "bakery", "chess"];

/** Picks from a list by the Park-Miller generator. */
function picker(seed) {
  let state = seed * 7919;
  return (list) => {
    state = (state * 48271) % 0x7fffffff;
    return list[state % list.length];
  };
}

/** Random moves over three conversations of one user. There are few topics, so that histories collide. */
async function walk(app, seed, moveNames) {
  const pick = picker(seed);
  const chats = Array.from({ length: 3 }, () => app.chat(withTool(app)));
  /** The request that each reply answered. */
  const asked = new WeakMap();
  const live = new Map();
  const erased = [];
  const idle = [];
  let serial = 0;

  async function say(chat, topic = pick(topics), content = `What do you know about my ${topic}?`) {
    const previous = asked.get(chat.messages.at(-1));
    const text = `Answer ${++serial}.`;
    app.models.script(
      ...pick([[], [], [toolCall], [{ status: 500 }], [toolCall, { status: 429 }, toolCall]]),
      text,
    );
    const turn = await chat.say(content);
    assert.equal(turn.text, text);
    for (const mark of erased) assert.ok(!turn.request.raw.includes(mark), `${mark} was erased`);
    if (moveNames === gentle) assertAppendOnly([previous ?? [], turn.requests].flat());
    asked.set(chat.messages.at(-1), turn.request);
    return turn;
  }

  async function erase(how) {
    if (live.size === 0) return;
    const [memoryId, { mark }] = pick([...live]);
    await how(memoryId);
    live.delete(memoryId);
    erased.push(mark);
  }

  const userTurns = (chat) => chat.messages.filter(({ role }) => role === "user").length;
  const moves = {
    async ask(chat) {
      const topic = pick(topics);
      const { shown } = await say(chat, topic);
      const known = [...live.values()].filter((memory) => memory.topic === topic);
      for (const { mark } of known) assert.ok(shown.includes(mark), `${mark} is not shown`);
    },
    async learn() {
      const [topic, mark] = [pick(topics), `mark${++serial}x`];
      const [id] = await app.remember(`My ${topic} is labelled ${mark}.`);
      live.set(id, { topic, mark });
    },
    regenerate: (chat) => userTurns(chat) > 0 && say(chat, undefined, chat.rewind()),
    edit: (chat) => userTurns(chat) > 0 && chat.rewind(pick([0, -1])),
    fork(chat) {
      chat.messages = [...pick(chats).messages];
    },
    restart: () => app.restart(),
    /** Lets the other live instance take the next requests, with whatever it has cached. */
    async handOver() {
      await app.memory.flush();
      const next = idle.pop();
      idle.push({ memory: app.memory, errors: app.errors });
      if (next) Object.assign(app, next);
      else await app.restart();
    },
    trim: (chat) => userTurns(chat) > 1 && chat.trim(),
    forget: () => erase((memoryId) => app.memory.forget({ scope, memoryId })),
    revise: () =>
      erase((memoryId) => app.memory.revise({ scope, memoryId, text: `Void ${++serial}.`, reason: "Wrong" })),
    async outage(chat) {
      await app.memory.flush();
      app.store.fault = "throw";
      await say(chat);
      await app.memory.flush();
      app.store.fault = undefined;
      app.errors.length = 0;
    },
  };

  const trail = [];
  for (let step = 0; step < 60; step++) {
    const [move, chat] = [pick(moveNames), pick(chats)];
    trail.push(`${move} ${chats.indexOf(chat)}`);
    try {
      await moves[move](chat);
    } catch (cause) {
      throw new Error(`Seed ${seed} failed after: ${trail.join(", ")}`, { cause });
    }
  }
}

const everyday = ["ask", "ask", "ask", "ask", "learn", "learn", "regenerate", "edit", "fork", "restart"];
const gentle = [...everyday, "handOver"];
const rough = [...everyday, "trim", "forget", "revise", "outage"];

const walkers = [...new Set([...claude, ...sample])];

// Set SEED to try other walks.
for (const [index, target] of walkers.entries()) {
  const seed = Number(process.env.SEED ?? 1) * walkers.length + index;
  scenario(`without faults, each request extends the one before (seed ${seed})`, [target], (app) =>
    walk(app, seed, gentle),
  );
  scenario(`with faults, no turn fails and nothing erased is shown (seed ${seed})`, [target], (app) =>
    walk(app, seed, rough),
  );
}
