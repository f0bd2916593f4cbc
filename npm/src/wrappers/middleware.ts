import { storelessDriver } from "../driver/driver.ts";
import { outline } from "../driver/json.ts";
import { messageOf } from "../error.ts";
import type { Edit, Scope } from "../generated/types.ts";
import { applyEdits } from "./edits.ts";
import { type CallOptions, checkWrapperOptions, type WrapperOptions } from "./options.ts";
import { isRefusal, sendOrResend } from "./resend.ts";
import type { MemorySource } from "./source.ts";
import { whileSending } from "./stack.ts";
import { tap } from "./tap.ts";
import { Turns } from "./turns.ts";

/** As much of the AI SDK's call options as memory needs. They are alike in `ai` 5, 6 and 7. */
interface Params {
  prompt: object[];
  providerOptions?: Record<string, Record<string, unknown> | undefined>;
  abortSignal?: AbortSignal;
}

type Generated = { content: object[]; finishReason?: unknown; response?: { id?: string } };
type Streamed = { stream: ReadableStream<{ type: string }> };

/** Generic, so that one object fits `wrapLanguageModel` in every version without importing its types. */
export interface MemoryMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<P extends Params, Result extends Generated>(call: {
    params: P;
    model: { provider?: string; doGenerate(params: P): PromiseLike<Result> };
  }): Promise<Result>;
  wrapStream<P extends Params, Result extends Streamed>(call: {
    params: P;
    model: { provider?: string; doStream(params: P): PromiseLike<Result> };
  }): Promise<Result>;
}

/** The messages that a memory middleware has made, by which one further in knows that it is not the first. */
const ours = new WeakSet<object>();

/** Gives a model long-term memory: `wrapLanguageModel({ model, middleware: memoryMiddleware(memory, { scope }) })`. */
export function memoryMiddleware<Access = Scope>(
  source: MemorySource<Access> | null | undefined,
  options: WrapperOptions<Access> = {},
): MemoryMiddleware {
  checkWrapperOptions("memoryMiddleware", options);
  const turns = new Turns(source, options);
  return {
    specificationVersion: "v3",

    async wrapGenerate({ params, model }) {
      const { result, close } = await send(turns, params, model.provider, (edited) =>
        model.doGenerate(edited),
      );
      const { content, finishReason, response } = result;
      close(
        [content, { type: "response-metadata", id: response?.id }, { type: "finish", finishReason }].flat(),
      );
      return result;
    },

    async wrapStream({ params, model }) {
      const { result, close } = await send(turns, params, model.provider, (edited) => model.doStream(edited));
      const parts: object[] = [];
      const see = (part: { type: string }): void => {
        parts.push(part);
        if (part.type === "finish") close(params.abortSignal?.aborted ? undefined : parts);
      };
      return { ...result, stream: tap(result.stream, see, () => close()) };
    },
  };
}

/** Makes the call with memory in it, and again with less if the vendor refuses that. */
async function send<Access, P extends Params, Result>(
  turns: Turns<Access>,
  original: P,
  provider: string | undefined,
  call: (params: P) => PromiseLike<Result>,
): Promise<{ result: Result; close(parts?: object[]): void }> {
  const { carryover, ...providerOptions } = original.providerOptions ?? {};
  const step = () => ({
    messages: outline(original.prompt),
    aiSdk: {
      provider,
      providerOptions: outline(providerOptions),
      isStacked: original.prompt.some((message) => ours.has(message)),
    },
  });
  const turn = await turns.open({
    overrides: carryover as CallOptions<Access> | undefined,
    identify: (driver, opening) => driver.run("identifyTurn", { ...opening, ...step() }),
    open: (driver, opening) => driver.run("openStep", { ...opening, ...step() }),
  });
  // A second memory middleware needs our options too, but a gateway must not send the user's ids on.
  const unsent = { ...providerOptions, carryover: { ...carryover, toJSON() {} } };
  const params = { ...original, ...(carryover && { providerOptions: unsent }) };

  const edits = turn.opened?.edits ?? [];
  const outcome = await sendOrResend(turn, {
    own: original.prompt,
    edited: edits.length > 0 ? edit(original.prompt, edits) : undefined,
    send: (prompt) => whileSending(signOf(edits), () => settle(() => call({ ...params, prompt }))),
    refusalIn: (settled) => (settled.status === "rejected" ? refusalIn(settled.reason) : undefined),
    async repair(prompt, error) {
      const repair = await storelessDriver().run("repair", { messages: outline(prompt), error });
      return repair && { request: applyEdits(prompt, repair.edits), until: repair.until };
    },
  });
  if (outcome.status === "rejected") {
    turn.close();
    throw outcome.reason;
  }
  const asked = { type: "call", providerOptions };
  return {
    result: outcome.value,
    close: (parts) => turn.close(parts && { aiSdk: outline([...parts, asked]) }),
  };
}

function edit(prompt: object[], edits: Edit[]): object[] {
  const [own, edited] = [new Set(prompt), applyEdits(prompt, edits)];
  for (const message of edited) if (!own.has(message)) ours.add(message);
  return edited;
}

/** One of the blocks, as a provider will write it into its request. */
function signOf(edits: Edit[]): string | undefined {
  const added = edits.find((edit) => "text" in edit);
  return added && JSON.stringify(added.text).slice(1, -1);
}

async function settle<Result>(call: () => PromiseLike<Result>): Promise<PromiseSettledResult<Result>> {
  try {
    return { status: "fulfilled", value: await call() };
  } catch (reason) {
    return { status: "rejected", reason };
  }
}

/** A router puts the vendor's own words in the body alone. */
function refusalIn(error: unknown): string | undefined {
  const { statusCode, responseBody = "" } = Object(error);
  return isRefusal(statusCode) ? `${messageOf(error)}\n${responseBody}`.trim() : undefined;
}
