import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/eventually.ts";
import { startModels } from "../support/models/index.ts";
import { carryover, clientOf, serve, standIn, textsOf, user } from "./kit.ts";

const scope = { userId: "ada" };
const KEY = "tangerine-for-the-tests";
const WORK = "I work at Initech as a tester.";

test("/health answers with a query too, and nothing else answers without the token", async () => {
  await using server = await serve(":memory:");
  const paths = ["/health?probe=1", "/healthy", "/proxy/v1/models"];
  const statuses = await Promise.all(paths.map(async (path) => (await fetch(server.url + path)).status));
  assert.deepEqual(statuses, [204, 401, 401]);
});

test("--llm-url decides what is kept", async () => {
  await using models = await startModels();
  const options = ["--llm-url", `${models.url}/v1/`, "--llm-model", "gpt-4o"];
  await using server = await serve(":memory:", options, { env: { CARRYOVER_LLM_KEY: KEY } });
  models.script(JSON.stringify({ changes: [{ action: "add", text: "Tests software at Initech." }] }));

  const captured = await clientOf(server.url).memory.capture({ scope, messages: [user(WORK)] });
  assert.deepEqual(textsOf(captured), ["Tests software at Initech."]);
  const [{ path, headers, body }] = models.requests;
  assert.deepEqual(
    [path, headers.authorization, body.model],
    ["/v1/chat/completions", `Bearer ${KEY}`, "gpt-4o"],
  );
  assert.deepEqual(await server.stop(), { code: 0, log: "" });
});

test("--embed-url finds a memory by its vector, in whatever order the vectors come", async () => {
  const vectorOf = (text) =>
    /zorp|Initech/.test(text) ? [1, 0, 0] : /tea/.test(text) ? [0, 1, 0] : [0, 0, 1];
  await using api = await standIn(({ body }, response) => {
    const data = JSON.parse(body).input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  const env = { CARRYOVER_EMBED_KEY: "", CARRYOVER_LLM_KEY: KEY, OPENAI_API_KEY: KEY };
  await using server = await serve(":memory:", ["--embed-url", api.url, "--embed-model", "small"], { env });
  const { memory } = clientOf(server.url);
  await memory.remember({ scope, memories: [{ text: WORK }, { text: "I drink tea." }] });

  await eventually(async () => assert.equal(textsOf(await memory.recall({ scope, query: "zorp" }))[0], WORK));
  const [{ url, headers, body }] = api.requests;
  assert.deepEqual([url, headers.authorization, JSON.parse(body).model], ["/embeddings", undefined, "small"]);
});

test("a model that fails leaves the built-in policy, and its key out of the log", async () => {
  await using elsewhere = await standIn((_, response) => response.end());
  const replies = [
    (response) => response.writeHead(401).end(`Incorrect API key provided: ${KEY}`),
    (response) => response.writeHead(307, { location: elsewhere.url }).end(),
    (response) => response.end(KEY),
  ];
  await using api = await standIn((_, response) => replies.shift()(response));
  const options = ["--llm-url", api.url, "--llm-model", "any"];
  await using server = await serve(":memory:", options, { env: { CARRYOVER_LLM_KEY: KEY } });
  for (const userId of ["a", "b", "c"]) {
    const captured = await clientOf(server.url).memory.capture({ scope: { userId }, messages: [user(WORK)] });
    assert.deepEqual(textsOf(captured), [WORK]);
  }
  const { log } = await server.stop();
  assert.match(log, /401, so check CARRYOVER_LLM_KEY.*answered 307.*did not answer with JSON/s);
  assert.doesNotMatch(log, /tangerine/);
  assert.deepEqual(elsewhere.requests, []);
});

test("a wrong model or upstream is named before the server starts", async () => {
  const url = "http://127.0.0.1/v1";
  const cases = [
    [["--llm-url", url], /--llm-model is required/],
    [["--embed-model", "small"], /--embed-url is required/],
    [["--llm-url", url, "--llm-model", "m"], /CARRYOVER_LLM_KEY must be ASCII/],
    [["--upstream", "localhost:8080"], /--upstream takes an http/],
    [["--upstream", `http://ada:${KEY}@127.0.0.1`], /no password/],
    [["--pass-headers", "x-title"], /needs --upstream/],
  ];
  for (const [options, cause] of cases) {
    const env = { CARRYOVER_LLM_KEY: `${KEY}\n${KEY}` };
    const { code, stderr } = await carryover(["serve", "--db", ":memory:", "--port", "0", ...options], {
      env,
    });
    assert.deepEqual([code, cause.test(stderr), stderr.includes(KEY)], [2, true, false], stderr);
  }
});
