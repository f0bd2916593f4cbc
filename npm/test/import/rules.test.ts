import assert from "node:assert/strict";
import { test } from "node:test";
import { clockOf, scope, setUp, textsOf } from "../governance/kit.ts";
import { linked } from "../server/kit.ts";
import { between, seeded } from "../support/random.ts";
import { chat, FILES, fixture } from "./kit.ts";

const from = "chatgpt";
const [OBOE, GHENT] = ["I play the oboe.", "I live in Ghent."];
const data = [chat("c1", "2024-01-01", [OBOE, GHENT])];

test("a dry run counts what a real one adds, and a second run writes nothing", async () => {
  for (const [from, name] of Object.entries(FILES)) {
    const { memory, store } = setUp();
    const request = { scope, from, data: fixture(name) };
    const dry = await memory.import({ ...request, dryRun: true });
    assert.deepEqual(store.commits, []);
    assert.deepEqual(await memory.import(request), dry);
    const commits = store.commits.length;
    assert.deepEqual(await memory.import(request), { ...dry, memories: 0, unchanged: dry.memories });
    assert.equal(store.commits.length, commits);
  }
});

test("a second run undoes no withdrawal or revision, and an erasure does not bar it", async () => {
  const { memory, stored } = setUp();
  await memory.import({ scope, from, data });
  const [oboe, ghent] = (await memory.export({ scope })).memories;
  await memory.withdraw({ scope, memoryId: oboe.id });
  await memory.revise({ scope, memoryId: ghent.id, text: "I live in Liège.", reason: "Moved" });
  await memory.import({ scope, from, data });
  assert.deepEqual(await stored(), ["I live in Liège."]);

  await memory.forget({ scope, memoryId: oboe.id });
  await memory.import({ scope, from, data });
  assert.deepEqual(await stored(), ["I live in Liège.", OBOE]);
  await memory.forgetAll({ scope });
  await memory.import({ scope, from, data });
  assert.deepEqual(await stored(), [OBOE, GHENT]);
});

test("what two conversations taught has the later date, and outlives one of them", async () => {
  const { memory, stored } = setUp();
  await memory.import({ scope, from, data: [...data, chat("c2", "2025-01-01", [OBOE])] });
  await memory.forgetSession({ scope: { ...scope, sessionId: "c1" } });
  assert.deepEqual(await stored(), [OBOE]);
  assert.match((await memory.list({ scope })).memories[0].at, /^2025-01-01/);
});

test("a request to forget reaches what the file said before it, and nothing else", async () => {
  const { memory, remember, stored } = setUp();
  await memory.remember({ scope, memories: [{ text: "I play the oboe in a band.", at: "2020-01-01" }] });
  await remember("I keep bees.");
  const file = [
    chat("c4", "2024-09-01", ["I play the oboe every Sunday."]),
    chat("c3", "2024-06-01", ["Please forget that I play the oboe.", "Forget that I keep bees."]),
    chat("c2", "2024-03-01", ["I own a boat.", "Forget that I own a boat."]),
    ...data,
  ];
  assert.equal((await memory.import({ scope, from, data: file })).withdrawn, 1);
  const kept = ["I play the oboe in a band.", "I keep bees.", "I play the oboe every Sunday.", GHENT];
  assert.deepEqual(await stored(), kept);

  const [withdrawn] = (await memory.list({ scope, withdrawn: true })).memories;
  await memory.restore({ scope, memoryId: withdrawn.id });
  await memory.import({ scope, from, data: file });
  assert.deepEqual(await stored(), [...kept, OBOE]);
});

test("a dry run counts what would be withdrawn, across stretches and from earlier imports", async () => {
  const asks = chat("c2", "2024-06-01", ["Please forget that I play the oboe."]);
  const spread = (...chats) => `[${chats.map((it) => JSON.stringify(it)).join(`,${" ".repeat(3e6)}`)}]`;
  async function withdrawn(memory, data) {
    const dry = await memory.import({ scope, from, data, dryRun: true });
    assert.deepEqual(await memory.import({ scope, from, data }), dry);
    return dry.withdrawn;
  }
  const { memory } = setUp();
  assert.equal(await withdrawn(memory, spread(...data, asks)), 1);
  assert.equal(await withdrawn(memory, [...data, asks]), undefined);
  const [{ id }] = (await memory.list({ scope, withdrawn: true })).memories;
  await memory.restore({ scope, memoryId: id });
  assert.equal(await withdrawn(memory, [...data, asks]), undefined);

  const other = setUp().memory;
  await other.import({ scope, from, data });
  assert.equal(await withdrawn(other, [asks]), 1);
  const saidAgain = chat("c3", "2025-01-01", [OBOE]);
  assert.equal(await withdrawn(setUp().memory, spread(...data, asks, saidAgain)), undefined);
});

test("a request that only points back stays within its conversation", async () => {
  const { memory, stored } = setUp();
  const earlier = "I row at Henley every July.";
  const file = [
    chat("c2", "2024-06-01", ["I row at Henley every July. Forget I said that."]),
    chat("c1", "2024-01-01", [earlier]),
  ];
  await memory.import({ scope, from, data: file });
  assert.deepEqual(await stored(), [earlier]);
});

