// The first requests of a new isolate in local workerd, whose clock, unlike a deployed Worker's, runs during work.
import assert from "node:assert/strict";
import { join } from "node:path";
import { deploy } from "../../test/runtimes/wrangler.ts";
import { tool } from "../../test/support/tools.ts";
import { figure, printTable } from "../report.ts";
import { ask, type Corpus, scope } from "./corpus.ts";
import { median } from "./timing.ts";

const [SIZE, STARTS, LATER_REQUESTS] = [1000, 5, 20];

export async function worker(corpus: Corpus): Promise<void> {
  const folder = join(corpus.folder, "worker");
  await tool("esbuild").build({
    entryPoints: [join(import.meta.dirname, "worker-app.js")],
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*"],
    loader: { ".wasm": "copy" },
    assetNames: "[name]",
    outdir: folder,
  });
  const bundle = {
    folder,
    script: join(folder, "worker-app.js"),
    wasm: ["core.wasm", "table.wasm"].map((file) => join(folder, file)),
  };

  /** Sends the calls to a new workerd, one after another. */
  async function start(calls: object[]): Promise<{ content?: string; ms: number }[]> {
    await using deployed = await deploy(bundle, join(folder, "state"), { d1Databases: ["DB"] });
    const replies = [];
    for (const call of calls) {
      const response = await deployed.fetch("/", { method: "POST", body: JSON.stringify(call) });
      if (!response.ok) assert.fail(await response.text());
      replies.push(await response.json());
    }
    return replies;
  }

  await start([{ method: "remember", scope, memories: corpus.memories(SIZE) }]);
  const calls = corpus.questions
    .slice(0, 1 + LATER_REQUESTS)
    .map((text) => ({ method: "contextFor", ...ask(text) }));
  const [firsts, laters] = [[], []];
  for (let round = 0; round < STARTS; round++) {
    const [first, ...later] = await start(calls);
    assert.ok(first.content, "An empty block would flatter the time.");
    firsts.push(first.ms);
    // A mean, since the clock counts whole milliseconds.
    laters.push(later.reduce((sum, { ms }) => sum + ms, 0) / later.length);
  }
  printTable(
    ["A Worker with 1,000 memories", "First request", `The next ${LATER_REQUESTS}`, "The free plan's CPU"],
    [["`contextFor`, ms", figure(median(firsts)), figure(median(laters)), "10"]],
  );
}
