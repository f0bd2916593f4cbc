import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory, inMemoryStore } from "carryover";
import { createHandler, toNodeListener } from "carryover/server";
import { eventually } from "../support/eventually.ts";
import { blocksIn, startModels } from "../support/models/index.ts";
import { packedProject } from "../support/packed.ts";
import { toolCommand } from "../support/tools.ts";

const cwd = packedProject("examples/next", "npm/test/runtimes/fixtures/next");
execFileSync(process.execPath, [toolCommand("next"), "build"], { cwd, encoding: "utf8" });

const models = await startModels();
after(models.close);

// The server keeps the assistant's text too, so a memory of it shows that the turn's end arrived.
const stored = createMemory({ store: inMemoryStore(), policy: { assistantText: true }, timeoutMs: 60_000 });
const handler = createHandler(stored, { authenticate: () => "all" });
/** Each call is late, so that it outlasts its response, and is lost if the caller has gone by then. */
const backend = createServer(async (incoming, outgoing) => {
  await sleep(1000);
  if (!incoming.socket.destroyed) toNodeListener(handler)(incoming, outgoing);
}).listen(0, "127.0.0.1");
await once(backend, "listening");
after(() => backend.close());
const backendUrl = `http://127.0.0.1:${backend.address().port}`;

/** `next start`. Disposing of it stops it as a host would, with SIGTERM. */
async function start(env = {}) {
  const settings = { OPENAI_API_KEY: "test", OPENAI_BASE_URL: `${models.url}/v1`, BACKEND_URL: backendUrl };
  const args = [toolCommand("next"), "start", "--hostname", "127.0.0.1", "--port", "0"];
  const next = spawn(process.execPath, args, { cwd, env: { ...process.env, ...settings, ...env } });
  const exited = once(next, "exit");
  let printed = "";
  for (const output of [next.stdout, next.stderr]) output.on("data", (text) => (printed += text));
  const url = await eventually(() => /(http:\S+).*Ready/s.exec(printed)?.[1] ?? assert.fail(printed));
  return {
    post: (path: string, body: string, headers = {}) => fetch(url + path, { method: "POST", body, headers }),
    async [Symbol.asyncDispose]() {
      next.kill("SIGTERM");
      await exited;
      assert.doesNotMatch(printed, /carryover:|error/i);
    },
  };
}

const lastBlock = () => blocksIn(models.requests.at(-1)).join();

test("the example's Node route remembers its visitor across a restart, on the default store", async () => {
  const say = (content) => JSON.stringify({ messages: [{ role: "user", content }] });
  let cookie: string;
  {
    await using next = await start();
    assert.equal((await next.post("/api/chat", "{}")).status, 400);
    const response = await next.post("/api/chat", say("I live in Lisbon."));
    [cookie] = response.headers.get("set-cookie").split(";");
    assert.equal(await response.text(), "OK.");
  }
  await using next = await start();
  await (await next.post("/api/chat", say("Where do I live?"), { cookie })).text();
  assert.match(lastBlock(), /I live in Lisbon/);
  await (await next.post("/api/chat", say("Where do I live?"))).text();
  assert.equal(lastBlock(), "");
});

for (const [place, path] of Object.entries({
  "an edge route": "/api/edge",
  "edge middleware": "/middleware",
  "a Node route with `waitUntil: after`": "/api/after",
})) {
  test(`${place}: a streamed turn is saved though the server is stopped as it ends, and is recalled`, async () => {
    const scope = { userId: path };
    {
      await using next = await start();
      models.script({ text: ["Your flight ", "leaves on Monday from gate 12."] });
      const response = await next.post(`${path}?user=${path}`, "I live in Lisbon.");
      assert.equal(await response.text(), "Your flight leaves on Monday from gate 12.");
    }
    await stored.flush();
    assert.match(await stored.export({ scope, format: "markdown" }), /Lisbon.*gate 12/s);

    await using next = await start();
    await (await next.post(`${path}?user=${path}`, "Where do I live?")).text();
    assert.match(lastBlock(), /I live in Lisbon/);
  });
}

test("at the edge, createMemory with no store or backend throws at once", async () => {
  await using next = await start();
  for (const path of ["/api/edge", "/middleware"]) {
    assert.equal(await (await next.post(`${path}?bare`, "")).text(), "no_store");
  }
});
