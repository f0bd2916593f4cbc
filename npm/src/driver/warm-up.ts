// A runtime compiles code when it first runs. A Worker's request may have only 10 ms of CPU, but its start has a second.
import { rehearsal } from "../generated/core.js";
import type { Effect, Page, Progress } from "../generated/types.ts";
import type { Store } from "../store.ts";
import { inMemoryStore } from "../stores/memory.ts";
import { configOf, hostOf } from "./host.ts";
import { toJson } from "./json.ts";
import { Lingering } from "./linger.ts";
import { pack } from "./pages.ts";
import { Core, type Edition, load, type Outcome } from "./wasm.ts";

/** Where the wasm comes compiled, loads it and runs some turns. A failure is left for the first real call to report. */
export function warmUp(edition: Edition): void {
  try {
    load(edition).catch(() => {});
    rehearse(edition);
  } catch {}
}

/** Runs the core's script and gives every step. It uses no IO, entropy or timer, which a starting Worker may not. */
export function rehearse(edition: Edition): Progress[] {
  const store = inMemoryStore();
  const steps: Progress[] = [];
  let turnId = "";
  for (const [seed, requests] of (JSON.parse(rehearsal()) as object[][]).entries()) {
    const core = new Core(configOf({ store }), () => {}, edition, { seed });
    for (const request of requests) {
      for (
        let step = core.start(toJson(request).replace("TURN", turnId));
        ;
        step = step.resume(perform(step.effect, store))
      ) {
        steps.push(step);
        if (step.result && "Ok" in step.result && "openStep" in step.result.Ok)
          turnId = step.result.Ok.openStep.turnId;
        if (!step.effect) break;
      }
    }
    core.release();
  }
  return steps;
}

function perform({ type, input }: Effect, store: Store): Outcome {
  const output = type === "sleep" ? null : hostOf({ store }, new Lingering())[type]?.(input as never, 0);
  return ((type === "read" || type === "select") && pack(output as Page)) || toJson({ [type]: output });
}
