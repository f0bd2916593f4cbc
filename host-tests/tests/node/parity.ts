// Reads scenarios from standard input, runs them on the npm package, and prints each one's transcript.
import { json } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { createMemory, inMemoryStore } from "carryover";
import { Lingering } from "../../../dist/npm/driver/linger.js";

// A component does not wait to try a write again, and the scenarios' clock stands still.
Lingering.prototype.wait = () => false;

/** The core writes a whole score as `1.0`. No host but this package needs `nextKey`. */
const stringify = (value) =>
  JSON.stringify(value, (key, field) => {
    if (key === "score" && Number.isInteger(field)) return JSON.rawJSON(field.toFixed(1));
    return key === "nextKey" ? undefined : field;
  });
const plain = ({ code, message, hint }) => ({ code, message: message.replace(` ${hint}`, ""), hint });

/** The same as `Hooks` in doubles.rs. */
const hooks = {
  count_tokens: (text) => Math.ceil(Buffer.byteLength(text) / 3),
  embed: (texts) =>
    texts.map((text) =>
      Array.from({ length: 16 }, (_, n) => Buffer.from(text).filter((byte) => byte % 16 === n).length),
    ),
  extract: ({ messages, earlier }) =>
    messages
      .filter(({ role }) => role === "user")
      .map(({ content }) => ({ text: `Said: ${content}`, metadata: { earlier: earlier.length } })),
  llm({ system, prompt }) {
    const note = (text) => `Heard, after ${Buffer.byteLength(system)} bytes: ${text}`;
    const said = JSON.parse(prompt).new.filter(({ from }) => from === "user");
    return JSON.stringify({ changes: said.map(({ text }) => ({ action: "add", text: note(text) })) });
  },
  judge: ({ directives }) => directives.slice(0, 1).map(({ id }) => id),
  mask: (text) => text.replaceAll("Porto", "[city]"),
  veto: ({ text }) => text.includes("cello"),
};

const methodsOf = (memory) => ({
  ...memory,
  // The method reads a file in an operation of its own first, and so draws other random ids.
  import: undefined,
  startSession: memory.sessions.start,
  appendSession: memory.sessions.append,
  getSession: memory.sessions.get,
  endSession: memory.sessions.end,
  enqueueRemember: memory.jobs.enqueueRemember,
  drainJobs: memory.jobs.drain,
  listJobs: memory.jobs.list,
});

/** The same as `Watched` in doubles.rs. */
function watched(selects, add) {
  const store = inMemoryStore();
  function select(...args) {
    const page = store.select(...args);
    add(
      "selected",
      page.rows.map(({ key }) => key),
    );
    return page;
  }
  const commit = (change) => add("commit", change) ?? store.commit(change);
  return { ...store, commit, select: selects ? select : undefined };
}

async function runInstance({ seed, steps }, { config: { host, policy, ...config }, replies }, store, add) {
  const hook = (name) => (host.includes(name) ? hooks[name] : undefined);
  const background = [];
  let fetches = 0;

  crypto.getRandomValues = (bytes) => bytes.fill(0).set([seed & 255, seed >> 8]) ?? bytes;
  const memory = createMemory({
    ...config,
    store,
    async fetch(request) {
      add("fetch", [request.method, request.url, request.headers.get("authorization"), await request.text()]);
      const { status, body } = replies[fetches++ % replies.length];
      return new Response(body, { status });
    },
    countTokens: hook("count_tokens"),
    embed: hook("embed"),
    extract: hook("extract"),
    llm: hook("llm"),
    judge: hook("judge"),
    policy: { ...policy, mask: hook("mask"), veto: hook("veto") },
    onError: (error) => add("error", plain(error)),
    traceSink: (span) => add("span", span),
    waitUntil: (work) => background.push(work),
  });

  for (const [now, request] of steps) {
    Date.now = () => now;
    const [[name, input]] = Object.entries(request);
    // What only the wrappers call has no method.
    const method = methodsOf(memory)[name] ?? (() => memory[Symbol.for("carryover.driver")].run(name, input));
    const result = await method(input).then(
      (output) => ({ Ok: { [name]: output ?? null } }),
      (error) => ({ Err: plain(error) }),
    );
    await setImmediate();
    await Promise.all(background.splice(0));
    add("result", result);
  }
}

async function transcriptOf(scenario) {
  const lines = [];
  const add = (label, value) => void lines.push(`${label} ${stringify(value)}`);
  const store = watched(scenario.config.host.includes("select"), add);
  for (const instance of scenario.instances) await runInstance(instance, scenario, store, add);
  return lines;
}

const transcripts = [];
for (const scenario of await json(process.stdin)) transcripts.push(await transcriptOf(scenario));
console.log(JSON.stringify(transcripts));
