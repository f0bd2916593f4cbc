import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { indexedDbStore } from "../../src/stores/indexeddb.ts";
import { testConformance } from "../stores/suite.ts";
import { launchChromium } from "../support/browser.ts";
import { bundle } from "../support/tools.ts";

const script = await bundle(join(import.meta.dirname, "../stores/indexeddb-page.ts"));
const browser = await launchChromium();
after(() => browser.close());
const context = await browser.newContext();
await context.route("**", (route) =>
  route.fulfill({ contentType: "text/html", body: "<meta charset=utf-8>" }),
);

async function openTab() {
  const page = await context.newPage();
  await page.goto("http://localhost/");
  await page.addScriptTag({ content: script });
  return page;
}
const [tab, otherTab] = [await openTab(), await openTab()];

testConformance("IndexedDB", (name) =>
  tab.evaluate((name) => conformance[name](indexedDbStore(), indexedDbStore()), name),
);

test("IndexedDB: two tabs create one database and append to one scope, losing nothing", async () => {
  const append = async (writer) => {
    const store = indexedDbStore({ name: "tabs" });
    for (let written = 0; written < 50; ) {
      const { head } = await store.read(scope, 0, 1);
      if (await store.commit(commitOf(scope, head.version, [[`${writer}/${written}`, "text"]]))) written++;
    }
  };
  await Promise.all([tab.evaluate(append, "a"), otherTab.evaluate(append, "b")]);
  const rows = await (await openTab()).evaluate(() => readAll(indexedDbStore({ name: "tabs" }), scope));
  assert.deepEqual(
    rows.map((row) => row.version),
    Array.from({ length: 100 }, (_, index) => index + 1),
  );
});

test("IndexedDB: a commit that fails midway leaves nothing", async () => {
  const outcome = await tab.evaluate(async () => {
    const store = indexedDbStore({ name: "failure" });
    const commit = commitOf(scope, 0, [
      ["key", "text"],
      [null, "no key"],
    ]);
    return [
      await store.commit(commit).catch((error) => error.name),
      await store.commit(commitOf(scope, 0, [["a", ""]])),
      await readAll(store, scope),
    ];
  });
  assert.deepEqual(outcome, ["DataError", true, [{ key: "a", version: 1, value: "" }]]);
});

/** Opens a database as other code would, and gives its version. */
const openRaw = ([name, version]) =>
  new Promise((resolve) => {
    indexedDB.open(name, version).onsuccess = ({ target }) => {
      target.result.close();
      resolve(target.result.version);
    };
  });

test("IndexedDB: the store gives way when another tab deletes or upgrades the database", async () => {
  const store = await tab.evaluateHandle(() => indexedDbStore({ name: "changing" }));
  const write = () =>
    store.evaluate((store) =>
      store.commit(commitOf(scope, 0, [["key", "text"]])).catch((error) => error.code),
    );
  assert.equal(await write(), true);
  await otherTab.evaluate(
    () => new Promise((resolve) => indexedDB.deleteDatabase("changing").addEventListener("success", resolve)),
  );
  assert.equal(await write(), true);
  assert.equal(await otherTab.evaluate(openRaw, ["changing", 2]), 2);
  assert.equal(await write(), "unsupported_format");
});

test("IndexedDB: other code's database is refused", async () => {
  await tab.evaluate(openRaw, ["theirs", 1]);
  await assert.rejects(
    tab.evaluate(() => readAll(indexedDbStore({ name: "theirs" }), scope)),
    /belongs to other code/,
  );
});

test("IndexedDB: on a server, first use names the cause", async () => {
  const filter = { tenant: null, user: null, dueBy: null };
  await assert.rejects(async () => indexedDbStore().list(filter), { code: "no_store" });
});
