import { MemoryError } from "../error.ts";
import type { Scope } from "../generated/types.ts";
import type { Awaitable } from "../store.ts";
import type { MemorySource } from "../wrappers/source.ts";
import { Advisor, checkDirectiveOptions, type DirectiveOptions } from "./advisor.ts";
import { joinBatch } from "./batch.ts";
import type { ToolCallOptions } from "./binding.ts";
import {
  carry,
  errorText,
  errorWith,
  type ModelOutput,
  outputWith,
  plainOutput,
  uncarry,
} from "./outcome.ts";

/** The parts of an AI SDK tool that matter here. */
interface Tool {
  type?: string;
  needsApproval?: unknown;
  execute(input: unknown, call: ToolCallOptions): unknown;
  toModelOutput?(result: unknown): Awaitable<ModelOutput>;
}

/** What `ai` 6 and 7 pass to `toModelOutput`. `ai` 5 passes the output alone. */
interface NamedResult {
  toolCallId: string;
  input: unknown;
  output: unknown;
}

/**
 * Gives AI SDK tools that show the model the directives that a call fires, ahead of its result and once a
 * conversation. A directive with `hold` stops the call instead. If recall fails, the tool runs as it would have.
 */
export function withDirectiveRecall<Tools extends Record<string, object>, Access = Scope>(
  tools: Tools,
  source: MemorySource<Access> | null | undefined,
  options: DirectiveOptions<Access>,
): Tools {
  checkDirectiveOptions("withDirectiveRecall", options);
  const advisor = new Advisor(source, options);
  const wrapped = Object.entries(tools).map(([name, tool]) => [
    name,
    isExecutable(tool) ? new AdvisedTool(name, tool, advisor).expose() : tool,
  ]);
  return Object.fromEntries(wrapped);
}

class AdvisedTool<Access> {
  readonly #name: string;
  readonly #tool: Tool;
  readonly #advisor: Advisor<Access>;
  /** The blocks of the calls under way, by the input object, which the SDK hands on to `toModelOutput`. */
  readonly #blocks = new WeakMap<object, { toolCallId: string; block: string }>();
  #sdkNamesResults: boolean;

  constructor(name: string, tool: Tool, advisor: Advisor<Access>) {
    this.#name = name;
    this.#tool = tool;
    this.#advisor = advisor;
    this.#sdkNamesResults = tool.needsApproval !== undefined;
  }

  expose(): Tool {
    // The SDK must know at once whether a call streams, and the tool may not start before the recall.
    const streams = Object.prototype.toString.call(this.#tool.execute) === "[object AsyncGeneratorFunction]";
    const self = this;
    const exposed: Tool = {
      ...this.#tool,
      execute: streams
        ? async function* (input, call) {
            yield* self.#run(input, call);
          }
        : (input, call) => lastOf(this.#run(input, call)),
      toModelOutput: (result) => this.#toModelOutput(result),
    };
    // `ai` 5 and 6 call `execute` alike. Only 6 looks this up first, which tells the two apart.
    if (!this.#sdkNamesResults) {
      Object.defineProperty(exposed, "needsApproval", {
        configurable: true,
        enumerable: false,
        get() {
          self.#sdkNamesResults = true;
          return undefined;
        },
        set(value) {
          self.#sdkNamesResults = true;
          Object.defineProperty(this, "needsApproval", { value, enumerable: true, writable: true });
        },
      });
    }
    return exposed;
  }

  async *#run(input: unknown, call: ToolCallOptions): AsyncGenerator<unknown> {
    const startedAt = Date.now();
    const isNamed = this.#sdkNamesResults || "context" in Object(call);
    const callId = isNamed ? call?.toolCallId : undefined;
    const action = { tool: this.#name, args: input };
    const { seat, leave } = joinBatch(call?.messages);
    try {
      const consult = await this.#advisor.open({ ...call });
      const advice = await consult(action, { ...seat, callId, startedAt });
      if (advice.held) throw Object.assign(new MemoryError(advice.held), { directives: advice.directives });
      if (callId) this.#blocks.set(Object(input), { toolCallId: callId, block: advice.context });

      try {
        const outcome = this.#tool.execute(input, call);
        for await (const result of isAsyncIterable(outcome) ? outcome : [outcome]) {
          yield isNamed ? result : carry(advice.context, result);
        }
      } catch (thrown) {
        if (call?.abortSignal?.aborted) throw thrown;
        const failed = { ...action, output: { text: errorText(thrown), labels: labelsOf(thrown) } };
        const after = await consult(failed, seat);
        throw errorWith(after.context || advice.context, thrown);
      }
    } finally {
      leave();
    }
  }

  #toModelOutput(given: unknown): Awaitable<ModelOutput> {
    if (isNamedResult(given)) return this.#namedOutput(given);
    const { block, result } = uncarry(given);
    return this.#with(block, (this.#tool.toModelOutput?.(result) ?? plainOutput(result)) as ModelOutput);
  }

  /** `convertToModelMessages` calls this again in every later request, perhaps in another process. */
  async #namedOutput(named: NamedResult): Promise<ModelOutput> {
    const { toolCallId, input } = named;
    const { block: carried, result: output } = uncarry(named.output);
    const live = this.#blocks.get(Object(input));
    const known = live?.toolCallId === toolCallId ? live.block : undefined;
    const block = known ?? (await this.#advisor.replay({ tool: this.#name, args: input }, toolCallId));
    const own = (await this.#tool.toModelOutput?.({ ...named, output })) ?? plainOutput(output);
    return this.#with(block, this.#with(carried, own));
  }

  #with(block: string, output: ModelOutput): ModelOutput {
    return outputWith(block, output, this.#tool.type?.startsWith("provider") === true);
  }
}

/** An error's class and code, and what caused it: `fetch failed` alone says little. */
function labelsOf(thrown: unknown): string[] {
  const errors: (Partial<Error> & { code?: unknown })[] = [Object(thrown), Object(Object(thrown).cause)];
  const labels = errors.flatMap(({ name, code, message }) => [name, code, message]);
  return labels.filter((label) => typeof label === "string");
}

function isExecutable(tool: object): tool is Tool {
  return typeof (tool as Partial<Tool> | undefined)?.execute === "function";
}

function isNamedResult(value: unknown): value is NamedResult {
  return (
    typeof value === "object" &&
    value !== null &&
    "toolCallId" in value &&
    "input" in value &&
    "output" in value
  );
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}

async function lastOf(results: AsyncIterable<unknown>): Promise<unknown> {
  let last: unknown;
  for await (last of results);
  return last;
}
