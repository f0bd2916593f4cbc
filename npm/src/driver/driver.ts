import { MemoryError, messageOf } from "../error.ts";
import type {
  Effect,
  ErrorData,
  Notice,
  OperationRequest,
  OperationResponse,
  Page,
  Reply,
} from "../generated/types.ts";
import type { MemoryOptions } from "../options.ts";
import type { Awaitable } from "../store.ts";
import { FetchFailure } from "./fetch.ts";
import { configOf, type Host, hostOf, isPending } from "./host.ts";
import { withAllIds } from "./ids.ts";
import { toJson } from "./json.ts";
import { Lingering } from "./linger.ts";
import { pack } from "./pages.ts";
import { notify, type Report, reporter } from "./report.ts";
import { currentWaitUntil, type WaitUntil } from "./wait-until.ts";
import { Core, type Edition, isLoaded, load, type Outcome } from "./wasm.ts";
import { within } from "./within.ts";

type KeysOf<Union> = Union extends unknown ? keyof Union : never;
export type Operation = KeysOf<OperationRequest>;
export type Input<Name extends Operation> = Extract<OperationRequest, Record<Name, unknown>>[Name];
export type Output<Name extends Operation> = Extract<OperationResponse, Record<Name, unknown>>[Name];

/** For the two waits that the core cannot time: loading it, and asking a provider for it. */
export const DEFAULT_TIMEOUT_MS = 1500;

/** One operation under way. */
interface Task {
  answer(result: { Ok: OperationResponse } | { Err: MemoryError }): void;
  answered: boolean;
  /** Whether it has had to wait for something, and so could be cut short. */
  paused?: true;
  /** What the host last threw, to become the `cause` of the error that follows. */
  thrown?: unknown;
}

/** Steps the core, and performs the effects that it asks for. */
export class Driver {
  readonly report: Report;
  readonly #options: MemoryOptions;
  readonly #host: Host;
  readonly #edition: Edition;
  readonly #core: Core;
  readonly #lingering = new Lingering();
  readonly #running = new Set<Promise<void>>();

  constructor(options: MemoryOptions, edition: Edition) {
    this.#options = options;
    this.#host = hostOf(options, this.#lingering);
    this.report = reporter(options.onError);
    this.#edition = edition;
    this.#core = new Core(configOf(options), this.report, edition, {
      requeue: (unsaved) => this.run("requeue", unsaved).catch(this.report),
    });
  }

  /** Resolves with the operation's answer, which may be before its background work is done. */
  run<Name extends Operation>(name: Name, input: Input<Name>, waitUntil?: WaitUntil): Promise<Output<Name>> {
    return new Promise((resolve, reject) => {
      const task: Task = {
        answered: false,
        answer(result) {
          task.answered = true;
          if ("Ok" in result) resolve(Object.values(result.Ok)[0] as Output<Name>);
          else reject(result.Err);
        },
      };
      const request = toJson({ [name]: withAllIds(input) ?? null });
      const done: Promise<void> = this.#drive(request, task)
        .catch((error: MemoryError) => (task.answered ? this.report(error) : reject(error)))
        .finally(() => this.#running.delete(done));
      this.#running.add(done);
      // Not only background work: a task that a cancelled request left half done would hold its engine for ever.
      if (task.paused) this.#keepAlive(done, waitUntil);
    });
  }

  /** Resolves once the wasm is loaded, and rejects if that takes longer than a turn may wait. */
  async ready(): Promise<void> {
    if (isLoaded(this.#edition)) return;
    await within(this.#options.timeoutMs ?? DEFAULT_TIMEOUT_MS, load(this.#edition), () => {
      throw new MemoryError({
        code: "timeout",
        message: "The wasm did not load in time.",
        hint: "Try again.",
      });
    });
  }

  async flush(): Promise<void> {
    await this.#lingering.suspendFor(Promise.all(this.#running));
    if (isLoaded(this.#edition)) await this.run("flush", null).catch(this.report);
  }

  async close(): Promise<void> {
    await this.flush();
    await this.#lingering.suspendFor(Promise.all(this.#running));
    this.#core.release();
    await this.#options.store?.close?.();
  }

  async #drive(request: string, task: Task): Promise<void> {
    if (!isLoaded(this.#edition)) {
      task.paused = true;
      await load(this.#edition);
    }
    // A synchronous store is stepped without a pause.
    for (let progress = this.#core.start(request); ; ) {
      const { notices, result, effect } = progress;
      for (const notice of notices) this.#deliver(notice, task);
      if (result) task.answer("Ok" in result ? result : { Err: errorOf(result.Err, task) });
      if (!effect) return;
      const reply = this.#perform(effect, progress.timeoutMs, task);
      if (isPending(reply)) task.paused = true;
      progress = progress.resume(isPending(reply) ? await reply : reply);
    }
  }

  #perform({ type, input }: Effect, timeoutMs: number, task: Task): Awaitable<Outcome> {
    const performed = (output: unknown): Outcome =>
      ((type === "read" || type === "select") && pack(output as Page)) || toJson({ [type]: output ?? null });
    const timedOut = (): string => toJson({ timedOut: null } satisfies Reply);
    const failed = (thrown: unknown): string => {
      if (thrown instanceof FetchFailure) return toJson({ failed: thrown.failure } satisfies Reply);
      task.thrown = thrown;
      const code = thrown instanceof MemoryError ? thrown.code : undefined;
      return toJson({ failed: { message: messageOf(thrown), code } } satisfies Reply);
    };
    try {
      const output: unknown = this.#host[type]?.(input as never, timeoutMs);
      if (!isPending(output)) return performed(output);
      return within(timeoutMs, Promise.resolve(output).then(performed).catch(failed), timedOut);
    } catch (thrown) {
      return failed(thrown);
    }
  }

  #deliver(notice: Notice, task: Task): void {
    if ("error" in notice) this.report(errorOf(notice.error, task));
    else notify("`traceSink`", this.report, () => this.#options.traceSink?.(notice.span));
  }

  #keepAlive(work: Promise<void>, waitUntil: WaitUntil | undefined): void {
    const handOver = () => (this.#options.waitUntil ?? waitUntil ?? currentWaitUntil())?.(work);
    notify("`waitUntil`", this.report, handOver);
  }
}

function errorOf(data: ErrorData, task: Task): MemoryError {
  const cause = task.thrown;
  task.thrown = undefined;
  return cause instanceof MemoryError
    ? cause
    : new MemoryError(data, cause === undefined ? undefined : { cause });
}

let shared: Driver | undefined;

/** For the operations that need no store, and so no `Memory`. */
export function storelessDriver(): Driver {
  shared ??= new Driver({}, "lite");
  return shared;
}
