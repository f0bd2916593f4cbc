import type { Capability, Config, Effect, Reply } from "../generated/types.ts";
import type { MemoryOptions } from "../options.ts";
import type { Awaitable } from "../store.ts";
import { exchange } from "./fetch.ts";
import { withAllIds } from "./ids.ts";
import type { Lingering } from "./linger.ts";
import { asFunction } from "./llm.ts";
import { type PackedPage, readersOf } from "./pages.ts";
import { sleep } from "./sleep.ts";

type InputOf<Type> = Extract<Effect, { type: Type }>["input"];
type OutputOf<Type extends string> = Extract<Reply, Record<Type, unknown>>[Type];

/** Who performs each effect. The core asks only for what `configOf` has told it about. */
export type Host = {
  [Type in Effect["type"]]?: (
    input: InputOf<Type>,
    timeoutMs: number,
  ) => Awaitable<OutputOf<Type> | (Type extends "read" | "select" ? PackedPage : never)>;
};

export function hostOf(options: MemoryOptions, lingering: Lingering): Host {
  const { store, fetch, countTokens, embed, extract, llm, judge, policy } = options;
  const { mask, veto } = policy ?? {};
  const { read, select } = store ? readersOf(store) : {};
  return {
    sleep,
    linger: (ms) => lingering.wait(ms),
    read: read && (({ scope, since, limit }) => read(scope, since, limit)),
    select: select && (({ scope, ranges, limit }) => select(scope, ranges, limit)),
    commit: store && ((commit) => store.commit(commit)),
    list: store && ((filter) => store.list(filter)),
    fetch: (request, timeoutMs) => exchange(request, timeoutMs, fetch),
    countTokens: countTokens && ((text) => countTokens(text)),
    embed: embed && (async (texts) => (await embed(texts)).map((vector) => Array.from(vector))),
    extract: extract && ((input, timeoutMs) => extract(input, { signal: AbortSignal.timeout(timeoutMs) })),
    llm: llm && ((input, timeoutMs) => asFunction(llm)(input, { signal: AbortSignal.timeout(timeoutMs) })),
    judge: judge && ((input, timeoutMs) => judge(input, { signal: AbortSignal.timeout(timeoutMs) })),
    mask: mask && ((texts) => each(texts, mask)),
    veto: veto && ((candidates) => each(candidates, veto)),
  };
}

export function configOf(options: MemoryOptions): Config {
  const { tokenBudget, replayBudget, timeoutMs, cacheBytes, recall, backend } = options;
  const { mask, veto, ...policy } = options.policy ?? {};
  const supplied: Record<Capability, unknown> = {
    store: options.store,
    select: options.store && readersOf(options.store).select,
    count_tokens: options.countTokens,
    embed: options.embed,
    extract: options.extract,
    llm: options.llm,
    judge: options.judge,
    trace: options.traceSink,
    linger: true,
    mask,
    veto,
  };
  const host = (Object.keys(supplied) as Capability[]).filter((capability) => supplied[capability]);
  return {
    tokenBudget,
    replayBudget,
    timeoutMs,
    cacheBytes,
    recall,
    policy,
    backend: withAllIds(backend),
    host,
  };
}

export function isPending<T>(value: Awaitable<T>): value is PromiseLike<T> {
  return typeof (value as PromiseLike<T> | null)?.then === "function";
}

/** Stays synchronous if the hook is, so that a capture is visible at once. */
function each<In, Out>(inputs: In[], hook: (input: In) => Awaitable<Out>): Awaitable<Out[]> {
  const outputs = inputs.map((input) => hook(input));
  return outputs.some(isPending) ? Promise.all(outputs) : (outputs as Out[]);
}
