/** Times `recallDirectives` against few and many directives. It fails if many cost more than twice as much. */
import assert from "node:assert/strict";
import { createMemory, inMemoryStore } from "carryover";

const SIZES = [100, 10_000];
const ROUNDS = 31;
const CALLS = 100;

const scope = { userId: "team" };
/** The triggers share their first words with each other and with the call, which is the hard case. */
const triggersOf = (n: number) => [
  `packages/service-${n}/src/index.ts`,
  `npm run deploy --target-${n}`,
  `ERR_SERVICE_${n}`,
];
const command = "cat packages/service-7/src/index.ts && npm run deploy --yes --target-42 | tee deploy.log";
const action = { tool: "shell", args: { command, cwd: "/home/ann/shop" } };

async function memoryOf(size: number) {
  const memory = createMemory({ store: inMemoryStore() });
  const directives = Array.from({ length: size }, (_, n) => ({
    id: `d${n}`,
    kind: "lesson" as const,
    text: `Drain service ${n} before changing it.`,
    triggers: triggersOf(n),
    at: "2026-01-01T00:00:00Z",
  }));
  await memory.import({ scope, data: { ...(await memory.export({ scope })), directives } });
  const fired = (await memory.recallDirectives({ scope, action })).directives;
  assert.deepEqual(
    fired.map(({ id }) => id),
    ["d7", "d42"],
  );
  return { size, memory, samples: [] as number[] };
}

const cases = await Promise.all(SIZES.map(memoryOf));
// The sizes take turns, so that both meet the same noise.
for (let round = 0; round < ROUNDS; round++) {
  for (const { memory, samples } of cases) {
    const start = performance.now();
    for (let call = 0; call < CALLS; call++) await memory.recallDirectives({ scope, action });
    samples.push((1000 * (performance.now() - start)) / CALLS);
  }
}

const medians = cases.map(({ samples }) => samples.sort((a, b) => a - b)[ROUNDS >> 1]);
for (const [at, size] of SIZES.entries())
  console.log(`${size} directives: ${medians[at].toFixed(0)} µs a call`);
const ratio = medians[1] / medians[0];
console.log(`ratio: ${ratio.toFixed(2)}`);
assert.ok(ratio <= 2, "Matching has come to depend on the number of directives.");
