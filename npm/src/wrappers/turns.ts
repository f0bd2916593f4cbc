import { type Driver, storelessDriver } from "../driver/driver.ts";
import { withAllIds } from "../driver/ids.ts";
import { toJson } from "../driver/json.ts";
import { notify, type Report, reporter } from "../driver/report.ts";
import { currentWaitUntil } from "../driver/wait-until.ts";
import type { ClosedStep, OpenedStep, OpenStepRequest, Position, RawAnswer } from "../generated/types.ts";
import { type CallOptions, checkCallOptions, turnOptionsIn, type WrapperOptions } from "./options.ts";
import { driverFor, fixedDriver, type MemorySource } from "./source.ts";

/** What every `open…` and `identify…` operation is given, besides the call itself. */
type Opening = Pick<OpenStepRequest, "scope" | "options" | "wrapper" | "canRepair" | "startedAt">;

type Opened = Pick<OpenedStep, "context" | "turnId" | "fresh">;

/** One model call, in the terms of the wrapper that makes it. */
interface Call<Access, Result> {
  overrides: CallOptions<Access> | undefined;
  /** A key that all the calls of one turn share, or null for a call that needs no memory. */
  identify(driver: Driver, opening: Opening): Promise<string | null>;
  open(driver: Driver, opening: Opening): Promise<Result>;
}

/** A model call that memory has seen off, and waits to hear the end of. */
export interface OpenCall<Result> {
  /** Absent if the call is to go out as it is. */
  opened?: Result;
  /** Where the signed thinking that a repair left out ends. */
  repaired?: Position;
  /** Whether the caller's own request took the place of ours. */
  isUnedited?: boolean;
  report: Report;
  /** Call it with no answer if the call failed or was aborted. Only the first call counts. */
  close(answer?: RawAnswer): void;
}

/** A provider's answer, which is kept while its turn goes on. */
type Choice = { access: unknown; driver: Driver | undefined; until: number };

const CHOICE_MS = 120_000;
const MOST_CHOICES = 1000;

/** What the model wrappers share. Nothing here throws or rejects. */
export class Turns<Access> {
  readonly #source: MemorySource<Access> | null | undefined;
  readonly #options: WrapperOptions<Access>;
  readonly report: Report;
  readonly #choices = new Map<string, Choice>();

  constructor(source: MemorySource<Access> | null | undefined, options: WrapperOptions<Access>) {
    this.#source = source;
    this.#options = options;
    this.report =
      fixedDriver(source)?.report ?? (options.onError ? reporter(options.onError) : storelessDriver().report);
  }

  get hasSource(): boolean {
    return Boolean(this.#source);
  }

  async open<Result extends Opened>(call: Call<Access, Result>): Promise<OpenCall<Result>> {
    let report = this.report;
    try {
      const { opening, access } = this.#opening(call.overrides);
      const { scope } = opening;
      const { driver, endTurn } = await this.#choose(call, opening, access);
      if (!driver) return { report, close: once((answer) => void storeless(answer).then(endTurn, report)) };

      report = driver.report;
      await driver.ready();
      const opened = await call.open(driver, opening);
      if (opened.fresh && scope) {
        notify("`onContext`", report, () =>
          this.#options.onContext?.(opened.context, { scope: { ...scope } }),
        );
      }

      const waitUntil = currentWaitUntil();
      const close = (given?: RawAnswer): void => {
        const answer = given && open.isUnedited ? { unedited: given } : given;
        driver
          .run("closeStep", { scope, turnId: opened.turnId, answer, repaired: open.repaired }, waitUntil)
          .then(endTurn, report);
      };
      const open: OpenCall<Result> = { opened, report, close: once(close) };
      return open;
    } catch (error) {
      report(error);
      return { report, close() {} };
    }
  }

  #opening(overrides: CallOptions<Access> | undefined): { opening: Opening; access: Access | undefined } {
    checkCallOptions(overrides);
    const { scope, access } = { ...this.#options, ...overrides };
    const options = { ...turnOptionsIn(overrides), userText: overrides?.userText };
    const wrapper = { scope: this.#options.scope, options: turnOptionsIn(this.#options) };
    // A copy, in case the app reuses a scope for its next user before this call ends.
    return {
      opening: withAllIds({ scope, options, wrapper, canRepair: true, startedAt: Date.now() }),
      access,
    };
  }

  /** Asks a provider once a turn, however many steps and retries follow. */
  async #choose(
    call: Call<Access, unknown>,
    opening: Opening,
    access: Access | undefined,
  ): Promise<{ driver: Driver | undefined; endTurn(step: ClosedStep): void }> {
    if (!this.#source || fixedDriver(this.#source))
      return { driver: fixedDriver(this.#source), endTurn() {} };
    await storelessDriver().ready();
    const turn = await call.identify(storelessDriver(), opening);
    if (turn === null) return { driver: undefined, endTurn() {} };
    const { scope } = opening;
    const key = toJson([scope, turn]);
    let choice = this.#choices.get(key);
    if (!choice || choice.access !== access || Date.now() >= choice.until) {
      const asking = driverFor(this.#source, access ?? (scope as Access | undefined));
      const driver = await asking.catch((error) => void this.report(error));
      choice = { access, driver, until: Date.now() + CHOICE_MS };
      this.#keep(key, choice);
    }
    const endTurn = ({ finished, nextKey }: ClosedStep): void => {
      if (finished) choice.until = 0;
      else if (nextKey) this.#keep(toJson([scope, nextKey]), choice);
    };
    return { driver: choice.driver, endTurn };
  }

  #keep(key: string, choice: Choice): void {
    this.#choices.set(key, choice);
    for (const oldest of this.#choices.keys()) {
      if (this.#choices.size <= MOST_CHOICES) break;
      this.#choices.delete(oldest);
    }
  }
}

/** With no memory to tell, it still matters whether the turn is over. */
function storeless(answer: RawAnswer | undefined): Promise<ClosedStep> {
  return storelessDriver().run("closeStep", { turnId: "", answer });
}

function once<Arguments extends unknown[]>(call: (...args: Arguments) => void): (...args: Arguments) => void {
  let called = false;
  return (...args) => {
    if (called) return;
    called = true;
    call(...args);
  };
}
