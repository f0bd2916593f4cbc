import assert from "node:assert/strict";
import { car, dog, sample, scenario, takeErrors, toolCall, withTool } from "./app.ts";

/** A module whose one export, `trap`, is the `unreachable` instruction. */
const trapping = Buffer.from("0061736d0100000001040160000003020100070801047472617000000a05010300000b", "hex");
const { trap } = new WebAssembly.Instance(new WebAssembly.Module(trapping)).exports;

/** Calls into the core so far, and the number of the call that is to trap. */
const calls = { made: 0, fatal: Number.NaN };

/** The core's exports, counted. Once one has trapped they all do, so only a new instance can recover. */
function rigged(exports) {
  let broken = false;
  const rig =
    (call) =>
    (...args) => {
      broken ||= ++calls.made === calls.fatal;
      return broken ? trap() : call(...args);
    };
  const isEntryPoint = (name, value) => typeof value === "function" && !name.startsWith("__");
  return Object.fromEntries(
    Object.entries(exports).map(([name, value]) => [name, isEntryPoint(name, value) ? rig(value) : value]),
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
