import { storelessDriver } from "../driver/driver.ts";
import { withIds } from "../driver/ids.ts";
import {
  type Action,
  type Advice,
  type AdviceRequest,
  DIRECTIVE_FRAME,
  type Directive,
  type DirectiveMode,
  type Scope,
} from "../generated/types.ts";
import type { MemorySource } from "../wrappers/source.ts";
import {
  Binding,
  type Bound,
  checkToolOptions,
  type PerCall,
  type ToolCallOptions,
  type ToolOptions,
  valueFor,
} from "./binding.ts";

export interface DirectiveOptions<Access = Scope> extends ToolOptions<Access> {
  /** Default: `retrieve`. */
  mode?: DirectiveMode;
  /** What the agent is trying to do, for `judge`. */
  task?: PerCall<string>;
}

export function checkDirectiveOptions(owner: string, options: object): void {
  checkToolOptions(owner, options, { mode: "data", task: "any" });
}

/** Asks the core about one call, as often as needed. It never rejects. */
export type Consult = (
  action: Action,
  more?: Pick<AdviceRequest, "batch" | "place" | "callId" | "startedAt">,
) => Promise<Advice>;

/** A conversation's results are replayed one after another, and share a provider's answer for this long. */
const REPLAY_BURST_MS = 1000;

/** Carries tool calls to the core. Nothing here throws or rejects. */
export class Advisor<Access> {
  readonly #binding: Binding<Access>;
  readonly #options: DirectiveOptions<Access>;
  #replaying: { bound: Bound | undefined; at: number } | undefined;

  constructor(source: MemorySource<Access> | null | undefined, options: DirectiveOptions<Access>) {
    this.#binding = new Binding(source, options);
    this.#options = options;
  }

  async open(call: ToolCallOptions): Promise<Consult> {
    const bound = await this.#bind(call);
    return async (action, more) => {
      try {
        if (bound) {
          const recall = this.#recall(bound, action, call);
          return await bound.driver.run("advise", { recall, texts: framedTexts(call.messages), ...more });
        }
      } catch (error) {
        bound?.driver.report(error);
      }
      return { directives: [], context: "" };
    };
  }

  /** The block that went with an earlier call. */
  async replay(action: Action, callId: string): Promise<string> {
    const call = { toolCallId: callId, messages: [] };
    const bound = await this.#bindForReplay(call);
    try {
      return bound
        ? await bound.driver.run("replayAdvice", { recall: this.#recall(bound, action, call), callId })
        : "";
    } catch (error) {
      bound?.driver.report(error);
      return "";
    }
  }

  #bind(call: ToolCallOptions): Promise<Bound | undefined> {
    return this.#binding.bind(call).catch((error) => void this.#binding.report(error));
  }

  async #bindForReplay(call: ToolCallOptions): Promise<Bound | undefined> {
    const varies = [this.#options?.scope, this.#options?.access].some(
      (option) => typeof option === "function",
    );
    const last = this.#replaying;
    const isSameUser =
      !last?.bound || JSON.stringify(last.bound.scope) === JSON.stringify(withIds(this.#options.scope));
    if (last && !varies && isSameUser && Date.now() - last.at < REPLAY_BURST_MS) return last.bound;
    const bound = await this.#bind(call);
    this.#replaying = { bound, at: Date.now() };
    return bound;
  }

  #recall({ scope }: Bound, action: Action, call: ToolCallOptions): AdviceRequest["recall"] {
    const { mode, tokenBudget } = this.#options;
    const sharedScopes = valueFor(call, "sharedScopes", this.#options.sharedScopes);
    return {
      scope,
      action,
      sharedScopes,
      mode,
      tokenBudget,
      task: valueFor(call, "task", this.#options.task),
    };
  }
}

/** The strings that hold a block, wherever they are. The rest of a conversation never enters wasm memory. */
function framedTexts(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string" && value.includes(DIRECTIVE_FRAME[0])) found.push(value);
  if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    for (const inner of Object.values(value)) framedTexts(inner, found);
  }
  return found;
}

/**
 * What `withDirectiveRecall` does before a call, for any other agent loop. Give the conversation as `messages`,
 * in any format, to leave out what it already shows. It never rejects.
 */
export async function directiveContextForToolCall<Access = Scope>(
  call: Action & { messages?: readonly unknown[] },
  source: MemorySource<Access> | null | undefined,
  options: DirectiveOptions<Access>,
): Promise<Advice> {
  const startedAt = Date.now();
  const { messages = [], ...action } = { ...call };
  try {
    checkDirectiveOptions("directiveContextForToolCall", options);
  } catch (error) {
    new Binding(source, options).report(error);
    return { directives: [], context: "" };
  }
  const consult = await new Advisor(source, options).open({ toolCallId: "", messages });
  return consult(action, { startedAt });
}

/** One framed block of as many directives as fit, in the order given, or `""` for none. */
export function renderDirectivesPrompt(
  directives: readonly Directive[],
  options: { tokenBudget?: number } = {},
): Promise<string> {
  return storelessDriver().run("renderDirectives", { directives, ...options });
}
