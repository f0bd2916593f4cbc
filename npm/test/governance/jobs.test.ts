import assert from "node:assert/strict";
import { test } from "node:test";
import { assistant, clockOf, DAY, scope, setUp, user } from "./kit.ts";

const job = {
  scope,
  messages: [user("I keep bees."), user("ok thanks")],
  idempotencyKey: "k",
  reason: "Support chat",
};

test("a job is durable, idempotent by key, and tells what it wrote", async () => {
  const first = setUp();
  const { job: queued } = await first.memory.jobs.enqueueRemember(job);
  assert.partialDeepStrictEqual(queued, { status: "pending", reason: "Support chat", attempts: 0 });
  assert.deepEqual(await first.stored(), []);

  const { memory } = setUp({ store: first.store });
  assert.deepEqual((await memory.jobs.enqueueRemember(job)).job, queued);
  await assert.rejects(memory.jobs.enqueueRemember({ ...job, messages: [user("other")] }), {
    code: "conflict",
  });
  const { jobs } = await memory.jobs.drain();

  const memoryIds = (await memory.export({ scope })).memories.map(({ id }) => id);
  assert.equal(memoryIds.length, 1);
  assert.partialDeepStrictEqual(jobs, [
    { id: queued.id, status: "succeeded", memoryIds, skipped: [{ index: 1, reason: "small_talk" }] },
  ]);
  assert.deepEqual(await first.memory.jobs.list({ scope }), { jobs });
  assert.deepEqual(await memory.jobs.drain(), { jobs: [] });
});

test("a failing job backs off, ends as failed in plain sight, and can be revived", async (t) => {
  const pass = clockOf(t);
  let broken = true;
  const veto = ({ text }) => (broken ? Promise.reject(new Error(`cannot judge ${text}`)) : false);
  const { memory, stored, errors } = setUp({ policy: { veto } });
  await memory.jobs.enqueueRemember(job);

  const waits = [];
  for (let [ran] = (await memory.jobs.drain()).jobs; ran.dueAt; [ran] = (await memory.jobs.drain()).jobs) {
    waits.push(Date.parse(ran.dueAt) - Date.now());
    pass(DAY);
  }

  assert.deepEqual(
    waits,
    waits.toSorted((a, b) => a - b),
  );
  const { jobs } = await memory.jobs.list({ scope });
  assert.partialDeepStrictEqual(jobs, [{ status: "failed", attempts: 5, error: { code: "hook_failed" } }]);
  assert.doesNotMatch(JSON.stringify(jobs), /bees/);
  assert.equal(errors.length, 5);
  broken = false;
  await memory.jobs.enqueueRemember(job);
  await memory.jobs.drain({ scope });
  assert.deepEqual(await stored(), ["I keep bees."]);
});

test("instances that drain at once run each job once, within maxJobs", async () => {
  const seen = [];
  const extract = async ({ messages }) => seen.push(messages[0].content) && [];
  const first = setUp({ extract });
  const second = setUp({ extract, store: first.store });
  for (let n = 0; n < 12; n++) {
    await first.memory.jobs.enqueueRemember({
      scope: { userId: `u${n % 3}` },
      messages: [user(`note ${n}`)],
      idempotencyKey: `${n}`,
    });
  }
  assert.equal((await first.memory.jobs.drain({ maxJobs: 5 })).jobs.length, 5);
  await Promise.all([first.memory.jobs.drain(), second.memory.jobs.drain()]);
  assert.deepEqual([seen.length, new Set(seen).size], [12, 12]);
});

test("sessions are bounded, start once, and end with nothing kept", async () => {
  const { memory, rows } = setUp();
  const inSession = { scope: { ...scope, sessionId: "s" } };
  assert.equal(await memory.sessions.get(inSession), null);
  await memory.sessions.start(inSession);
  const messages = [
    { role: "system", content: "canary" },
    ...Array.from({ length: 130 }, (_, n) => user(`I saw bird ${n}.`)),
  ];
  const session = await memory.sessions.append({ ...inSession, messages });

  assert.deepEqual(
    [session.messages.length, session.dropped, session.messages[0].content],
    [100, 30, "I saw bird 30."],
  );
  assert.deepEqual(await memory.sessions.start(inSession), session);
  assert.deepEqual(await memory.recall({ scope, query: "bird" }), { memories: [] });
  assert.doesNotMatch(await rows(), /canary/);
  assert.deepEqual(await memory.sessions.end(inSession), { ended: true });
  assert.doesNotMatch(await rows(), /bird/);
  await assert.rejects(memory.sessions.start({ scope }), { code: "invalid_input", message: /sessionId/ });
});

test("an archived session leaves a summary, and no transcript", async () => {
  const { memory, rows, stored } = setUp();
  const inSession = { scope: { ...scope, sessionId: "s" } };
  const messages = [
    user("hello"),
    assistant("Greetings, traveller"),
    user("I keep bees."),
    user("What is nectar?"),
  ];
  await memory.sessions.append({ ...inSession, messages });
  const { summary } = await memory.sessions.end({ ...inSession, archive: "summary" });
  assert.deepEqual(await stored(), [summary.text]);
  assert.match(summary.text, /I keep bees/);
  assert.doesNotMatch(await rows(), /hello|traveller|nectar/);
});
