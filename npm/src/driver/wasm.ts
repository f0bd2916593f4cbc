import { MemoryError, messageOf } from "../error.ts";
import { __wbg_reset_state, buildRequest, Engine } from "../generated/core.js";
import type { Config, HttpRequest, Progress } from "../generated/types.ts";
import { platform } from "../platform.ts";
import { toJson } from "./json.ts";
import type { PackedPage } from "./pages.ts";
import type { Report } from "./report.ts";

/** Wasm memory is invisible to the garbage collector, so an app that makes a `Memory` per request would fill it. */
const MOST_ENGINES = 32;
/** For the caches of all the engines whose `Memory` may never be used again. */
const MOST_SPARE_BYTES = 16e6;
/** An engine that holds the only copy of replay records or of unsaved writes goes only when memory is at stake. */
const MOST_ONLY_COPIES = 1000;

let loading: unknown;
let loaded = false;
/** The least recently used first. */
const engines = new Map<Core, Engine>();

export function isLoaded(): boolean {
  return loaded;
}

/** Callers may share this promise even on Workers, where the wasm comes compiled and there is no IO to wait for. */
export async function load(): Promise<void> {
  try {
    loading ??= platform.start();
    await loading;
    loaded = true;
  } catch (cause) {
    loading = undefined;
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
  return guarded(() => buildRequest(method, url, headers.flat().join("\n"), body, signal));
}

/** What an effect came to: a `Reply` as JSON, or a page. */
export type Outcome = string | PackedPage;

const NO_ROWS = { sizes: new Float64Array(), bytes: new Uint8Array() };

/** How far a task has come, with the way to go on from there. */
export type Resumable = Progress & { resume(outcome: Outcome): Resumable };

/** One `Memory`'s engine, which is made again whenever a trap or disuse has taken it. */
export class Core {
  readonly #config: string;
  readonly #report: Report;
  /** More than one shows that the `Memory` is long-lived, and that its cache is worth keeping. */
  #enginesMade = 0;
  #effectsUnderWay = 0;

  constructor(config: Config, report: Report) {
    this.#config = toJson(config);
    this.#report = report;
  }

  start(request: string): Resumable {
    const engine = guarded(() => engines.get(this) ?? this.#create());
    engines.delete(this);
    engines.set(this, engine);
    return this.#advance(engine, () => engine.start(Date.now(), request));
  }

  /** Frees the cache, unless there is still work that needs it. */
  release(): void {
    if (engines.get(this)?.isIdle()) this.#free();
  }

  #free(): void {
    engines.get(this)?.free();
    engines.delete(this);
  }

  #spareBytes(): number {
    return this.#enginesMade > 1 ? 0 : (engines.get(this)?.cachedBytes() ?? 0);
  }

  #create(): Engine {
    Core.#makeRoom();
    this.#enginesMade++;
    return new Engine(this.#config);
  }

  static #makeRoom(): void {
    let spare = 0;
    for (const core of engines.keys()) spare += core.#spareBytes();
    for (const [core, engine] of engines) {
      const [tooMany, tooLarge] = [engines.size >= MOST_ENGINES, spare > MOST_SPARE_BYTES];
      if (!tooMany && !tooLarge) return;
      if (core.#effectsUnderWay > 0 || (!tooMany && core.#spareBytes() === 0)) continue;
      const isAtStake = engines.size >= MOST_ONLY_COPIES || (tooMany && tooLarge);
      const isSaved = engine.isIdle();
      if (!isAtStake && (!isSaved || engine.isOnlyCopy())) continue;
      // Later, since the listener may use a `Memory`.
      if (!isSaved) queueMicrotask(() => core.#report(gaveUp()));
      spare -= core.#spareBytes();
      core.#free();
    }
  }

  #advance(engine: Engine, advance: () => Resumable): Resumable {
    if (engines.get(this) !== engine) throw trapped();
    const progress = guarded(advance);
    if (progress.effect) this.#effectsUnderWay++;
    progress.resume = (outcome) => {
      this.#effectsUnderWay--;
      const isJson = typeof outcome === "string";
      const reply = isJson ? outcome : toJson({ read: { head: outcome.head, rows: [] } });
      const { sizes, bytes } = isJson ? NO_ROWS : outcome;
      return this.#advance(engine, () => engine.resume(Date.now(), progress.task, reply, sizes, bytes));
    };
    return progress;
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

function gaveUp(): MemoryError {
  const message = "Writes that the store had not taken were given up, to make room for newer instances.";
  return new MemoryError({ code: "store_failed", message, hint: "Share one `Memory` between requests." });
}

function trapped(cause?: unknown): MemoryError {
  const hint = "A fresh instance has started, so try again.";
  return new MemoryError({ code: "trapped", message: "The wasm core trapped.", hint }, { cause });
}
