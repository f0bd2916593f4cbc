import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import manifest from "../../../package.json" with { type: "json" };
import { pathOf } from "../import/kit.ts";
import { emptyFolder, root, run as runProgram } from "../support/programs.ts";
import { carryover, clientOf, serve, TOKEN, textsOf, user } from "./kit.ts";

const bin = join(root, manifest.bin.carryover);
const scope = { userId: "ada" };
const TEA = "I drink green tea at the café, 绿茶.";

function exportOf(texts: string[]): string {
  const memories = texts.map((text, at) => ({ id: `m${at}`, text, kind: "fact", at: "2026-01-01" }));
  return JSON.stringify({ format: "carryover", version: 1, memories, directives: [] }, null, 2);
}

/** A folder, and the command bound to a database in it and to one user. */
function workplace(t) {
  const { path: folder, [Symbol.dispose]: remove } = emptyFolder();
  t.after(remove);
  const db = join(folder, "memory.sqlite");
  const run = (args: string[], options = {}) => carryover([...args, "--db", db, "--user", "ada"], options);
  async function stored() {
    const memory = createMemory({ store: sqliteStore({ path: db }) });
    return textsOf(await memory.export({ scope }).finally(memory.close));
  }
  return { folder, db, run, stored };
}

test("import, search, export and forget work on one file", async (t) => {
  const { folder, run, stored } = workplace(t);
  const imported = await run(["import", "-"], { input: exportOf([TEA, "Tea \x1b[2Jclears\nthe screen"]) });
  assert.deepEqual([imported.code, imported.stderr], [0, ""]);
  const { stdout } = await run(["search", "tea"]);
  assert.ok(stdout.includes(`m0  2026-01-01  ${TEA}\n`) && stdout.includes("Tea  [2Jclears the screen\n"));

  const out = join(folder, "out.json");
  const [piped] = [await run(["export"]), await run(["export", "--out", out])];
  assert.match(piped.stdout, /^[\n -~]+$/);
  assert.deepEqual(JSON.parse(piped.stdout), JSON.parse(readFileSync(out, "utf8")));
  assert.equal(statSync(out).mode & 0o077, 0);

  assert.equal((await run(["forget", "memory", "m1", "--json"])).stdout, '{"forgotten":1}\n');
  assert.deepEqual(await stored(), [TEA]);
  assert.equal((await run(["forget", "user"])).stdout, "Forgot 1.\n");
});

test("a file gives the same memories however it was saved, or a clear error", async (t) => {
  const { folder, run, stored } = workplace(t);
  const [path, text] = [join(folder, "in.json"), exportOf([TEA]).replaceAll("\n", "\r\n")];
  const utf16 = () => Buffer.from(`\ufeff${text}`, "utf16le");
  const load = (bytes) => {
    writeFileSync(path, bytes);
    return run(["import", path, "--json"]);
  };
  for (const bytes of [`\ufeff${text}`, utf16(), utf16().swap16(), utf16().subarray(2)]) {
    const { memories, unchanged } = JSON.parse((await load(bytes)).stdout);
    assert.equal(memories + unchanged, 1);
  }
  assert.deepEqual(await stored(), [TEA]);
  for (const [bytes, cause] of [
    [Buffer.from(text, "latin1"), /neither UTF-8 nor UTF-16/],
    [text.slice(0, -9), /cut short/],
    ["[]", /not a Carryover export/],
  ]) {
    const { code, stderr } = await load(bytes);
    assert.equal(code, 1);
    assert.match(JSON.parse(stderr).error.message, cause);
  }
});

test("a long import shows progress, and a fault at its end is named and changes nothing", async (t) => {
  const { db, run } = workplace(t);
  const document = JSON.parse(exportOf(["I like tea.", "I like jazz."]));
  const spreadOut = (last) =>
    JSON.stringify({ ...document, memories: [...document.memories, ...last] }).replace(
      "},{",
      `},${" ".repeat(3e6)}{`,
    );
  for (const [last, cause] of [
    [{ text: "Another" }, /have the id `m0`/],
    [{ id: "x", text: "" }, /`text` is empty.*`memories\[2\]`/],
  ]) {
    const failed = await run(["import", "-"], { input: spreadOut([{ ...document.memories[0], ...last }]) });
    assert.deepEqual([failed.code, existsSync(db)], [1, false]);
    assert.match(failed.stderr, cause);
  }
  const { stdout, stderr } = await run(["import", "-", "--json"], { input: spreadOut([]) });
  assert.equal(JSON.parse(stdout).memories, 2);
  assert.match(stderr, /{"progress":{"stage":"writing","done":2,"total":2}}\n$/);
});

