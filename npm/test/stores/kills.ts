import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { Died, scope, startInstance, textsOf } from "./instances.ts";
import { seeded } from "./kit.ts";

/** Writes and forgets in a new process until it is killed, and gives what was acknowledged. */
async function workUntilKilled(path: string, seed: number) {
  const random = seeded(seed * 7919);
  const [fatalStep, delay] = [random(8), random(12)];
  const acknowledged = { kept: [] as string[], forgotten: [] as string[] };
  const instance = await startInstance(path);
  try {
    for (let step = 0; ; step++) {
      if (step === fatalStep) sleep(delay).then(instance.kill);
      const [kept, doomed] = ["kept", "doomed"].map((fate) => `Note ${seed}x${step} is ${fate}.`);
      const { memories } = await instance.call("remember", { memories: [{ text: kept }, { text: doomed }] });
      acknowledged.kept.push(kept);
      await instance.call("forget", { memoryId: memories[1].id });
      acknowledged.forgotten.push(doomed);
    }
  } catch (error) {
    if (!(error instanceof Died)) throw error;
    return acknowledged;
  } finally {
    await instance.kill();
  }
}

/** Kills writers at seeded points. No acknowledged write may be lost, and no acknowledged forget undone. */
export async function checkKills(kills: number, newPath: () => string): Promise<void> {
  let [path, kept, forgotten, checked] = ["", [] as string[], [] as string[], 0];
  for (let seed = 0; seed < kills; seed += 2) {
    // Starting afresh now and then lets some kills land while the file is being created.
    if (seed % 20 === 0) [path, kept, forgotten] = [newPath(), [], []];
    // Two at once, so that one often dies while the other waits for its lock.
    for (const acknowledged of await Promise.all(
      [seed, seed + 1].map((each) => workUntilKilled(path, each)),
    )) {
      kept.push(...acknowledged.kept);
      forgotten.push(...acknowledged.forgotten);
      checked += acknowledged.kept.length;
    }
    const memory = createMemory({ store: sqliteStore({ path }) });
    const found = textsOf(await memory.export({ scope }));
    await memory.close();
    const present = new Set(found);
    assert.equal(present.size, found.length, "a write was doubled");
    assert.deepEqual(
      kept.filter((text) => !present.has(text)),
      [],
    );
    assert.deepEqual(
      forgotten.filter((text) => present.has(text)),
      [],
    );
    const halves = found.filter((text) => !present.has(text.replace("doomed", "kept")));
    assert.deepEqual(halves, []);
    const db = new DatabaseSync(path);
    assert.equal(db.prepare("PRAGMA integrity_check").get().integrity_check, "ok");
    db.close();
  }
  assert.ok(checked > kills, `only ${checked} writes were acknowledged`);
}
