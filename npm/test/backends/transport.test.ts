import assert from "node:assert/strict";
import { inspect } from "node:util";
import { createMemory } from "carryover";
import { testMemory } from "../support/memory.ts";
import { assertExtends } from "../support/models/index.ts";
import {
  against,
  answerNext,
  car,
  chatWith,
  clockOf,
  codesOf,
  dog,
  except,
  scope,
  textsOf,
  user,
  vendors,
} from "./kit.ts";
import { KEY, listen } from "./mocks/plumbing.ts";

const question = { scope, query: dog.question };
const fact = { scope, messages: [user(dog.fact)] };
const jobsOf = async (memory) =>
  (await memory.jobs.list({ scope })).jobs.map((job) => [job.status, job.error?.code]);

against(vendors, "a read is tried three times", async ({ memory, mock }) => {
  mock.add("ada", dog.fact);
  answerNext(mock, [500, 429]);
  assert.deepEqual(textsOf(await memory.recall(question)), [dog.fact]);
  answerNext(mock, [502, 503, 500]);
  await assert.rejects(memory.recall(question), { code: "backend_failed" });
  assert.equal(mock.requests.length, 6);
});

against(["mem0"], "a short Retry-After is waited out", async ({ memory, mock }) => {
  answerNext(mock, [429], { "retry-after": "1" });
  const startedAt = Date.now();
  await memory.recall(question);
  assert.ok(Date.now() - startedAt >= 990);
});

against(
  vendors,
  "a long Retry-After holds back every call until it has passed",
  async ({ memory, mock }, t) => {
    const advance = clockOf(t);
    for (const header of [() => "600", () => new Date(Date.now() + 600_000).toUTCString()]) {
      mock.requests.length = 0;
      answerNext(mock, [429], { "retry-after": header() });
      await assert.rejects(memory.recall(question), { code: "backend_rate_limited" });
      await assert.rejects(memory.capture(fact), { code: "backend_rate_limited" });
      assert.equal(mock.requests.length, 1);
      advance(600_000);
      await memory.recall(question);
    }
  },
);

against(vendors, "a write that was turned away is sent again", async ({ memory, mock }) => {
  answerNext(mock, [429]);
  await memory.capture(fact);
  assert.deepEqual([mock.requests.length, mock.rows.length], [2, 1]);
});

against(
  except("goodmemory"),
  "a write that may have been made is not repeated, and shows as a job",
  async (app, t) => {
    const { memory, mock } = app;
    answerNext(mock, [500]);
    await app.chat({ inject: false })(dog.fact);
    await memory.flush();
    clockOf(t)(3_600_000);
    await memory.jobs.drain();
    assert.deepEqual(await jobsOf(memory), [["failed", "backend_failed"]]);
    assert.deepEqual([mock.requests.length, codesOf(app.errors.splice(0))], [1, ["backend_failed"]]);
  },
);

against(["goodmemory"], "a vendor that merges repeats gets the write again", async ({ memory, mock }) => {
  answerNext(mock, [500]);
  await memory.capture(fact);
  assert.equal(mock.rows.length, 1);
});

against(vendors, "a write that surely failed waits as a job, through a restart", async (app, t) => {
  answerNext(app.mock, [401]);
  await app.chat({ inject: false })(dog.fact);
  await app.memory.flush();
  assert.deepEqual(codesOf(app.errors.splice(0)), ["backend_unauthorized"]);
  assert.deepEqual(await jobsOf(app.memory), [["pending", "backend_unauthorized"]]);

  clockOf(t)(60_000);
  const { memory } = testMemory({ store: app.store, backend: app.backend, timeoutMs: 30_000 });
  await chatWith(memory, app.models)(car.fact);
  await memory.flush();
  assert.deepEqual(
    app.mock.rows.map(({ text }) => text),
    [dog.fact, car.fact],
  );
});

against(vendors, "the key is in no error, trace or row, even when it is echoed", async (app) => {
  const echo = (headers) => JSON.stringify({ message: `Bad key: ${JSON.stringify(headers)}` });
  app.mock.intercept = (response, { headers }) => response.writeHead(401).end(echo(headers));
  const fetch = async (request) => {
    throw Object.assign(new Error(echo([...request.headers])), { request });
  };
  for (const { memory, errors, spans, store } of [app, testMemory({ backend: app.backend, fetch })]) {
    await chatWith(memory, app.models)(dog.fact);
    await memory.flush();
    const heard = [await memory.recall(question).catch((error) => error), ...errors.splice(0)];
    const everything = inspect([heard, spans, store.written()], { depth: null, maxStringLength: null });
    assert.match(everything, /Bad key/);
    assert.doesNotMatch(everything, new RegExp(KEY));
  }
});

against(vendors, "no redirect is followed", async ({ memory, mock }) => {
  let followed = 0;
  await using elsewhere = await listen((_, response) => response.end(String(++followed)));
  for (const status of [301, 302, 307, 308]) {
    answerNext(mock, [status], { location: elsewhere.url });
    await assert.rejects(memory.recall(question), { code: "backend_bad_reply", message: /redirect/ });
  }
  assert.equal(followed, 0);
});

against(vendors, "with no store, replay is per instance and durability is refused", async (app, t) => {
  // A host where no default store would last.
  process.env.AWS_LAMBDA_FUNCTION_NAME = "chat";
  t.after(() => delete process.env.AWS_LAMBDA_FUNCTION_NAME);
  const errors = [];
  const memory = createMemory({
    backend: app.backend,
    timeoutMs: 30_000,
    onError: (error) => errors.push(error),
  });
  app.mock.add("ada", dog.fact);
  const say = chatWith(memory, app.models);
  const [first, second] = [await say(dog.question), await say(car.fact)];
  await memory.flush();
  assert.match(first.shown, /Biscuit/);
  assertExtends(first.request, second.request);
  assert.ok(app.mock.rows.some(({ text }) => text === car.fact));

  for (const attempt of [
    () => memory.jobs.enqueueRemember({ ...fact, idempotencyKey: "k" }),
    () => memory.capture({ ...fact, idempotencyKey: "k" }),
    () => memory.sessions.start({ scope: { ...scope, sessionId: "s" } }),
    () => memory.addDirective({ scope, kind: "lesson", text: "Test first.", triggers: ["git push"] }),
  ]) {
    await assert.rejects(attempt, { code: "no_store" });
  }
  assert.deepEqual(
    errors.map(({ code }) => code),
    ["no_store"],
  );
});
