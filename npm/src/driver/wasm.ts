import { MemoryError, messageOf } from "../error.ts";
import init, { __wbg_reset_state, buildRequest, Engine } from "../generated/core.js";
import type { Config, HttpRequest, Step } from "../generated/types.ts";
import { platform } from "../platform.ts";
import { toJson } from "./json.ts";

/** Wasm memory is invisible to the garbage collector, so an app that makes a `Memory` per request would fill it. */
const MOST_ENGINES = 32;
/** An engine with no store holds the only copy of its replay records, so it goes only when memory is at stake. */
const MOST_ONLY_COPIES = 1000;

let loaded = false;
/** The least recently used first. */
const engines = new Map<Core, Engine>();

export function isLoaded(): boolean {
  return loaded;
}

/** Callers do not share one promise, since on Workers a request may not await another's. */
export async function load(): Promise<void> {
  try {
    await init({ module_or_path: platform.wasm() });
    loaded = true;
  } catch (cause) {
    const hint = "Check that the bundle includes core.wasm, and that the runtime may compile it.";
    throw new MemoryError(
      { code: "unsupported", message: `The wasm did not load: ${messageOf(cause)}.`, hint },
      { cause },
    );
  }
}

/** The standard `Request`, unless the runtime refuses its URL. */
export function requestOf(
  { method, url, headers, body }: HttpRequest,
  signal: AbortSignal,
): Request | undefined {
  return guarded(() => buildRequest(method, url, headers.flat(), body, signal));
}

/** A step, with the way to go on from it. */
export type Resumable = Step & { resume(reply: string): Resumable };

/** One `Memory`'s engine, which is made again whenever a trap or disuse has taken it. */
export class Core {
  readonly #config: string;

  constructor(config: Config) {
    this.#config = toJson(config);
  }

  start(request: string): Resumable {
    const engine = guarded(() => engines.get(this) ?? this.#create());
    engines.delete(this);
    engines.set(this, engine);
    return this.#step(engine, () => engine.start(Date.now(), request));
  }

  /** Frees the cache, unless there is still work that needs it. */
  release(): void {
    const engine = engines.get(this);
    if (engine?.isIdle()) {
      engines.delete(this);
      engine.free();
    }
  }

  #create(): Engine {
    for (const [other, engine] of engines) {
      if (engines.size < MOST_ENGINES) break;
      if (engines.size >= MOST_ONLY_COPIES || !engine.isOnlyCopy()) other.release();
    }
    return new Engine(this.#config);
  }

  #step(engine: Engine, advance: () => string): Resumable {
    if (engines.get(this) !== engine) throw trapped();
    const step: Resumable = JSON.parse(guarded(advance));
    step.resume = (reply) => this.#step(engine, () => engine.resume(Date.now(), step.task, reply));
    return step;
  }
}

/** Nothing in an instance can be trusted after a trap. The store is the truth, so a fresh one will do. */
function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    engines.clear();
    __wbg_reset_state();
    throw trapped(cause);
  }
}

function trapped(cause?: unknown): MemoryError {
  const hint = "A fresh instance has started, so try again.";
  return new MemoryError({ code: "trapped", message: "The wasm core trapped.", hint }, { cause });
}
