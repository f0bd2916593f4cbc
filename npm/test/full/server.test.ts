import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { promisify } from "node:util";
import { apiSuite } from "../server/api.ts";
import { clientOf, serve, TOKEN } from "../server/kit.ts";
import { blocksIn, startModels } from "../support/models/index.ts";
import { startPostgres } from "../support/postgres.ts";
import { emptyFolder, root, run } from "../support/programs.ts";

/** `make test-all` installs it. */
const VENV = join(root, "target/schemathesis");

describe("carryover serve on Postgres", () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let server: Awaited<ReturnType<typeof serve>>;
  before(async () => {
    postgres = await startPostgres();
    server = await serve(await postgres.createDatabase());
  });
  after(async () => {
    const stopped = await server.stop();
    await postgres.stop();
    assert.deepEqual(stopped, { code: 0, log: "" });
  });
  apiSuite(() => clientOf(server.url));
});

test("Python's openai and anthropic packages get memory by proxy, for 50 users at once", async () => {
  await using models = await startModels();
  await using server = await serve(":memory:", ["--upstream", models.url]);
  const env = { CARRYOVER_URL: server.url, CARRYOVER_TOKEN: TOKEN, no_proxy: "127.0.0.1" };
  const printed = await run(join(VENV, "bin/python"), ["-B", "npm/test/full/proxy_users.py"], root, env);
  assert.deepEqual(JSON.parse(printed), Array(100).fill("OK."));

  // Each user has a key of their own, which tells whose request this is.
  const seen = models.requests.map((request) => {
    const { authorization, "x-api-key": key = authorization } = request.headers;
    const shown = [
      ...blocksIn(request)
        .join()
        .matchAll(/Pet(\d+)x/g),
    ].map(([, owner]) => owner);
    assert.doesNotMatch(JSON.stringify(request.headers), new RegExp(`carryover|${TOKEN}`));
    return { user: /key-(\d+)/.exec(key)[1], shown, kind: `${request.api} ${Boolean(request.body.stream)}` };
  });
  for (const { shown } of seen.slice(0, 50)) assert.deepEqual(shown, []);
  for (const { user, shown } of seen.slice(50)) assert.deepEqual(shown, [user]);
  assert.deepEqual([seen.length, new Set(seen.map(({ kind }) => kind)).size], [100, 6]);
  assert.deepEqual(await server.stop(), { code: 0, log: "" });
});

test("schemathesis finds no server error, and no departure from the OpenAPI file", async () => {
  using folder = emptyFolder();
  await using server = await serve(join(folder.path, "memory.sqlite"));
  const options = [
    ["run", join(root, "openapi.json"), "--url", server.url, "--header", `Authorization: Bearer ${TOKEN}`],
    // A schema cannot say every rule, such as "either `memories` or `text`", so a request that fits may be refused.
    ["--checks", "all", "--exclude-checks", "positive_data_acceptance"],
    ["--phases", "examples,coverage,fuzzing", "--max-examples", "5", "--seed", "1", "--no-color"],
    ["--suppress-health-check", "all"],
  ];
  const env = { ...process.env, no_proxy: "127.0.0.1" };
  const fuzzing = promisify(execFile)(join(VENV, "bin/schemathesis"), options.flat(), {
    cwd: folder.path,
    env,
  });
  const { stdout } = await fuzzing.catch((failure) => assert.fail(failure.stdout + failure.stderr));
  assert.match(stdout, /\d{3,} generated/);
  // `finishTurn` reports an unknown turn, and does not fail.
  const { code, log } = await server.stop();
  assert.deepEqual([code, log.replaceAll(/^carryover: not_found: No turn .*\n/gm, "")], [0, ""]);
});
