import { Driver, type Input, type Operation, type Output } from "./driver/driver.ts";
import { outline } from "./driver/json.ts";
import type { Edition } from "./driver/wasm.ts";
import { invalidInput, MemoryError } from "./error.ts";
import type { BeginTurnRequest, BegunTurn, ExportDocument, ExportRequest } from "./generated/types.ts";
import { type ImportOptions, importFile } from "./import.ts";
import type { MemoryOptions } from "./options.ts";
import { checkOptions } from "./options-check.ts";
import { platform } from "./platform.ts";
import type { Store } from "./store.ts";
import { applyEdits } from "./wrappers/edits.ts";

type Method<Name extends Operation> = (request: Input<Name>) => Promise<Output<Name>>;

/** Registered, so that a wrapper from another copy of the package finds it too. */
export const driverKey: unique symbol = Symbol.for("carryover.driver");

/** Long-term memory. Every method but `beginTurn` and `finishTurn` rejects with a `MemoryError`. */
export interface Memory {
  /** Stores text verbatim, with secrets masked. An exact repeat gives the existing record. */
  remember: Method<"remember">;
  /** Stores what the write policy keeps of some messages, and says why it skipped the rest. */
  capture: Method<"capture">;
  /** Searches a scope, best first. */
  recall: Method<"recall">;
  /** Fits recalled memories into a token budget. */
  buildContext: Method<"buildContext">;
  /** Recalls for a conversation, and fits the result into a token budget. */
  contextFor: Method<"contextFor">;
  /** What the wrappers do before a model call, for any other client. */
  beginTurn<Message extends object>(
    request: Omit<BeginTurnRequest, "messages"> & { messages: readonly Message[] },
  ): Promise<Omit<BegunTurn, "messages"> & { messages: Message[] }>;
  /** What the wrappers do once the model has answered. */
  finishTurn(request: Input<"finishTurn">): Promise<void>;
  /** Tells what a turn would show or withhold, and why. */
  explain: Method<"explain">;
  /** Gives a page of a scope's memories, newest first. */
  list: Method<"list">;
  /** Gives one memory, withdrawn or not. */
  get: Method<"get">;
  /** Takes a memory out of use. It is erased after 30 days, unless it is restored. */
  withdraw: Method<"withdraw">;
  /** Puts a withdrawn memory back in use. */
  restore: Method<"restore">;
  /** Changes a memory's text, kind, metadata or expiry, and keeps the history of its text. */
  revise: Method<"revise">;
  /** Erases a memory or a directive, and every copy of it. */
  forget: Method<"forget">;
  /** Erases what only the conversation `scope.sessionId` taught, with its replay records and working state. */
  forgetSession: Method<"forgetSession">;
  /** Erases a scope. */
  forgetAll: Method<"forgetAll">;
  /** Erases a user, in every workspace. */
  forgetUser: Method<"forgetUser">;
  /** Erases a tenant. */
  forgetTenant: Method<"forgetTenant">;
  /** Everything that a scope knows, as a markdown page or a versioned document. */
  export(request: ExportRequest & { format: "markdown" }): Promise<string>;
  export(request: ExportRequest & { format?: "json" }): Promise<ExportDocument>;
  export(request: ExportRequest): Promise<ExportDocument | string>;
  /** Adds an export to a scope, or with `from` another product's file. A fault in the file changes nothing. */
  import(options: ImportOptions): Promise<Output<"import">>;
  /** Finds near-duplicates, and joins them if `dryRun` is false. */
  merge: Method<"merge">;
  /** Stores a lesson or a procedure. An exact repeat gives the existing one. */
  addDirective: Method<"addDirective">;
  /** Lists a scope's directives, oldest first. */
  listDirectives: Method<"listDirectives">;
  /** Finds the directives that a tool call or some symbols fire. */
  recallDirectives: Method<"recallDirectives">;
  /** Bounded working state, named by `scope.sessionId`. */
  sessions: {
    start: Method<"startSession">;
    append: Method<"appendSession">;
    get: Method<"getSession">;
    end: Method<"endSession">;
  };
  /** Durable, auditable captures. */
  jobs: {
    enqueueRemember: Method<"enqueueRemember">;
    drain(request?: Input<"drainJobs">): Promise<Output<"drainJobs">>;
    list: Method<"listJobs">;
  };
  /** Resolves when the background writes so far are done. `onError` hears of any that failed. */
  flush(): Promise<void>;
  /** Flushes, then frees the cache and whatever the store opened. */
  close(): Promise<void>;
  readonly [driverKey]: Driver;
}

