import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

export const scope = { userId: "ada" };

export const textsOf = ({ memories }): string[] => memories.map(({ text }) => text);

/** Rejects a call whose process died before it answered. */
export class Died extends Error {}

/** Starts another process on a SQLite path or a Postgres URL. It takes one call at a time. */
export async function startInstance(database: string) {
  const child = fork(join(import.meta.dirname, "instance.mjs"), [database], { execArgv: [] });
  const exited = once(child, "exit");
  // The channel closes only after the messages in it have been delivered.
  const died = once(child, "disconnect").then(() => [{ dead: true }]);
  async function reply() {
    const [{ result, error, dead }] = await Promise.race([once(child, "message"), died]);
    if (dead) throw new Died();
    if (error) throw new Error(error);
    return result;
  }
  await reply();
  return {
    call(method: string, input: object = {}) {
      // A failed send means that the process is dead, which `reply` reports.
      child.send({ method, input: { scope, ...input } }, () => {});
      return reply();
    },
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}

/** Four processes create the database, then write, recall and forget in one scope, all at once. */
export async function checkFourProcesses(database: string): Promise<void> {
  const instances = await Promise.all([0, 1, 2, 3].map(() => startInstance(database)));
  try {
    const written = await Promise.all(
      instances.map(async (instance, writer) => {
        const memories = [];
        for (let index = 0; index < 50; index++) {
          const query = `parcel${writer}x${index}`;
          const text = `I am waiting for ${query}.`;
          memories.push(...(await instance.call("remember", { text })).memories);
          assert.ok(textsOf(await instance.call("recall", { query })).includes(text));
          // Every process also writes this one, which must be kept once.
          await instance.call("remember", { text: `We all know fact number ${index}.` });
        }
        return memories;
      }),
    );
    const common = Array.from({ length: 50 }, (_, index) => `We all know fact number ${index}.`);
    const expected = [...textsOf({ memories: written.flat() }), ...common].sort();
    for (const instance of instances)
      assert.deepEqual(textsOf(await instance.call("export")).sort(), expected);

    for (const [forgetter, instance] of instances.entries()) {
      const { id, text } = written[(forgetter + 1) % 4][7];
      const recalls = () =>
        Promise.all(
          instances.map(async (each) => textsOf(await each.call("recall", { query: text })).includes(text)),
        );
      assert.deepEqual(await recalls(), [true, true, true, true]);
      assert.deepEqual(await instance.call("forget", { memoryId: id }), { forgotten: 1 });
      assert.deepEqual(await recalls(), [false, false, false, false]);
    }
  } finally {
    await Promise.all(instances.map((instance) => instance.kill()));
  }
}