test("an import calls no model, and keeps to the mask, the veto and the lifetime", async () => {
  let calls = 0;
  const { memory } = setUp({
    llm: () => `${calls++}`,
    policy: {
      mask: (text) => text.replaceAll("Ghent", "[town]"),
      veto: ({ text }) => text.includes("oboe"),
      expireAfterDays: 30,
      assistantText: true,
    },
  });
  await memory.import({ scope, from, data });
  const { memories } = await memory.export({ scope });
  assert.deepEqual([calls, textsOf({ memories })], [0, ["I live in [town]."]]);
  assert.ok(Date.parse(memories[0].expiresAt) > Date.now());
});

test("a client sends its server only what is kept", async () => {
  const { memory, link, server } = linked({ policy: { veto: ({ text }) => text.includes("oboe") } });
  const file = [chat("c1", "2024-01-01", [OBOE, GHENT, "What is a canary?"], "A canary is a bird.")];
  assert.equal((await memory.import({ scope, from, data: file })).memories, 1);
  assert.doesNotMatch(JSON.stringify(link.sent), /canary|oboe/);
  assert.deepEqual(textsOf(await server.memory.export({ scope })), [GHENT]);
});

test("text, bytes, a blob and a stream of single bytes give the same memories", async () => {
  const text = `\ufeff${JSON.stringify([chat("c1", "2024-01-01", ["I live in Malmö 😀."])])}`;
  const trickle = (bytes: Buffer) => ReadableStream.from([...bytes].map((byte) => Uint8Array.of(byte)));
  const [utf8, utf16] = [Buffer.from(text), Buffer.from(text, "utf16le")];
  for (const data of [
    text,
    utf8,
    new Uint8Array(utf16).buffer,
    new Blob([utf8]),
    trickle(utf8),
    trickle(utf16),
  ]) {
    const { memory, stored } = setUp();
    await memory.import({ scope, from, data });
    assert.deepEqual(await stored(), ["I live in Malmö 😀."]);
  }
});

test("a file reads the same wherever it is cut into stretches", async () => {
  const [random, { memory }] = [seeded(1), setUp()];
  const driver = memory[Symbol.for("carryover.driver")];
  async function read(from, file: string, longest: number) {
    const [all, characters] = [[], [...file]];
    for (let rest = "", cursor: string | undefined; characters.length > 0; ) {
      const text = rest + characters.splice(0, between(random, 1, longest)).join("");
      const stretch = await driver.run("readImport", {
        scope,
        from,
        text,
        cursor,
        isLast: characters.length === 0,
      });
      for (const { memories, directives, sessions } of stretch.batches.map((it) => JSON.parse(it))) {
        all.push(...memories.map(({ text }) => text), ...directives, ...sessions);
      }
      ({ rest, cursor } = stretch);
    }
    return all;
  }
  for (const [from, name] of [...Object.entries(FILES), [undefined, "../../fixtures/export-v1.json"]]) {
    const whole = await read(from, fixture(name), 1e9);
    assert.ok(whole.length > 1);
    assert.deepEqual(await read(from, fixture(name), from === "chatgpt" ? 12 : 4), whole);
  }
});

test("a long file reports its progress, and a dry run counts a repeat across stretches once", async () => {
  const { memory } = setUp();
  const file = JSON.stringify([...data, chat("c2", "2025-01-01", [OBOE])]).replace(
    '},{"id"',
    `},${" ".repeat(3e6)}{"id"`,
  );
  const steps = [];
  const counts = { memories: 2, directives: 0, sessions: 0, unchanged: 1 };
  assert.deepEqual(await memory.import({ scope, from, data: file, dryRun: true }), counts);
  assert.deepEqual(
    await memory.import({ scope, from, data: file, onProgress: (it) => steps.push(it) }),
    counts,
  );
  assert.deepEqual(steps.slice(1), [
    { stage: "reading", done: file.length, total: file.length },
    { stage: "writing", done: 1, total: 2 },
    { stage: "writing", done: 2, total: 2 },
  ]);
});

test("a long import undoes no erasure that comes while it is under way", async (t) => {
  const advance = clockOf(t);
  const later = chat("c2", "2025-01-01", [OBOE, "I keep bees."]);
  const file = `[${JSON.stringify(data[0])},${" ".repeat(3e6)}${JSON.stringify(later)}]`;

  for (const memory of [setUp().memory, linked().memory]) {
    const driver = memory[Symbol.for("carryover.driver")];
    const run = driver.run.bind(driver);
    let erase: () => Promise<unknown>;
    t.mock.method(driver, "run", async (name, request) => {
      const result = await run(name, request);
      if (name === "import") {
        advance(1000);
        await erase();
        erase = async () => {};
      }
      return result;
    });
    const stored = async () => textsOf(await memory.export({ scope }));

    erase = async () => memory.forget({ scope, memoryId: (await memory.export({ scope })).memories[0].id });
    await memory.import({ scope, from, data: file });
    assert.deepEqual(await stored(), [GHENT, "I keep bees."]);

    erase = () => memory.forgetAll({ scope });
    await assert.rejects(memory.import({ scope, from, data: file }), { code: "conflict" });
    assert.deepEqual(await stored(), []);

    erase = () => memory.forgetSession({ scope: { ...scope, sessionId: "c2" } });
    await memory.import({ scope, from, data: file });
    assert.deepEqual((await stored()).sort(), [GHENT, OBOE]);

    await memory.import({ scope, from, data: file });
    assert.deepEqual(await stored(), [GHENT, OBOE, "I keep bees."]);
  }
});
