import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { globSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory, inMemoryStore } from "carryover";
import { createHandler, toNodeListener } from "carryover/server";
import { sqliteStore } from "carryover/sqlite";
import { launchChromium } from "../support/browser.ts";
import { eventually } from "../support/eventually.ts";
import { assertExtends, blocksIn, startModels } from "../support/models/index.ts";
import { packedProject } from "../support/packed.ts";
import { root } from "../support/programs.ts";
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
    url,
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
  const say = (content) =>
    JSON.stringify({ chatId: crypto.randomUUID(), messages: [{ role: "user", content }] });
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

/** The app in a new Chromium. Disposing of it fails the test if a page logged an error. */
async function openApp(url: string, options = {}) {
  const browser = await launchChromium();
  const page = await browser.newPage(options);
  const problems = [];
  page.on(
    "console",
    (message) => message.type() === "error" && problems.push(`${message.text()} ${message.location().url}`),
  );
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(url);

  const heading = (name) => page.getByRole("heading", { name, exact: true }).waitFor();
  return {
    page,
    heading,
    /** Follows a link, and waits for the page of that title. */
    async open(name, title = name) {
      await page.getByRole("link", { name, exact: true }).click();
      await heading(title);
    },
    /** Sends a message, and gives the model's request for it. A chat's first one needs a title. */
    async say(text, title?) {
      const [count, answer] = [models.requests.length, `Answer ${models.requests.length}.`];
      models.script(answer, ...(title ? [title] : []));
      // Text that is typed before React has taken over the page does not enable the button.
      await eventually(async () => {
        await page.getByLabel("Message").clear();
        await page.getByLabel("Message").fill(text);
        assert.ok(await page.getByRole("button", { name: "Send" }).isEnabled());
      });
      await page.keyboard.press("Enter");
      await page.locator('[aria-busy="false"]', { hasText: answer }).waitFor();
      if (title) await heading(title);
      return models.requests[count];
    },
    lists: (texts) =>
      eventually(async () => assert.deepEqual(await page.locator("main li form > p").allInnerTexts(), texts)),
    press: (name, hasText) => page.locator("main li", { hasText }).getByRole("button", { name }).click(),
    async [Symbol.asyncDispose]() {
      await browser.close();
      assert.deepEqual(problems, []);
    },
  };
}

test("the app keeps only the user's own words, dated by their day, and a deleted chat takes its memories along", async () => {
  // At any hour, one of these two is on another day than UTC.
  const timeZone = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
  await using next = await start();
  await using app = await openApp(next.url, { timezoneId: timeZone });
  const first = await app.say("I love lentils.", "Lentils");
  assert.match(first.raw, /I live in Oslo/);
  await app.say("I live in Lisbon.");

  await app.open("New chat");
  const asked = await app.say("How should I cook lentils tonight?", "Dinner");
  const today = new Date().toLocaleDateString("en-CA", { timeZone });
  assert.match(blocksIn(asked).join(), new RegExp(`${today}\\n- I love lentils`));
  assert.match(models.requests.at(-1).raw, /Give a title/);
  assert.equal(lastBlock(), "");
  await app.page.reload();
  assertExtends(asked, await app.say("I live in Lisbon."));

  await app.open("Temporary chat");
  assert.deepEqual(blocksIn(await app.say("I play the cello. Where do I live?")), []);
  await app.open("Manage memory");
  await app.lists(["I live in Lisbon.", "I love lentils."]);

  await app.open("Lentils");
  await app.page.getByRole("button", { name: "Delete chat" }).click();
  await app.heading("New chat");
  assert.deepEqual(await app.page.locator("nav li").allInnerTexts(), ["Dinner"]);
  await app.open("Manage memory");
  await app.lists(["I live in Lisbon."]);
});

test("the memory page searches, pages, edits, withdraws, restores and erases, and the next chat follows", async () => {
  await using next = await start();
  await using app = await openApp(next.url);
  const { page, lists, press } = app;
  await app.say("I am allergic to sesame.", "Allergy");
  const [{ value: secret }] = await page.context().cookies();
  const others = createMemory({ store: sqliteStore({ path: join(cwd, ".carryover/memory.sqlite") }) });
  const scope = { userId: createHash("sha256").update(secret).digest("hex") };
  const pans = Array.from({ length: 11 }, (_, n) => `I own pan number ${n}.`);
  for (const text of pans) await others.remember({ scope, text });
  await others.remember({ scope: { userId: "someone else" }, text: "I am allergic to kiwi." });
  await others.close();

  await app.open("Manage memory");
  await lists(pans.slice(1).reverse());
  await app.open("Older", "Manage memory");
  await lists([pans[0], "I am allergic to sesame."]);
  await page.getByLabel("Search").fill("allerg");
  await page.keyboard.press("Enter");
  await lists(["I am allergic to sesame."]);

  await press("Edit", "sesame");
  await page.getByLabel("Memory text").fill(" ");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("That text is empty or too long.").waitFor();
  await page.getByLabel("Memory text").fill("I am allergic to peanuts.");
  await page.getByRole("button", { name: "Save" }).click();
  await lists(["I am allergic to peanuts."]);

  const nextBlock = async (title) => {
    await app.open("New chat");
    const request = await app.say("What snack should I make?", title);
    await app.open("Manage memory");
    return blocksIn(request).join();
  };
  await press("Withdraw", "peanuts");
  await lists([]);
  assert.doesNotMatch(await nextBlock("Snack"), /peanuts|sesame/);
  await app.open("Show withdrawn", "Withdrawn memories");
  await press("Restore", "peanuts");
  await lists([]);
  assert.match(await nextBlock("Another snack"), /peanuts/);

  await press("Erase", "number 10");
  await page.getByText("number 10").waitFor({ state: "detached" });
  assert.doesNotMatch(await nextBlock("A third snack"), /number 10/);
});

test("all the code in the manual's walk through the app is the app's own", () => {
  const squeezed = (text) => text.replace(/\s+/g, "");
  const read = (path) => readFileSync(join(root, path), "utf8");
  const source = squeezed(globSync("examples/next/{app,lib}/**/*.ts*", { cwd: root }).map(read).join(""));
  const pieces = read("docs/chat-app.md").match(/(?<=```ts\n).*?(?=```)/gs);
  assert.deepEqual(
    pieces.filter((piece) => !source.includes(squeezed(piece))),
    [],
  );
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