test("import names the right --from, and a dry run makes no database", async (t) => {
  const { db, run, stored } = workplace(t);
  const path = pathOf("claude.json");
  assert.match((await run(["import", path])).stderr, /claude\.json is not a Carryover.* --from claude\.\n$/);
  assert.match((await run(["import", `${path}.gone`])).stderr, /cannot be read: ENOENT/);
  const dry = await run(["import", path, "--from", "claude", "--dry-run"]);
  assert.match(dry.stdout, /^Would import: memories 3,/);
  assert.equal(existsSync(db), false);

  assert.match((await run(["import", path, "--from", "claude"])).stdout, /^Imported: memories 3,/);
  assert.equal((await run(["forget", "session", "talk-1"])).stdout, "Forgot 2.\n");
  assert.deepEqual(await stored(), ["I'm vegetarian."]);
});

test("list pages and filters, and get, withdraw, restore and explain tell a person what they need", async (t) => {
  const { run } = workplace(t);
  const document = JSON.parse(exportOf(["I'm vegan.", "I own a boat.", "I play the oboe."]));
  Object.assign(document.memories[0], { kind: "profile", metadata: { app: "web", stars: 4 } });
  Object.assign(document.memories[1], { sessionId: "s1" });
  await run(["import", "-"], { input: JSON.stringify(document) });
  const ids = async (...args) => (await run(["list", ...args])).stdout.match(/^m\d/gm);

  const first = await run(["list", "--limit", "2"]);
  assert.equal(first.stdout, "m2  2026-01-01  I play the oboe.\nm1  2026-01-01  I own a boat.\n");
  assert.deepEqual(await ids(...first.stderr.trim().split(" ").slice(-2)), ["m0"]);
  assert.deepEqual(await ids("--search", "obo"), ["m2"]);
  assert.deepEqual(await ids("--session", "s1"), ["m1"]);
  assert.deepEqual(await ids("--kind", "profile"), ["m0"]);
  assert.deepEqual(await ids("--where", "app=web"), ["m0"]);
  assert.deepEqual(await ids("--where", '{"stars":4}'), ["m0"]);

  assert.equal((await run(["withdraw", "m1"])).stdout, "Withdrew m1  2026-01-01  I own a boat.\n");
  assert.deepEqual(await ids("--withdrawn"), ["m1"]);
  assert.match((await run(["get", "m1"])).stdout, /^Text +I own a boat\.$.*^Sessions +s1$.*^Withdrawn +\d/ms);
  const { stdout } = await run(["explain", "What should I do this weekend?"]);
  assert.match(stdout, /^Shown\. It is in the profile.*\n {2}m0 {2}I'm vegan\.$/m);
  assert.match(stdout, /^Withheld\. It was withdrawn.*\n {2}m1 {2}I own a boat\.$/m);
  await run(["restore", "m1"]);
  assert.deepEqual((await ids()).sort(), ["m0", "m1", "m2"]);
  assert.equal(JSON.parse((await run(["get", "m9", "--json"])).stderr).error.code, "not_found");
});

test("explain reads the scopes that --shared names, and no others", async (t) => {
  const { db, run } = workplace(t);
  for (const [team, day] of Object.entries({ web: "Tuesdays", ios: "Fridays", ops: "Sundays" })) {
    const input = exportOf([`We deploy on ${day}.`]);
    await carryover(["import", "-", "--db", db, "--user", `team:${team}`], { input });
  }
  const { stdout } = await run(["explain", "--shared", "team:web,team:ios", "When do we deploy?"]);
  assert.deepEqual(stdout.match(/\w+days/g).sort(), ["Fridays", "Tuesdays"]);
});

test("an export that the disk cannot hold fails, and leaves the one before it whole", async (t) => {
  const { folder, run } = workplace(t);
  const notes = Array.from({ length: 20 }, (_, at) => `Note ${at}: ${"tea ".repeat(3900)}`);
  await run(["import", "-"], { input: exportOf(notes) });
  writeFileSync(join(folder, "out.json"), "earlier");
  // A limit on the size of a file refuses a write halfway, as a full disk does.
  const limited = (line: string) =>
    runProgram(
      "sh",
      ["-c", `ulimit -f 256; "$0" "$1" export --user ada --db memory.sqlite ${line}`, process.execPath, bin],
      folder,
    );
  await assert.rejects(limited("--out out.json"), { code: 1, stderr: /Cannot write out\.json: EFBIG/ });
  await assert.rejects(limited("> piped.json"), { code: 1, stderr: /EFBIG/ });
  assert.equal(readFileSync(join(folder, "out.json"), "utf8"), "earlier");
  assert.deepEqual(
    readdirSync(folder).filter((name) => name.endsWith(".tmp")),
    [],
  );
});

test("a wrong command line exits with 2 and names the fault", async (t) => {
  const cwd = workplace(t).folder;
  for (const [args, cause, env] of [
    [["serach"], /not a command/],
    [["search", "--usr", "ada"], /--usr/],
    [["search", "tea"], /--user is required/],
    [["forget", "--user", "ada"], /Say what to forget/],
    [["forget", "tenant", "--tenant", "t", "--user", "ada"], /takes no --user/],
    [["import", "--user", "ada", "--from", "gpt", "-"], /--from takes one of chatgpt/],
    [["list", "--user", "ada", "--where", "pinned"], /--where takes/],
    [["serve", "--port", "http"], /--port takes/],
    [["serve", "--port", "0"], /token is required/, { CARRYOVER_TOKEN: "" }],
    [["serve", "--port", "0"], /16 or more/, { CARRYOVER_TOKEN: "short" }],
  ]) {
    const { code, stderr } = await carryover(args, { cwd, env });
    assert.equal(code, 2, stderr);
    assert.match(stderr, cause);
  }
  const missing = await carryover(["search", "--user", "ada", "tea"], { cwd });
  assert.deepEqual([missing.code, /no database/.test(missing.stderr)], [1, true]);
  assert.equal(existsSync(join(cwd, ".carryover")), false);
  assert.match((await carryover(["serve", "--help"])).stdout, /--port N/);
});

test("serve listens on loopback, checks its token, and keeps a turn when it is stopped", async (t) => {
  const { folder, db, stored } = workplace(t);
  const tokenFile = join(folder, "token");
  writeFileSync(tokenFile, Buffer.from(`\ufeff${TOKEN}\r\n`, "utf16le"));
  await using server = await serve(db, ["--token-file", tokenFile], { env: { CARRYOVER_TOKEN: "" } });
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:/);
  assert.equal((await fetch(`${server.url}/health`)).status, 204);

  const search = (env) =>
    carryover(["search", "--url", server.url, "--user", "ada", "tea", "--json"], { env });
  const { error } = JSON.parse((await search({ CARRYOVER_TOKEN: "another" })).stderr);
  assert.equal(error.code, "backend_unauthorized");
  assert.match(error.message, /credentials\. Check CARRYOVER_TOKEN/);
  assert.equal((await search({})).stdout, '{"memories":[]}\n');
  const taken = await carryover(["serve", "--db", db, "--port", new URL(server.url).port]);
  assert.deepEqual([taken.code, /EADDRINUSE/.test(taken.stderr)], [1, true]);

  const headers = { authorization: `Bearer ${TOKEN}`, "content-type": "application/json" };
  const huge = await fetch(`${server.url}/v1/remember`, { method: "POST", headers, body: " ".repeat(9e6) });
  assert.equal((await huge.json()).error.code, "too_large");

  await clientOf(server.url).memory.beginTurn({ scope, messages: [user(TEA)] });
  assert.deepEqual(await server.stop(), { code: 0, log: "" });
  assert.deepEqual(await stored(), [TEA]);
});

