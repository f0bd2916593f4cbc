// Every kind against every way of failing. The test runner fails the file on any unhandled rejection.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { testMemory } from "../support/memory.ts";
import { startModels } from "../support/models/index.ts";
import { backendOf, chatWith, codesOf, dog, scope, user, vendors } from "./kit.ts";
import { listen, refusing } from "./mocks/plumbing.ts";

const JSON_TYPE = { "content-type": "application/json" };
const replying =
  (status, body, headers = JSON_TYPE) =>
  (_, response) =>
    response.writeHead(status, headers).end(body);
const huge = Buffer.from(JSON.stringify({ padding: "x".repeat(50_000_000) }));

function drip(_, response) {
  response.writeHead(200, JSON_TYPE);
  const dripping = setInterval(() => response.write(" "), 20);
  response.once("close", () => clearInterval(dripping));
}

function breakOff(request, response) {
  request.resume().once("end", () => {
    response
      .writeHead(200, { ...JSON_TYPE, "content-length": 1000 })
      .write('{"results":[', () => response.destroy());
  });
}

const FAULTS = {
  refused: ["backend_unreachable"],
  reset: ["backend_failed", (_, response) => response.destroy()],
  hung: ["timeout", () => {}],
  "a slow body": ["timeout", drip],
  401: ["backend_unauthorized", replying(401, '{"error":"Who?"}')],
  429: ["backend_rate_limited", replying(429, '{"error":"Slow down."}')],
  500: ["backend_failed", replying(500, '{"error":"Oops."}')],
  HTML: [
    "backend_bad_reply",
    replying(200, "<html>Sign in to the Wi-Fi</html>", { "content-type": "text/html" }),
  ],
  "truncated JSON": ["backend_bad_reply", replying(200, '{"results":[{"id":"1","memory":"My dog')],
  "a body that breaks off": ["backend_bad_reply", breakOff],
  "the wrong shape": [
    "backend_bad_reply",
    replying(200, '{"results":7,"items":{},"data":[7],"memories":[7]}'),
  ],
  "50 MB": ["backend_bad_reply", replying(200, huge), /past the limit/],
};

for (const [fault, [code, listener, message = /./]] of Object.entries(FAULTS)) {
  describe(fault, { concurrency: code === "timeout", timeout: 120_000 }, () => {
    for (const kind of ["carryover", ...vendors]) {
      test(kind, async () => {
        await using models = await startModels();
        await using server = await (listener ? listen(listener) : refusing());
        // Only the deadline can end a stall. Any other fault gets time to spare on a busy machine.
        const timeoutMs = code === "timeout" ? 100 : 30_000;
        const { memory, errors } = testMemory({ backend: backendOf(kind, server.url), timeoutMs });

        const { text, request } = await chatWith(memory, models)(dog.fact);
        assert.deepEqual([text, request.body.messages], ["OK.", [user(dog.fact)]]);
        assert.equal(errors[0].code, code);
        await assert.rejects(memory.recall({ scope, query: dog.question }), { code, message });
        await memory.flush();
        assert.deepEqual(codesOf(errors), [code]);
      });
    }
  });
}

for (const kind of ["carryover", ...vendors]) {
  test(`${kind}: a turn waits for \`timeoutMs\` and no longer, even if \`fetch\` ignores its signal`, async (t) => {
    const called = Promise.withResolvers();
    const fetch = () => new Promise(called.resolve);
    const { memory, errors } = testMemory({ backend: backendOf(kind, "http://127.0.0.1"), fetch });
    t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: Date.now() });
    const turn = memory.beginTurn({ scope, messages: [user(dog.question)], options: { capture: false } });
    await called.promise;
    t.mock.timers.tick(1500);
    assert.deepEqual((await turn).messages, [user(dog.question)]);
    assert.deepEqual(codesOf(errors), ["timeout"]);
  });
}
