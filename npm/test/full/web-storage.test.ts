// The demo, and so the package, in Firefox, and where a browser really blocks storage or has no room.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { serveBuilt } from "../runtimes/vite.ts";
import { launchChromiumProfile } from "../support/browser.ts";
import { eventually } from "../support/eventually.ts";
import { launchFirefox } from "../support/firefox.ts";
import { packedProject } from "../support/packed.ts";
import { emptyFolder } from "../support/programs.ts";

const site = await serveBuilt(packedProject("examples/web"));
after(site.close);

/** Opens the demo in a page of either browser. */
async function openDemo(page) {
  await page.goto(`${site.url}?timeoutMs=60000`);
  const textOf = (selector) =>
    [...document.querySelectorAll(selector)].map((it) => it.textContent).join("\n");
  return {
    shows: (selector, pattern) =>
      eventually(async () => assert.match(await page.evaluate(textOf, selector), pattern)),
    click: (selector) => page.evaluate((selector) => document.querySelector(selector).click(), selector),
    say: (text) =>
      page.evaluate((text) => {
        document.querySelector("#message").value = text;
        document.querySelector("#composer").requestSubmit();
      }, text),
  };
}

async function chatsWithoutStorage(page) {
  const { shows, say } = await openDemo(page);
  await shows("#refusal", /blocks storage/);
  await say("My husband is called Tom.");
  await shows("#messages", /Waiting to be saved.*without new memory.*blocks storage.*Thanks for telling me/s);
}

/** Takes up the quota, in ever smaller pieces. They go in the store's own database, whose file may have room to spare. */
async function fillStorage() {
  const opening = indexedDB.open("carryover");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const write = (change) =>
    new Promise((resolve) => {
      const transaction = opening.result.transaction("rows", "readwrite");
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
      change(transaction.objectStore("rows"));
    });
  const add = (size) => {
    const value = crypto.getRandomValues(new Uint8Array(size));
    return write((rows) => rows.add({ name: "ballast", key: crypto.randomUUID(), value }));
  };
  // After a refusal, Firefox spends a transaction on tidying up, which may free a little.
  const addAgain = (size) => write(() => {}).then(() => add(size));
  for (const size of [65_536, 4096, 256, 16]) {
    for (let refusals = 0; refusals < 4; ) refusals = (await addAgain(size)) ? 0 : refusals + 1;
  }
  globalThis.makeRoom = () => write((rows) => rows.delete(IDBKeyRange.bound(["ballast"], ["ballast", []])));
}

async function waitsForRoom({ shows, say, click }, makeRoom) {
  await say("My husband is called Tom.");
  await shows("#notice", /storage is full\. 1 message waits/);
  await shows("#messages", /Waiting to be saved.*Recalled \d.*Thanks for telling me/s);
  await shows("#memories", /^(?!.*Tom).*sesame/s);
  await makeRoom();
  await click("#retry");
  await shows(".receipt", /Saved: “My husband is called Tom.”/);
  await shows("#memories", /Tom/);
}

test("Firefox saves, withdraws and recalls by meaning after a restart, and holds a write while storage is full", async () => {
  using profile = emptyFolder();
  const preferences = { "dom.quotaManager.temporaryStorage.fixedLimit": 2048 };
  {
    await using firefox = await launchFirefox(profile.path, preferences);
    const { shows, say } = await openDemo(firefox);
    await say("I have a dog called Pixel.");
    await say("Please forget my allergy.");
    await shows(".receipt", /Saved: .*Pixel.*Withdrawn: .*sesame/s);
    assert.deepEqual(firefox.problems, []);
  }
  await using firefox = await launchFirefox(profile.path, preferences);
  const demo = await openDemo(firefox);
  await demo.say("Which pet is mine?");
  await demo.shows("#prompt mark", /^(?!.*sesame).*Pixel/s);
  await demo.shows("#memories .shown", /Pixel[^“]*?in meaning/);
  await demo.click('[aria-label^="Restore"]');
  await demo.shows("#memory-count", /^12 in use$/);

  await demo.click("#new-chat");
  await firefox.evaluate(fillStorage);
  await waitsForRoom(demo, () => firefox.evaluate(() => makeRoom()));
  assert.deepEqual(firefox.problems, []);
});

test("Firefox with site data blocked: the chat goes on, and says why nothing is saved", async () => {
  using profile = emptyFolder();
  await using firefox = await launchFirefox(profile.path, { "network.cookie.cookieBehavior": 2 });
  await chatsWithoutStorage(firefox);
});

test("Chromium with site data blocked: the chat goes on, and says why nothing is saved", async () => {
  using profile = emptyFolder();
  mkdirSync(join(profile.path, "Default"));
  const preferences = { profile: { default_content_setting_values: { cookies: 2 } } };
  writeFileSync(join(profile.path, "Default/Preferences"), JSON.stringify(preferences));
  await using context = await launchChromiumProfile(profile.path);
  await chatsWithoutStorage(await context.newPage());
});

test("Chromium with its quota used up: a write waits, and is saved once there is room", async () => {
  using profile = emptyFolder();
  await using context = await launchChromiumProfile(profile.path);
  const page = await context.newPage();
  const devTools = await context.newCDPSession(page);
  const setQuota = (quotaSize) =>
    devTools.send("Storage.overrideQuotaForOrigin", { origin: new URL(site.url).origin, quotaSize });
  await setQuota(500_000);
  const demo = await openDemo(page);
  await demo.shows("#memories", /force-with-lease/);
  await page.evaluate(fillStorage);
  await waitsForRoom(demo, () => setQuota(50_000_000));
});
