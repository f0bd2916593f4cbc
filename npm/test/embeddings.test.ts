import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { sqliteStore } from "carryover/sqlite";
import { scope, setUp, textsOf, user } from "./governance/kit.ts";
import { faultyStore } from "./support/memory.ts";
import { emptyFolder } from "./support/programs.ts";
import { sdks } from "./support/sdks.ts";

const [VIOLIN, KAYAK, PASSPORT] = [
  "The violin needs restringing.",
  "The kayak leaks.",
  "The passport expires.",
];
const MEMORIES = [VIOLIN, KAYAK, PASSPORT].map((text) => ({ text }));
/** German, so that neither its words nor the word table lead to any memory. */
const FIDDLE = "Geige";

/** A model that knows three meanings and puts any other text apart. Another `shift` is another model. */
function model({ shift = 0, dimensions = 8 } = {}) {
  const meanings = [/violin|Geige/, /kayak|canoe/, /passport|visa/, /./];
  const embed = (texts) => {
    embed.calls.push(texts);
    return texts.map((text) => {
      const vector = new Float32Array(dimensions);
      vector[(meanings.findIndex((meaning) => meaning.test(text)) + shift) % meanings.length] = 1;
      return vector;
    });
  };
  embed.calls = [];
  embed.timesGiven = (text) => embed.calls.flat().filter((given) => given === text).length;
  return embed;
}

async function filled(options = {}, memories = MEMORIES) {
  const made = setUp(options);
  await made.memory.remember({ scope, memories });
  await made.memory.flush();
  return made;
}

const found = async ({ memory }, query) => textsOf(await memory.recall({ scope, query }));
const codes = ({ errors }) => [...new Set(errors.map(({ code }) => code))];

/** The vectors in the store, by their memories' texts. */
async function vectorsIn(store) {
  const { rows } = await store.read({ tenant: "", workspace: "", user: scope.userId }, 0, 1e6);
  const stored = rows.map(({ value }) => JSON.parse(value)).filter((value) => value?.embedding);
  return Object.fromEntries(stored.map(({ memory, embedding }) => [memory.text, embedding.vector]));
}

test("a paraphrase is found and shown with `embed`, and not without", async () => {
  assert.deepEqual(await found(await filled(), FIDDLE), []);
  const app = await filled({ embed: model() });
  assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
  assert.match((await app.turn([user(FIDDLE)])).context.content, /violin/);
  assert.equal((await app.turn([user("Explain how vaccines work.")])).context.content, "");
  assert.deepEqual(app.errors, []);
});

test("what a turn captures is embedded", async () => {
  const app = await filled({ embed: model() }, MEMORIES.slice(1));
  await app.turn([user("I bought a violin.")]);
  assert.deepEqual(await found(app, FIDDLE), ["I bought a violin."]);
});

test("older memories are embedded once, in batches, behind an answer from words", async () => {
  const notes = Array.from({ length: 200 }, (_, n) => ({ text: `Shelf ${n} is full.` }));
  const { store } = await filled({}, [...notes, ...MEMORIES]);
  const [embed, gate] = [model(), Promise.withResolvers()];
  const app = setUp({ store, embed: (texts) => gate.promise.then(() => embed(texts)) });
  assert.deepEqual(await found(app, "kayak"), [KAYAK]);
  assert.deepEqual(await vectorsIn(store), {});

  gate.resolve();
  await app.memory.flush();
  for (const { text } of [...notes, ...MEMORIES]) assert.equal(embed.timesGiven(text), 1);
  assert.equal(Math.max(...embed.calls.map((texts) => texts.length)), 65);
  assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
  assert.deepEqual(app.errors, []);
});

test("after a restart the vectors are read, not made again", async () => {
  using folder = emptyFolder();
  const path = join(folder.path, "memory.sqlite");
  await (await filled({ store: sqliteStore({ path }), embed: model() })).memory.close();
  const embed = model();
  const app = setUp({ store: sqliteStore({ path }), embed });
  assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
  await app.memory.close();
  assert.equal(embed.calls.length, 1);
  assert.equal(embed.timesGiven(VIOLIN), 0);
});

for (const dimensions of [8, 16]) {
  test(`a changed model of ${dimensions} dimensions is never compared with the old one's vectors`, async () => {
    const { store } = await filled({ embed: model() });
    const embed = model({ shift: 1, dimensions });
    const app = setUp({ store, embed });
    // The new model puts a fiddle where the old one put the kayak.
    assert.deepEqual(await found(app, FIDDLE), []);
    await app.memory.flush();
    assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
    assert.equal(embed.timesGiven(VIOLIN), 1);
    assert.deepEqual(app.errors, []);
  });
}

test("a change of model that stops half way mixes nothing, and is taken up again", async () => {
  const notes = Array.from({ length: 100 }, (_, n) => ({ text: `Shelf ${n} is full.` }));
  const { store } = await filled({ embed: model() }, [...notes, ...MEMORIES]);
  const embed = model({ shift: 1 });
  let isDown = true;
  const app = setUp({
    store,
    embed: (texts) => (isDown && texts.includes(KAYAK) ? assert.fail() : embed(texts)),
  });
  for (let ask = 0; ask < 2; ask++) {
    assert.deepEqual(await found(app, FIDDLE), []);
    await app.memory.flush();
  }
  assert.equal(embed.timesGiven(notes[0].text), 1);
  assert.deepEqual(await found(app, "kayak"), [KAYAK]);
  await app.memory.flush();

  isDown = false;
  await found(app, FIDDLE);
  await app.memory.flush();
  assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
});

