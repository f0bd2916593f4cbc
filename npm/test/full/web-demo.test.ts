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

  const questions = [];
  page.on("dialog", (dialog) => (questions.shift() ?? ((it) => it.accept()))(dialog));

  const button = (name) => page.getByRole("button", { name });
  const shows = (selector, pattern) =>
    eventually(async () => assert.match((await page.locator(selector).allInnerTexts()).join("\n"), pattern));
  await page.goto(`${site.url}?timeoutMs=${timeoutMs}`);
  await shows("#memories", /sesame/);
  return {
    page,
    button,
    shows,
    /** Answers the page's next question with Cancel. Any other gets OK. */
    declineNext: () => questions.push((dialog) => dialog.dismiss()),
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

test("an earlier block is labelled as such, and the slider changes only the latest", async () => {
  await using demo = await openDemo();
  await demo.say(DINNER);
  await demo.say("What should I do this weekend?");
  await demo.shows('.reply[aria-busy="false"]', /Recalled.*Recalled/s);
  const earlier = await demo.page.innerText("#prompt mark.earlier");
  assert.match(earlier, /^Added on an earlier turn.*sesame/s);
  await demo.page.locator("#budget").fill("60");
  await eventually(async () =>
    assert.ok((/(\d+) tokens/.exec(await demo.page.innerText("#fit"))?.[1] ?? 0) <= 60),
  );
  assert.equal(await demo.page.innerText("#prompt mark.earlier"), earlier);
  await demo.shows("#memories .earlier", /sesame.*Shown earlier/s);
});

for (const [health, words] of Object.entries({
  Slow: "did not answer in time",
  Failing: "store is not working",
  Garbled: "store is not working",
})) {
  test(`${health}: the chat carries on, and what waited is saved once the store is healthy`, async () => {
    await using demo = await openDemo({ timeoutMs: 2000 });
    await demo.choose(health);
    for (const text of ["My husband is called Tom.", DINNER, "I play the cello."]) await demo.say(text);
    assert.equal(await demo.page.locator(".said").count(), 3);
    await demo.shows(".reply", new RegExp(`without new memory.*${words}.*general answer`, "s"));
    await demo.shows(".receipt", /\nNot saved: it is a question\nWaiting to be saved$/);
    await demo.shows("#notice", /messages? waits? in this tab/);
    assert.equal(await demo.page.locator("#prompt mark").count(), 0);

    await demo.choose("Healthy");
    await demo.shows(".receipt", /^Saved: .*Tom.*\nNot saved: it is a question\nSaved: .*cello.*$/);
    await demo.page.reload();
    await demo.shows("#memories", /cello.*Tom/s);
  });
}

test("the tour does what its steps say, and does the same after Reset", async () => {
  await using demo = await openDemo();
  const { page, button, shows } = demo;
  for (let round = 0; round < 2; round++) {
    await button(/^\S* ?Recall/).click();
    await shows("#memories", /sesame.*Shown\. It is in the profile/s);
    await shows("#memories .dropped", /token budget/);
    await button("Remember").click();
    await shows(
      "#messages",
      /Saved: “I have a dog called Pixel.”.*Thanks for telling me: “I have a dog called Pixel.”$/s,
    );
    await button("Ask in other words").click();
    await shows("#messages", /^Which pet is mine.*Best match: “I have a dog called Pixel.” .*in meaning/s);
    await button("Take it back").click();
    await shows("#messages", /Withdrawn: “I have a dog called Pixel.”.*1 saved note was withdrawn/s);
    await shows("#memories .withdrawn", /Pixel.*Restore/s);
    await button("Trip a directive").click();
    await shows(".reply", /--force\s+Held by a directive.*--force-with-lease\s+Ran.*Pushed/s);
    await shows("#trace", /directive\s+held a command/);
    await button("Break the store").click();
    await shows(".receipt", /Waiting to be saved/);

    await demo.choose("Healthy");
    await shows("#memories", /Tom/);
    demo.declineNext();
    await button("Reset").click();
    assert.equal(await page.locator("#steps .tried").count(), 6);
    await button("Reset").click();
    await shows("#memories", /^(?!.*(Pixel|Tom)).*sesame/s);
  }
});

test("the chat tells what really happened to a message or a command", async () => {
  await using demo = await openDemo();
  const exchange = async (text, pattern) => {
    await demo.say(text);
    await demo.shows(
      '.said:nth-last-child(3), .receipt:nth-last-child(2), .reply[aria-busy="false"]:last-child',
      pattern,
    );
  };
  await exchange("I do push-ups every morning.", /Saved: “I do push-ups.*Thanks for telling me/s);
  await exchange("what is the capital of Peru", /Not saved: it is a question.*a real model would/s);
  await exchange("Please forget my trombone.", /Nothing has been withdrawn.*no saved note matched/s);
  await demo.choose("Failing");
  await exchange("Please forget my allergy.", /Nothing has been withdrawn.*could not be reached/s);
  await exchange("Push my branch.", /--force\s+Ran unchecked/);
  await demo.shows("#trace", /directive\s+could not be checked/);
  await demo.choose("Healthy");
  await exchange("Push my branch.", /Held by a directive/);
  await exchange("Push my branch.", /read the directive above.*--force-with-lease\s+Ran/s);
});

test("nothing of Ada's stays under Ben's name, even in mid-answer", async () => {
  await using demo = await openDemo();
  const { page, shows, say, choose } = demo;
  await say(DINNER);
  await shows("#prompt", /sesame/);
  await choose("Slow");
  await say("My husband is called Tom.");
  await say("I play the cello.");
  await page.fill("#message", "My draft");
  await choose("Ben");
  const ofAda = /sesame|Tom|cello|Lisbon/;
  assert.doesNotMatch(await page.innerText("main"), ofAda);
  assert.equal(await page.inputValue("#message"), "");

  await choose("Healthy");
  await say(DINNER);
  await shows(".reply", /lactose/);
  assert.doesNotMatch(await page.innerText("main"), ofAda);
  await page.reload();
  await shows("#memories", /lactose/);
  await choose("Ada");
  await shows("#memories", /cello.*Tom/s);
});

test("a memory with HTML stays text, and can be edited, exported, withdrawn, restored and erased", async () => {
  await using demo = await openDemo();
  const { page, button, shows, say, choose } = demo;
  await say("My dog is called <img src=x onerror=console.error(1)> Pixel.");
  await shows("#memories", /<img src=x/);
  await button("New chat").click();
  await say("What is my dog called?");
  await shows("#prompt mark", /&lt;img src=x/);
  await shows(".reply .text", /<img src=x.*Pixel/);
  assert.equal(await page.locator("main img").count(), 0);

  const rows = () => page.locator("#memories .text").allInnerTexts();
  const before = await rows();
  const editor = page.getByRole("textbox", { name: "Memory text" });
  await button("Edit: I live in Lisbon").click();
  await editor.fill("I live on the moon.");
  await button("Cancel").click();
  await button("Edit: I live in Lisbon").click();
  await editor.fill("I live in Porto.");
  await choose("Failing");
  await button("Save").click();
  await shows("#memories", /Not done\. The store is not working/);
  assert.equal(await editor.inputValue(), "I live in Porto.");
  await choose("Healthy");
  await button("Save").click();
  const edited = before.map((text) => (text.includes("Lisbon") ? "I live in Porto." : text));
  await eventually(async () => assert.deepEqual(await rows(), edited));

  const [download] = await Promise.all([page.waitForEvent("download"), button("Export").click()]);
  const { memories } = JSON.parse(readFileSync(await download.path(), "utf8"));
  assert.ok(memories.some(({ text }) => text === "I live in Porto."));

  await button("Forget: My dog").dblclick({ delay: 150 });
  await shows("#memory-count", /^11 in use, 1 withdrawn$/);
  await button("Restore: My dog").click();
  await button("Forget: I'm allergic").click();
  await button("Erase: I'm allergic").click();
  await shows("#memory-count", /^11 in use$/);
  await page.reload();
  await shows("#memories", /^(?!.*sesame).*Pixel/s);
});

test("a long memory stays a small row, and dates are the reader's own", async () => {
  // At any hour, one of these two is on another day than UTC.
  const timeZone = new Date().getUTCHours() < 11 ? "Pacific/Pago_Pago" : "Pacific/Kiritimati";
  await using demo = await openDemo({ timezoneId: timeZone });
  await demo.button("Edit: I live in Lisbon").click();
  await demo.page.getByRole("textbox", { name: "Memory text" }).fill("I keep bees. ".repeat(1100));
  await demo.button("Save").click();
  await demo.shows("#memories .text", /I keep bees/);
  const row = demo.page.locator("#memories li", { hasText: "I keep bees" });
  assert.ok((await row.boundingBox()).height < 160);
  const at = new Date(await row.locator("time").getAttribute("datetime"));
  assert.equal(
    await row.locator("time").innerText(),
    at.toLocaleDateString("en", { day: "numeric", month: "short", timeZone }),
  );
});

/** The elements that are wider than their place, and the words that are broken across lines. */
function layoutFaults() {
  const faults = [...document.querySelectorAll("html, .panel, .scrolls")]
    .filter((element) => element.scrollWidth > element.clientWidth)
    .map(({ outerHTML }) => outerHTML.slice(0, 60));
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    for (const { 0: word, index } of text.data.matchAll(/\p{L}+/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) faults.push(word);
    }
  }
  return faults;
}

test("on a phone and with large text, the message box is in view and no word is broken", async () => {
  await using demo = await openDemo({ viewport: { width: 390, height: 720 }, colorScheme: "dark" });
  const { page } = demo;
  await demo.say(DINNER);
  await demo.shows('.reply[aria-busy="false"]', /sesame/);
  for (const [width, fontSize] of [
    [390, "100%"],
    [340, "100%"],
    [390, "200%"],
    [1360, "200%"],
  ]) {
    await page.setViewportSize({ width, height: 720 });
    await page.evaluate(
      (fontSize) => Object.assign(document.documentElement.style, { fontSize }) && scrollTo(0, 0),
      fontSize,
    );
    assert.deepEqual(await page.evaluate(layoutFaults), [], `${width} px at ${fontSize}`);
    const { y, height } = await page.locator("#message").boundingBox();
    assert.ok(y > 0 && y + height <= 720, `${width} px at ${fontSize}`);
  }
});
