import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serveBuilt } from "../runtimes/vite.ts";
import { launchChromium } from "../support/browser.ts";
import { packedProject } from "../support/packed.ts";

const site = await serveBuilt(packedProject("npm/test/runtimes/fixtures/page"));
after(site.close);

async function openTab(context) {
  const page = await context.newPage();
  await page.goto(site.url);
  return page;
}

test("a Vite build remembers from two tabs at once, and recalls once both are closed", async () => {
  await using browser = await launchChromium();
  const context = await browser.newContext();
  const scope = { userId: "ann" };
  const write = async ([scope, pet]) => {
    for (let n = 0; n < 20; n++) await memory.remember({ scope, text: `My ${pet} knows trick ${n}.` });
  };
  const tabs = [await openTab(context), await openTab(context)];
  await Promise.all([tabs[0].evaluate(write, [scope, "dog"]), tabs[1].evaluate(write, [scope, "parrot"])]);
  for (const tab of tabs) await tab.close();

  const tab = await openTab(context);
  const { memories } = await tab.evaluate((scope) => memory.export({ scope }), scope);
  assert.equal(memories.length, 40);
  const recall = await tab.evaluate((scope) => memory.recall({ scope, query: "parrot trick 17" }), scope);
  // The newest statement that differs only in its number counts as an update, and goes first.
  const [update, asked] = recall.memories.map((memory) => memory.text);
  assert.deepEqual([update, asked], ["My parrot knows trick 19.", "My parrot knows trick 17."]);
});

test("if the wasm does not arrive, the turn goes ahead, and a later call loads it", async () => {
  await using browser = await launchChromium();
  const tab = await openTab(await browser.newContext());
  await tab.route("**/*.wasm", (route) => route.abort(), { times: 1 });
  const request = { scope: { userId: "ann" }, messages: [{ role: "user", content: "I live in Lisbon." }] };
  const turn = await tab.evaluate((request) => memory.beginTurn(request), request);
  assert.deepEqual([turn.messages, turn.turnId], [request.messages, ""]);
  const { memories } = await tab.evaluate((request) => memory.capture(request), request);
  assert.equal(memories.length, 1);
});
