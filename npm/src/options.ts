import type { LanguageModel, LlmFunction } from "./driver/llm.ts";
import type { MemoryError } from "./error.ts";
import type { Candidate, Config, ExtractInput, Fact, JudgeInput, Policy, Span } from "./generated/types.ts";
import type { Awaitable, Store } from "./store.ts";

/** Rules for what is written. If a hook here fails, the write is not made. */
export interface WritePolicy extends Policy {
  /** Extra masking, after the built-in rules. */
  mask?: (text: string) => Awaitable<string>;
  /** Return true to keep a memory from being captured. `remember` does not ask. */
  veto?: (candidate: Candidate) => Awaitable<boolean>;
}

export interface MemoryOptions
  extends Pick<Config, "tokenBudget" | "replayBudget" | "timeoutMs" | "cacheBytes" | "recall" | "backend"> {
  /** Default: SQLite at `.carryover/memory.sqlite`, or IndexedDB in a browser. */
  store?: Store;
  /** Sends the backend's requests, and must follow no redirect. Default: the global `fetch`. */
  fetch?: (request: Request) => Promise<Response>;
  /** Your model's tokenizer. With it, no block is ever over its budget. */
  countTokens?: (text: string) => Awaitable<number>;
  /** One vector for each text. With it, recall also matches by meaning. */
  embed?: (texts: string[]) => Awaitable<ArrayLike<number>[]>;
  /** Your own model, to decide what is kept. Carryover writes the prompt. If it fails, the built-in policy applies. */
  llm?: LanguageModel | LlmFunction;
  /** Your own prompt and model, to turn a turn into facts. If it fails, the built-in policy applies. */
  extract?: (input: ExtractInput, options: { signal: AbortSignal }) => Awaitable<Fact[]>;
  /** Your own model, to pick the ids of the directives that bear on a task. If it fails, every match stays. */
  judge?: (input: JudgeInput, options: { signal: AbortSignal }) => Awaitable<string[]>;
  policy?: WritePolicy;
  /** Hears of every failure that a turn survives. Default: each kind is logged once. */
  onError?: (error: MemoryError) => unknown;
  traceSink?: (span: Span) => unknown;
  /** Keeps background writes alive. Default: the platform's own, on Workers, Next.js and Vercel. */
  waitUntil?: (promise: Promise<void>) => unknown;
}
