import assert from "node:assert/strict";
import { test } from "node:test";
import { createMemory, inMemoryStore } from "carryover";
import { linked } from "../server/kit.ts";
import { eventually } from "../support/eventually.ts";
import { storedTexts } from "../support/memory.ts";
import { car, dog, sample, scenario, scope, takeErrors, toolCall, withTool } from "./app.ts";

/** A module whose one export, `trap`, is the `unreachable` instruction. */
const trapping = Buffer.from("0061736d0100000001040160000003020100070801047472617000000a05010300000b", "hex");
const { trap } = new WebAssembly.Instance(new WebAssembly.Module(trapping)).exports;

/** Calls into the core so far, and the number of the call that is to trap. */
const calls = { made: 0, fatal: Number.NaN };
/** The name of an export that traps in every instance. */
let poisoned: string | undefined;

/** The core's exports, counted. Once one has trapped they all do, so only a new instance can recover. */
function rigged(exports) {
  let broken = false;
  const rig =
    (name, call) =>
    (...args) => {
      broken ||= ++calls.made === calls.fatal || name === poisoned;
      return broken ? trap() : call(...args);
    };
  const isEntryPoint = (name, value) => typeof value === "function" && !name.startsWith("__");
  return Object.fromEntries(
    Object.entries(exports).map(([name, value]) => [
      name,
      isEntryPoint(name, value) ? rig(name, value) : value,
    ]),
  );
}

const realExports = Object.getOwnPropertyDescriptor(WebAssembly.Instance.prototype, "exports").get;
Object.defineProperty(WebAssembly.Instance.prototype, "exports", {
  get() {
    const exports = realExports.call(this);
    // Node's own HTTP parser is wasm too.
    return Object.keys(exports).some((name) => name.startsWith("__wbindgen")) ? rigged(exports) : exports;
  },
});

scenario(
  "a trap at any call of a turn leaves it running, and the next turn has memory",
  sample,
  async (app) => {
    await app.remember(dog.fact, car.fact);

    for (let step = 1; ; step++) {
      const chat = app.chat(withTool(app));
      await chat.say(dog.question);
      await app.memory.flush();

      calls.fatal = calls.made + step;
      app.models.script(toolCall, `Answer ${step}.`);
      const during = await chat.say(`I bought tyre number ${step} today. ${car.question}`);
      await app.memory.flush();
      const trapped = calls.made >= calls.fatal;
      calls.fatal = Number.NaN;

      assert.equal(during.text, `Answer ${step}.`);
      if (!trapped) return assert.ok(step > 1, "no call into the core was seen");
      await takeErrors(app);
      assert.match((await chat.say(car.question)).shown, /green Volvo/, `after a trap at call ${step}`);
    }
  },
);

/** A `Memory` whose turn has said `dog.fact`, and whose store refuses writes until `isDown` is false. */
async function withUnsavedTurn() {
  const store = inMemoryStore();
  const outage = { isDown: true, errors: [] };
  const commit = (changes) =>
    outage.isDown ? Promise.reject(new Error("The disk is full.")) : store.commit(changes);
  const memory = createMemory({ store: { ...store, commit }, onError: (error) => outage.errors.push(error) });
  await memory.beginTurn({ scope, messages: [{ role: "user", content: dog.fact }] });
  return { outage, stored: () => storedTexts(createMemory({ store }), scope) };
}

async function trapAnotherMemory() {
  calls.fatal = calls.made + 1;
  const other = createMemory({ store: inMemoryStore() });
  await assert.rejects(other.recall({ scope, query: "dog" }), { code: "trapped" });
}

test("the instance that follows a trap has the word table", async () => {
  const memory = createMemory({ store: inMemoryStore() });
  await memory.remember({ scope, text: "Our beagle is six." });
  await trapAnotherMemory();
  assert.equal((await memory.recall({ scope, query: "dog" })).memories.length, 1);
});

test("unsaved words outlast traps in another Memory, and are saved without being asked", async () => {
  const { outage, stored } = await withUnsavedTurn();
  await trapAnotherMemory();
  await trapAnotherMemory();
  assert.deepEqual(await stored(), []);
  outage.isDown = false;
  await eventually(async () => assert.deepEqual(await stored(), [dog.fact]));
});

test("so do the words that a client still owes its server", async () => {
  const { memory, link, server } = linked();
  link.through = async () => new Response("", { status: 503 });
  await memory.beginTurn({ scope, messages: [{ role: "user", content: dog.fact }] });
  await trapAnotherMemory();
  link.through = link.handler;
  await eventually(async () => assert.deepEqual(await storedTexts(server.memory, scope), [dog.fact]));
});

test("unsaved words that trap a fresh instance too are given up, and onError hears of it", async (t) => {
  const { outage } = await withUnsavedTurn();
  t.after(() => {
    poisoned = undefined;
  });
  poisoned = "engine_start";
  await trapAnotherMemory();
  await eventually(() => assert.match(outage.errors.join(), /given up, since saving them trapped/));
});
