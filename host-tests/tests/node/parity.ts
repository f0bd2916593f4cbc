// Reads scenarios from standard input, runs them on the npm package, and prints each one's transcript.
import { json } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { createMemory, inMemoryStore } from "carryover";

/** JavaScript drops the trailing zeros that the core writes in a score. */
const stringify = (value) =>
  JSON.stringify(value, (key, field) => (key === "score" ? JSON.rawJSON(field.toFixed(6)) : field));
const plain = ({ code, message, hint }) => ({ code, message: message.replace(` ${hint}`, ""), hint });

/** The same as `Hooks` in support.rs. */
const hooks = {
  count_tokens: (text) => Math.ceil(Buffer.byteLength(text) / 3),
  embed: (texts) =>
    texts.map((text) =>
      Array.from({ length: 16 }, (_, n) => Buffer.from(text).filter((byte) => byte % 16 === n).length),
    ),
  extract: ({ messages }) =>
    messages.filter(({ role }) => role === "user").map(({ content }) => ({ text: `Said: ${content}` })),
  judge: ({ directives }) => directives.slice(0, 1).map(({ id }) => id),
  mask: (text) => text.replaceAll("Porto", "[city]"),
  veto: ({ text }) => text.includes("cello"),
};

const methodsOf = (memory) => ({
  ...memory,
  startSession: memory.sessions.start,
  appendSession: memory.sessions.append,
  getSession: memory.sessions.get,
  endSession: memory.sessions.end,
  enqueueRemember: memory.jobs.enqueueRemember,
  drainJobs: memory.jobs.drain,
  listJobs: memory.jobs.list,
});

async function transcriptOf({ seed, config: { host, policy, ...config }, replies, steps }) {
  const lines = [];
  const add = (label, value) => void lines.push(`${label} ${stringify(value)}`);
  const hook = (name) => (host.includes(name) ? hooks[name] : undefined);
  const [store, background] = [inMemoryStore(), []];
  let fetches = 0;

  crypto.getRandomValues = (bytes) => bytes.fill(0).fill(seed, 0, 1);
  const memory = createMemory({
    ...config,
    store: host.includes("store")
      ? { ...store, commit: (change) => add("commit", change) ?? store.commit(change) }
      : undefined,
    async fetch(request) {
      add("fetch", [request.method, request.url, request.headers.get("authorization"), await request.text()]);
      const { status, body } = replies[fetches++ % replies.length];
      return new Response(body, { status });
    },
    countTokens: hook("count_tokens"),
    embed: hook("embed"),
    extract: hook("extract"),
    judge: hook("judge"),
    policy: { ...policy, mask: hook("mask"), veto: hook("veto") },
    onError: (error) => add("error", plain(error)),
    traceSink: (span) => add("span", span),
    waitUntil: (work) => background.push(work),
  });

  for (const { now, request } of steps) {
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
  return lines;
}

const transcripts = [];
for (const scenario of await json(process.stdin)) transcripts.push(await transcriptOf(scenario));
console.log(JSON.stringify(transcripts));
