// How long erasing a large tenant keeps a server from its other work.
import assert from "node:assert/strict";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { figure, printTable } from "../report.ts";
import { type Corpus, open } from "./corpus.ts";

const SCOPES = 20_000;

export async function erasure(corpus: Corpus): Promise<void> {
  const path = join(corpus.folder, "tenant.sqlite");
  const [writer, memories] = [open(path), corpus.memories(3)];
  for (let user = 0; user < SCOPES; user++) {
    await writer.remember({ scope: { tenantId: "acme", userId: `u${user}` }, memories });
  }
  await writer.close();

  const [memory, delay, start] = [open(path), monitorEventLoopDelay({ resolution: 1 }), performance.now()];
  delay.enable();
  // The monitor sees a block only between two of its own ticks.
  await new Promise((resolve) => setTimeout(resolve, 10));
  const { forgotten } = await memory.forgetTenant({ tenantId: "acme" });
  delay.disable();
  assert.equal(forgotten, SCOPES * memories.length);
  await memory.close();
  printTable(
    ["Erasing 20,000 scopes", "The longest block of the event loop, ms", "In all, s"],
    [["`forgetTenant`", figure(delay.max / 1e6), figure((performance.now() - start) / 1000)]],
  );
}