/** Makes a `Memory`. The wasm loads on first use. */
export function createMemory(options: MemoryOptions = {}): Memory {
  return memoryOf(options, "full");
}

/** Makes a `Memory` that has no word table, and so recalls by meaning only with `embed`. */
export function createLiteMemory(options: MemoryOptions = {}): Memory {
  return memoryOf(options, "lite");
}

function memoryOf(options: MemoryOptions, edition: Edition): Memory {
  checkOptions(options);
  const driver = new Driver({ ...options, store: options.store ?? defaultStore(options) }, edition);
  const method =
    <Name extends Operation>(name: Name): Method<Name> =>
    (request) =>
      driver.run(name, request);

  return {
    remember: method("remember"),
    capture: async (request) => driver.run("capture", withOutlines(request)),
    recall: method("recall"),
    buildContext: method("buildContext"),
    contextFor: async (request) => driver.run("contextFor", withOutlines(request)),
    async beginTurn(request) {
      try {
        const startedAt = Date.now();
        await driver.ready();
        const { edits, context, turnId } = await driver.run("openStep", {
          ...withOutlines(request),
          startedAt,
        });
        return { messages: applyEdits(request.messages, edits), context, turnId };
      } catch (error) {
        driver.report(error);
        const context = { content: "", memoryIds: [], estimatedTokens: 0, dropped: [] };
        return { messages: request?.messages as never, context, turnId: "" };
      }
    },
    async finishTurn(request) {
      if (request?.turnId !== "") await driver.run("finishTurn", request).catch(driver.report);
    },
    explain: async (request) => driver.run("explain", withOutlines(request)),
    list: method("list"),
    get: method("get"),
    withdraw: method("withdraw"),
    restore: method("restore"),
    revise: method("revise"),
    forget: method("forget"),
    forgetSession: method("forgetSession"),
    forgetAll: method("forgetAll"),
    forgetUser: method("forgetUser"),
    forgetTenant: method("forgetTenant"),
    export: method("export") as Memory["export"],
    import: (request) => importFile(driver, request),
    merge: method("merge"),
    addDirective: method("addDirective"),
    listDirectives: method("listDirectives"),
    recallDirectives: method("recallDirectives"),
    sessions: {
      start: method("startSession"),
      append: async (request) => driver.run("appendSession", withOutlines(request)),
      get: method("getSession"),
      end: method("endSession"),
    },
    jobs: {
      enqueueRemember: async (request) => driver.run("enqueueRemember", withOutlines(request)),
      drain: (request = {}) => driver.run("drainJobs", request),
      list: method("listJobs"),
    },
    flush: () => driver.flush(),
    close: () => driver.close(),
    [driverKey]: driver,
  };
}

/** Our own server keeps everything. A vendor's backend can do without a store where none would last. */
function defaultStore({ backend }: MemoryOptions): Store | undefined {
  if (backend?.kind === "carryover") return undefined;
  try {
    return platform.defaultStore();
  } catch (error) {
    if (backend && error instanceof MemoryError && error.code === "no_store") return undefined;
    throw error;
  }
}

/** Leaves attachments behind. Anything malformed goes on as it is, for the core to refuse by name. */
function withOutlines<Request extends { messages: readonly object[] }>(request: Request): Request {
  // `useChat`'s messages would all read as empty.
  if (Array.isArray(request?.messages) && request.messages.some((one) => one?.parts && one.content == null)) {
    const hint = "Pass `{ role, content }`, such as `convertToModelMessages` gives.";
    throw invalidInput("A message has `parts` and no `content`.", hint);
  }
  return request && { ...request, messages: outline(request.messages) };
}
