// Many clients against one `carryover serve` on loopback: node npm/bench/server.ts [--turns N] [--clients N]
// It fails on any error, any memory shown to or kept for the wrong user, any lost write, or growing memory.
// Then it measures the delay that the proxy adds to a streamed call.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { assistant, clientOf, serve, TOKEN, textsOf, user } from "../test/server/kit.ts";
import { blocksIn, startModels } from "../test/support/models/index.ts";
import { emptyFolder } from "../test/support/programs.ts";

const { values } = parseArgs({
  options: { turns: { type: "string", default: "50000" }, clients: { type: "string", default: "64" } },
});
const [turns, clients] = [Number(values.turns), Number(values.clients)];

/** Each user tells of these and then asks about them. New users keep coming, so the cache must evict. */
const PETS = ["parrot", "rabbit", "tortoise", "ferret", "gecko"];
const TURNS_A_USER = 2 * PETS.length;
const SAMPLES = 10;
/** Resident memory in the last fifth of the run, over that in the third fifth. */
const MOST_GROWTH = 1.15;
/** The first third of these only warm up. */
const PROXIED_CALLS = 450;

using folder = emptyFolder();
await using models = await startModels();
await using server = await serve(join(folder.path, "memory.sqlite"), [
  "--cache-mb",
  "8",
  "--upstream",
  models.url,
]);
const { memory, errors } = clientOf(server.url);
const users = Math.ceil(turns / TURNS_A_USER);
const latencies: number[] = [];
const residentMb: number[] = [];
const faults = { crossovers: 0, missedRecalls: 0, lostWrites: 0 };

const ownersIn = (text: string) => [...text.matchAll(/Pet(\d+)x/g)].map(([, owner]) => Number(owner));

async function converse(owner: number, lines: string[], mustRecall: boolean): Promise<void> {
  const [scope, messages] = [{ userId: `user-${owner}` }, []];
  for (const line of lines) {
    messages.push(user(line));
    const startedAt = performance.now();
    const turn = await memory.beginTurn({ scope, messages });
    if (latencies.push(performance.now() - startedAt) % Math.floor(turns / SAMPLES) === 0) sample();
    const owners = ownersIn(JSON.stringify(turn.messages));
    if (owners.some((other) => other !== owner)) faults.crossovers++;
    if (mustRecall && owners.length === 0) faults.missedRecalls++;
    await memory.finishTurn({ scope, turnId: turn.turnId, assistantText: "Noted." });
    messages.push(assistant("Noted."));
  }
}

function sample(): void {
  residentMb.push(Math.round(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1024));
  console.error(`${latencies.length} turns, ${residentMb.at(-1)} MB`);
}

/** Has the clients take the users in turn. */
async function forEachUser(work: (owner: number) => Promise<void>): Promise<void> {
  let next = 0;
  const client = async () => {
    while (next < users) await work(next++);
  };
  await Promise.all(Array.from({ length: clients }, client));
}

/** The milliseconds until a streamed reply's first chunk. */
async function timeCall(baseUrl: string, content: string): Promise<number> {
  const headers = { authorization: "Bearer key", "carryover-token": TOKEN, "carryover-user": "proxied" };
  const body = JSON.stringify({ model: "gpt-4o", stream: true, messages: [user(content)] });
  const startedAt = performance.now();
  const response = await fetch(`${baseUrl}/v1/chat/completions`, { method: "POST", headers, body });
  const arrivals = await Array.fromAsync(response.body, () => performance.now());
  return arrivals[0] - startedAt;
}

/** Sends each call straight to the mock and then by proxy, for a user with 1,000 memories, and gives the differences. */
async function proxyDelays(): Promise<number[]> {
  const memories = Array.from({ length: 1000 }, (_, at) => ({
    text: `My ${PETS[at % PETS.length]} won prize ${at}.`,
  }));
  await memory.remember({ scope: { userId: "proxied" }, memories });
  const delays = [];
  for (let call = 0; call < PROXIED_CALLS; call++) {
    const question = `Which of my pets won prize ${call}?`;
    const direct = await timeCall(models.url, question);
    delays.push((await timeCall(`${server.url}/proxy`, question)) - direct);
    if (!blocksIn(models.requests.at(-1)).join().includes(`prize ${call}.`)) faults.missedRecalls++;
  }
  return delays.slice(PROXIED_CALLS / 3);
}

function percentiles(samples: number[]): string {
  const sorted = samples.toSorted((a, b) => a - b);
  return [0.5, 0.99].map((share) => sorted[Math.floor(share * (sorted.length - 1))].toFixed(1)).join(" / ");
}

const startedAt = performance.now();
await forEachUser(async (owner) => {
  const told = PETS.map((pet) => `My ${pet} is called Pet${owner}x.`);
  await converse(owner, told, false);
  const asked = PETS.map((pet) => `What is my ${pet} called?`);
  await converse(owner, asked, true);
});
await memory.flush();
const seconds = (performance.now() - startedAt) / 1000;

await forEachUser(async (owner) => {
  const owners = ownersIn(textsOf(await memory.export({ scope: { userId: `user-${owner}` } })).join());
  faults.crossovers += owners.filter((other) => other !== owner).length;
  faults.lostWrites += Math.max(0, PETS.length - owners.length);
});
const delays = await proxyDelays();
const { code, log } = await server.stop();

const growth = Math.max(...residentMb.slice(-2)) / Math.max(...residentMb.slice(4, 6));
console.table({
  turns: latencies.length,
  clients,
  "turns a second": Math.round(latencies.length / seconds),
  "beginTurn ms, p50 / p99": percentiles(latencies),
  "ms added by the proxy, p50 / p99": percentiles(delays),
  "client errors": errors.length,
  "server errors": log.split("\n").filter(Boolean).length,
  ...faults,
  "server MB at each tenth": residentMb.join(" "),
  "growth since half way": growth.toFixed(2),
});
if (errors.length > 0 || log) console.error(errors[0] ?? log.slice(0, 2000));
const isClean =
  code === 0 && !log && errors.length === 0 && Object.values(faults).every((count) => count === 0);
process.exitCode = isClean && growth <= MOST_GROWTH ? 0 : 1;
