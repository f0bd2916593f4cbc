import { MemoryError, messageOf } from "../error.ts";
import { __wbg_reset_state, buildRequest, Engine, setTable } from "../generated/core.js";
import type { Config, HttpRequest, Progress } from "../generated/types.ts";
import { platform, readTable } from "../platform.ts";
import type { Awaitable } from "../store.ts";
import { isPending } from "./host.ts";
import { toJson } from "./json.ts";
import type { PackedPage } from "./pages.ts";
import type { Report } from "./report.ts";

/** Wasm memory is invisible to the garbage collector, so an app that makes a `Memory` per request would fill it. */
const MOST_ENGINES = 32;
/** For the caches of all the engines whose `Memory` may never be used again. */
const MOST_SPARE_BYTES = 16e6;
/** An engine that holds the only copy of replay records or of unsaved writes goes only when memory is at stake. */
const MOST_ONLY_COPIES = 1000;

/** Only the full edition has the word table. Both run in the one wasm instance. */
export type Edition = "full" | "lite";

/** Something that is loaded once, at once where it can be, and is tried again after a failure. */
class Part<T> {
  done: { value: T } | undefined;
  #started: Awaitable<T> | undefined;

  async load(start: () => Awaitable<T>): Promise<void> {
    if (this.done) return;
    this.#started ??= start();
    try {
      this.done = { value: isPending(this.#started) ? await this.#started : this.#started };
    } finally {
      this.#started = undefined;
    }
  }
}

const code = new Part<unknown>();
/** Its bytes are kept for the instance that follows a trap. */
const table = new Part<Uint8Array>();
let instanceHasTable = false;
/** The least recently used first. */
const engines = new Map<Core, Engine>();

export function isLoaded(edition: Edition): boolean {
  return Boolean(code.done && (edition === "lite" || table.done));
}

/** On Workers, where the wasm comes compiled, it is loaded by the time that this returns. */
export async function load(edition: Edition): Promise<void> {
  try {
    await Promise.all([code.load(platform.start), edition === "full" && table.load(readTable)]);
  } catch (cause) {
    throw notLoaded(cause);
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

/** A larger queue of writes is copied out only when a task answers or ends, and not after each of its steps. */
const MOST_COPIED_EACH_STEP = 64_000;

export interface CoreOptions {
  /** Runs the request `requeue`, which must reach `start` before this returns. */
  requeue?(unsaved: string): void;
  /** Engines that share a store need different seeds, so only a rehearsal gives one. */
  seed?: number;
}

/** One `Memory`'s engine, which is made again whenever a trap or disuse has taken it. */
export class Core {
  readonly #config: string;
  readonly #report: Report;
  readonly #edition: Edition;
  readonly #options: CoreOptions;
  /** More than one shows that the `Memory` is long-lived, and that its cache is worth keeping. */
  #enginesMade = 0;
  #effectsUnderWay = 0;
  /** A copy of the writes that the engine has queued, kept where a trap cannot reach. */
  #unsaved: string | undefined;
  /** Whether the next request to start is the `requeue`. */
  #isRequeueing = false;
  /** Whether it was evicted, and has an engine only for one more try at saving. */
  #isLeaving = false;

  constructor(config: Config, report: Report, edition: Edition, options: CoreOptions = {}) {
    this.#config = toJson(config);
    this.#report = report;
    this.#edition = edition;
    this.#options = options;
  }

  start(request: string): Resumable {
    const isRequeue = this.#isRequeueing;
    this.#isRequeueing = false;
    if (!isRequeue) {
      this.#isLeaving = false;
      this.#requeue();
    }
    if (this.#edition === "full") handOverTable();
    const engine = guarded(() => engines.get(this) ?? this.#create(isRequeue));
    engines.delete(this);
    engines.set(this, engine);
    return this.#advance(engine, isRequeue, () => engine.start(Date.now(), request));
  }

  /** Frees the cache, unless there is still work that needs it. */
  release(): void {
    guarded(() => engines.get(this)?.isIdle() && this.#free());
  }

  /** Lets go of the engine without calling it, and has a new one save what it had queued. */
  abandon(): void {
    engines.delete(this);
    // Later, since a store or a listener may use a `Memory`.
    queueMicrotask(() => this.#requeue());
  }

  #requeue(): void {
    if (this.#unsaved === undefined || engines.has(this)) return;
    this.#isRequeueing = true;
    this.#options.requeue?.(this.#unsaved);
    this.#isRequeueing = false;
  }

  #free(): void {
    engines.get(this)?.free();
    engines.delete(this);
  }

  #spareBytes(): number {
    return this.#enginesMade > 1 ? 0 : (engines.get(this)?.cachedBytes() ?? 0);
  }

  /** A `requeue` makes no room, or evictions would chase each other. */
  #create(isRequeue: boolean): Engine {
    if (!isRequeue) Core.#makeRoom();
    this.#enginesMade++;
    return new Engine(this.#config, this.#edition === "full", this.#options.seed);
  }

  static #makeRoom(): void {
    const staying = [...engines].filter(([core]) => !core.#isLeaving);
    let count = staying.length;
    let spare = staying.reduce((sum, [core]) => sum + core.#spareBytes(), 0);
    for (const [core, engine] of staying) {
      const [tooMany, tooLarge] = [count >= MOST_ENGINES, spare > MOST_SPARE_BYTES];
      if (!tooMany && !tooLarge) return;
      if (core.#effectsUnderWay > 0 || (!tooMany && core.#spareBytes() === 0)) continue;
      const isAtStake = count >= MOST_ONLY_COPIES || (tooMany && tooLarge);
      const isSaved = engine.isIdle();
      if (!isAtStake && (!isSaved || engine.isOnlyCopy())) continue;
      count--;
      spare -= core.#spareBytes();
      core.#free();
      core.#isLeaving = core.#unsaved !== undefined;
      if (core.#isLeaving) core.abandon();
      else if (!isSaved) core.#reportLater(gaveUp());
    }
  }

  #advance(engine: Engine, isRequeue: boolean, advance: () => Resumable): Resumable {
    if (engines.get(this) !== engine) throw trapped();
    const progress = guarded(() => this.#step(engine, isRequeue, advance));
    if (progress.effect) this.#effectsUnderWay++;
    else if (this.#isLeaving && this.#effectsUnderWay === 0) guarded(() => this.#leave());
    const reader = progress.effect?.type === "select" ? "select" : "read";
    progress.resume = (outcome) => {
      this.#effectsUnderWay--;
      const isJson = typeof outcome === "string";
      const reply = isJson ? outcome : toJson({ [reader]: { head: outcome.head, rows: [] } });
      const { sizes, bytes } = isJson ? NO_ROWS : outcome;
      return this.#advance(engine, isRequeue, () =>
        engine.resume(Date.now(), progress.task, reply, sizes, bytes),
      );
    };
    return progress;
  }

  #step(engine: Engine, isRequeue: boolean, advance: () => Resumable): Resumable {
    try {
      const progress = advance();
      if (progress.result || !progress.effect || (this.#unsaved?.length ?? 0) < MOST_COPIED_EACH_STEP) {
        this.#unsaved = engine.unsaved();
      }
      return progress;
    } catch (trap) {
      // Writes that trap a fresh instance would trap every other one too.
      if (isRequeue && this.#unsaved !== undefined) {
        this.#unsaved = undefined;
        this.#reportLater(unsavable());
      }
      throw trap;
    }
  }

  #leave(): void {
    this.#free();
    if (this.#unsaved !== undefined) this.#reportLater(setAside());
  }

  #reportLater(error: MemoryError): void {
    queueMicrotask(() => this.#report(error));
  }
}

function handOverTable(): void {
  instanceHasTable ||= guarded(() => setTable(table.done?.value ?? new Uint8Array()));
  if (!instanceHasTable) throw notLoaded("its word table is damaged");
}

/** Nothing in an instance can be trusted after a trap. The store is the truth, so a fresh one will do. */
function guarded<T>(call: () => T): T {
  try {
    return call();
  } catch (cause) {
    for (const core of engines.keys()) core.abandon();
    instanceHasTable = false;
    __wbg_reset_state();
    throw trapped(cause);
  }
}

function notLoaded(cause: unknown): MemoryError {
  const message = `The wasm did not load: ${messageOf(cause)}.`;
  const hint =
    "Check that the bundle includes the package's .wasm files, and that the runtime may compile them.";
  return new MemoryError({ code: "unsupported", message, hint }, { cause });
}

function gaveUp(): MemoryError {
  const message = "Writes that the store had not taken were given up, to make room for newer instances.";
  return new MemoryError({ code: "store_failed", message, hint: "Share one `Memory` between requests." });
}

function setAside(): MemoryError {
  const message =
    "Writes that the store has not taken were set aside. They are lost unless this `Memory` is used again.";
  return new MemoryError({ code: "store_failed", message, hint: "Share one `Memory` between requests." });
}

function unsavable(): MemoryError {
  const message =
    "Writes that the store had not taken were given up, since saving them trapped the wasm core.";
  return new MemoryError({ code: "trapped", message, hint: "Report this as a bug in Carryover." });
}

function trapped(cause?: unknown): MemoryError {
  const hint = "A fresh instance has started, so try again.";
  return new MemoryError({ code: "trapped", message: "The wasm core trapped.", hint }, { cause });
}