const brokenModels = {
  throws: () => assert.fail("The model is down."),
  rejects: () => Promise.reject(new Error("The model is down.")),
  "gives nothing": () => undefined,
  "gives its client's whole reply": (texts) => ({ embeddings: model()(texts) }),
  "gives one flat vector": (texts) => texts.map(() => 0.5),
  "gives too few vectors": (texts) => model()(texts).slice(1),
  "gives empty vectors": (texts) => texts.map(() => []),
  "gives vectors of several sizes": (texts) => texts.map((_, at) => Array(8 + at).fill(1)),
  "gives vectors that are too long": (texts) => texts.map(() => Array(8193).fill(1)),
  "gives NaN": (texts) => texts.map(() => [1, Number.NaN]),
  "gives numbers past a float": (texts) => texts.map(() => [1, 1e300]),
  "gives strings": (texts) => texts.map(() => "AAAA"),
};

for (const [fault, broken] of Object.entries(brokenModels)) {
  test(`when \`embed\` ${fault}, words answer, writes last, and no vector changes`, async () => {
    const { store } = await filled({ embed: model() });
    const before = await vectorsIn(store);
    const app = setUp({ store, embed: broken });
    await app.remember("The canoe is red.");
    assert.match((await app.turn([user("Where is my kayak?")])).context.content, /kayak leaks/);
    assert.deepEqual(codes(app), ["hook_failed"]);
    assert.deepEqual(await vectorsIn(store), before);

    const mended = setUp({ store, embed: model() });
    await found(mended, FIDDLE);
    await mended.memory.flush();
    assert.ok((await vectorsIn(store))["The canoe is red."]);
  });
}

test("when `embed` hangs, words answer before the deadline", async (t) => {
  const { store } = await filled({ embed: model() });
  t.mock.timers.enable({ apis: ["setTimeout", "Date"], now: Date.now() });
  const asked = Promise.withResolvers();
  const app = setUp({ store, timeoutMs: 300, embed: () => new Promise(() => asked.resolve()) });
  const turn = app.memory.beginTurn({ scope, messages: [user("Where is my kayak?")] });
  await asked.promise;
  t.mock.timers.tick(299);
  assert.match((await turn).context.content, /kayak leaks/);
  assert.deepEqual(codes(app), ["timeout"]);
});

test("forget erases a memory's vector, and revise replaces it", async () => {
  const app = await filled({ embed: model() });
  const before = await vectorsIn(app.store);
  const [violin, kayak] = (await app.memory.export({ scope })).memories;
  await app.memory.forget({ scope, memoryId: violin.id });
  assert.ok(app.store.commits.at(-1).erase);
  await app.memory.revise({ scope, memoryId: kayak.id, text: "The visa came.", reason: "It was misheard." });
  await app.memory.flush();
  for (const text of [VIOLIN, KAYAK]) assert.ok(!(await app.rows()).includes(before[text]), text);
  assert.deepEqual(await found(app, FIDDLE), []);
  assert.deepEqual(await found(app, "What about my canoe?"), []);
  assert.equal((await vectorsIn(app.store))["The visa came."], before[PASSPORT]);
});

test("vectors stay with their memories through rewrites and many erasures", async () => {
  const notes = Array.from({ length: 200 }, (_, n) => ({ text: `Shelf ${n} is full.` }));
  const embed = model();
  const app = await filled({ embed }, [...notes, ...MEMORIES]);
  const before = await vectorsIn(app.store);
  for (const { id, text } of (await app.memory.export({ scope })).memories) {
    if (text.startsWith("Shelf")) await app.memory.forget({ scope, memoryId: id });
  }
  await app.memory.remember({ scope, memories: [{ text: VIOLIN, at: "2999-01-01" }] });
  await app.remember("the kayak leaks");
  await app.memory.flush();
  await app.memory.merge({ scope, dryRun: false });

  const after = Object.entries(await vectorsIn(app.store));
  assert.equal(after.length, MEMORIES.length);
  for (const [text, vector] of after) assert.equal(vector, before[text] ?? before[KAYAK], text);
  assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
  assert.deepEqual(await found(app, "What about my visa?"), [PASSPORT]);
  assert.equal(embed.timesGiven(VIOLIN), 1);
});

test("a vector that arrives after its memory was forgotten is not stored", async () => {
  const [store, asked, gate] = [faultyStore(), Promise.withResolvers(), Promise.withResolvers()];
  async function embed(texts) {
    asked.resolve();
    await gate.promise;
    return model()(texts);
  }
  const app = setUp({ store, embed });
  const { memories } = await app.memory.remember({ scope, memories: MEMORIES });
  await asked.promise;
  await app.memory.forget({ scope, memoryId: memories[0].id });
  gate.resolve();
  await app.memory.flush();
  assert.deepEqual(Object.keys(await vectorsIn(store)), [KAYAK, PASSPORT]);
  assert.doesNotMatch(await app.rows(), /violin/);
});

for (const { name, ai, createOpenAI } of sdks) {
  test(`${name}: the recipe for embedMany`, async () => {
    await using server = createServer(async (request, response) => {
      const { input, model: used } = await json(request);
      const data = model()(input).map((vector, index) => ({
        object: "embedding",
        index,
        embedding: [...vector],
      }));
      response.setHeader("content-type", "application/json");
      response.end(
        JSON.stringify({ object: "list", model: used, data, usage: { prompt_tokens: 1, total_tokens: 1 } }),
      );
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const openai = createOpenAI({ baseURL: `http://127.0.0.1:${server.address().port}/v1`, apiKey: "test" });

    const embedder = openai.embedding("text-embedding-3-small");
    const app = await filled({
      embed: async (values) => (await ai.embedMany({ model: embedder, values })).embeddings,
    });
    assert.deepEqual(await found(app, FIDDLE), [VIOLIN]);
    assert.deepEqual(app.errors, []);
  });
}
