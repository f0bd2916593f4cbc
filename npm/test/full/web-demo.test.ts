import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { serveBuilt } from "../runtimes/vite.ts";
import { launchChromium } from "../support/browser.ts";
import { eventually } from "../support/eventually.ts";
import { packedProject, typeCheck } from "../support/packed.ts";

const project = packedProject("examples/web");
const site = await serveBuilt(project);
after(site.close);
const browser = await launchChromium();
after(() => browser.close());

const DINNER = "What should I cook for dinner?";

/** The demo in a new profile. Disposing of it fails the test if the page logged a problem or reached outside. */
async function openDemo({ timeoutMs = 60_000, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1360, height: 820 }, ...options });
  const page = await context.newPage();
  const problems = [];
  page.on("console", (message) => /error|warning/.test(message.type()) && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(site.url) || problems.push(request.url()));

  const button = (name) => page.getByRole("button", { name });
  const shows = (selector, pattern) =>
    eventually(async () => assert.match((await page.locator(selector).allInnerTexts()).join("\n"), pattern));
  await page.goto(`${site.url}?timeoutMs=${timeoutMs}`);
  await shows("#memories", /sesame/);
  return {
    page,
    button,
    shows,
    choose: (name) => page.getByRole("radio", { name }).check(),
    async say(text) {
      await page.getByRole("textbox", { name: "Message" }).fill(text);
      await page.keyboard.press("Enter");
    },
    async [Symbol.asyncDispose]() {
      await context.close();
      assert.deepEqual(problems, []);
    },
  };
}

test("the demo type-checks", () => typeCheck(project));

test("by keyboard, the first step shows the block, and the slider changes what fits", async () => {
  await using demo = await openDemo();
  const { page, shows } = demo;
  const tabTo = async (selector) => {
    for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses++) {
      assert.ok(presses < 12, `Tab does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("#steps button");
  await page.keyboard.press("Enter");
  await shows("#prompt mark", /<memory>.*sesame.*<\/memory>/s);
  await shows("#fit", /[1-9] fitted.*[1-9] dropped/s);
  await shows("#trace", /block/);

  await tabTo("#budget");
  await page.keyboard.press("End");
  await shows("#fit", /\b0 dropped/);
  await page.keyboard.press("Home");
  await eventually(async () => assert.ok(/(\d+) tokens/.exec(await page.innerText("#fit"))[1] <= 60));
  assert.equal(await page.locator(".reply").count(), 1);
});

for (const [health, code] of Object.entries({
  Slow: "timeout",
  Failing: "backend_failed",
  Garbled: "backend_bad_reply",
})) {
  test(`${health}: the chat carries on, and recalls again once the backend is healthy`, async () => {
    await using demo = await openDemo({ timeoutMs: 5000 });
    await demo.choose(health);
    await demo.say(DINNER);
    await demo.shows(".reply", new RegExp(`without memory: ${code}.*general answer`, "s"));
    await demo.shows("#trace", new RegExp(code));
    assert.equal(await demo.page.locator("#prompt mark").count(), 0);
    await demo.choose("Healthy");
    await demo.say(DINNER);
    await demo.shows(".reply", /Recalled \d.*sesame/s);
  });
}

test("the tour carries a fact into a new chat, has a directive hold a push, and outlasts an outage", async () => {
  await using demo = await openDemo();
  await demo.button("Remember").click();
  await demo.shows("#memories", /Pixel/);
  await demo.button("Ask in a new chat").click();
  await demo.shows("#messages", /^What is my dog called\?.*Pixel/s);

  await demo.button("Trip a directive").click();
  await demo.shows(".reply", /--force\nHeld by a directive.*--force-with-lease\nRan.*Pushed/s);
  await demo.shows("#prompt mark", /<directives>.*colleague/s);

  await demo.button("Break the backend").click();
  await demo.shows(".reply", /without memory: backend_failed.*general answer/s);
  assert.doesNotMatch(await demo.page.innerText("#memories"), /Push my branch/);
});

test("a memory with HTML stays text, outlasts a reload, is one user's, and can be edited, exported and forgotten", async () => {
  await using demo = await openDemo();
  const { page, button, shows, say, choose } = demo;
  await say("My dog is called <img src=x onerror=console.error(1)> Pixel.");
  await shows("#memories", /<img src=x/);
  await page.reload();
  await shows("#memories", /<img src=x/);
  await say("What is my dog called?");
  await shows("#prompt mark", /&lt;img src=x/);
  await shows(".reply", /<img src=x.*Pixel/);
  assert.equal(await page.locator("main img").count(), 0);

  await choose("Ben");
  await shows("#memories", /^(?!.*Pixel).*lactose/s);
  await say("What is my dog called?");
  await shows("#prompt mark", /^(?!.*Pixel).*lactose/s);
  await choose("Ada");

  await button("Edit: My dog").click();
  await page.getByRole("textbox", { name: "Memory text" }).fill("My dog is called Biscuit.");
  await page.keyboard.press("Enter");
  await shows("#memories", /^(?!.*Pixel).*Biscuit/s);

  const [download] = await Promise.all([page.waitForEvent("download"), button("Export").click()]);
  const { memories } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.ok(memories.some(({ text }) => text === "My dog is called Biscuit."));

  await choose("Failing");
  await button("Forget: My dog").click();
  await shows("#refusal", /503/);
  await choose("Healthy");
  for (const name of ["Forget: My dog", "Forget: I'm allergic"]) await button(name).click();
  await shows("#memories", /^(?!.*(Biscuit|sesame)).*Lisbon/s);
  await page.reload();
  await shows("#memories", /^(?!.*(Biscuit|sesame)).*Lisbon/s);
  await button("Reset").click();
  await shows("#memories", /sesame/);
});

test("nothing overflows a phone in the dark", async () => {
  await using demo = await openDemo({ viewport: { width: 340, height: 700 }, colorScheme: "dark" });
  await demo.say(DINNER);
  await demo.shows(".reply", /sesame/);
  const overflowing = await demo.page.$$eval("html, .panel, .scrolls", (elements) =>
    elements
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map(({ outerHTML }) => outerHTML.slice(0, 60)),
  );
  assert.deepEqual(overflowing, []);
});