test("serve drains due jobs, and can confine its token to a tenant", { timeout: 120_000 }, async () => {
  await using server = await serve(":memory:", ["--drain-seconds", "1", "--tenant", "acme"]);
  const [{ memory }, own] = [clientOf(server.url), { ...scope, tenantId: "acme" }];
  await assert.rejects(memory.export({ scope }), { code: "forbidden" });
  await memory.jobs.enqueueRemember({ scope: own, messages: [user(TEA)], idempotencyKey: "k" });
  while ((await memory.jobs.list({ scope: own })).jobs[0].status !== "succeeded") await sleep(200);
  assert.deepEqual(textsOf(await memory.export({ scope: own })), [TEA]);
});

test("export writes through a link, and never over a database", async (t) => {
  const { folder, db, run, stored } = workplace(t);
  await run(["import", "-"], { input: exportOf([TEA]) });
  const [file, link] = [join(folder, "old.json"), join(folder, "latest.json")];
  writeFileSync(file, "");
  symlinkSync(file, link);
  await run(["export", "--out", link]);
  assert.deepEqual(textsOf(JSON.parse(readFileSync(file, "utf8"))), [TEA]);
  assert.deepEqual(textsOf(JSON.parse((await run(["export", "--out", "-"])).stdout)), [TEA]);

  assert.match((await run(["export", "--out", db])).stderr, /it is a SQLite database/);
  assert.match((await run(["forget", "user", "--user", "bob"])).stderr, /--user is given twice/);
  assert.deepEqual(await stored(), [TEA]);
});
