import { MemoryError } from "../error.ts";
import { MEMORY_TOOLS, type MemoryToolResult, type Scope } from "../generated/types.ts";
import type { MemorySource } from "../wrappers/source.ts";
import {
  Binding,
  checkToolOptions,
  type PerCall,
  type ToolCallOptions,
  type ToolOptions,
  valueFor,
} from "./binding.ts";

export interface MemoryToolOptions<Access = Scope> extends ToolOptions<Access> {
  /** The name under which what the model saves is kept. */
  subject?: PerCall<string>;
  /** The user's IANA time zone, such as `Europe/Lisbon`. */
  timeZone?: PerCall<string>;
}

/** An AI SDK tool whose input is one string. */
interface MemoryTool<Field extends string, Result extends keyof MemoryToolResult> {
  description: string;
  // biome-ignore lint/suspicious/noExplicitAny: each major of `ai` brands its schema type with its own private symbol.
  inputSchema: any;
  execute(
    input: Record<Field, string>,
    call: ToolCallOptions,
  ): Promise<Required<Pick<MemoryToolResult, Result>>>;
}

// Not an interface, which would not be assignable to the SDK's `ToolSet`.
export type MemoryTools = {
  searchMemory: MemoryTool<"query", "memories">;
  saveMemory: MemoryTool<"text", "saved">;
  forgetMemory: MemoryTool<"id", "forgotten">;
};

/** AI SDK tools with which a model searches, adds to and withdraws from one scope. It has no way to name another. */
export function memoryTools<Access = Scope>(
  source: MemorySource<Access> | null | undefined,
  options: MemoryToolOptions<Access>,
): MemoryTools {
  checkToolOptions("memoryTools", options, { subject: "any", timeZone: "any" });
  const binding = new Binding(source, options);

  async function run(name: string, input: unknown, call: ToolCallOptions): Promise<MemoryToolResult> {
    let report = binding.report;
    try {
      const bound = await binding.bind(call);
      if (bound) {
        report = bound.driver.report;
        return await bound.driver.run("runMemoryTool", {
          scope: bound.scope,
          name,
          input,
          subject: valueFor(call, "subject", options.subject),
          sharedScopes: valueFor(call, "sharedScopes", options.sharedScopes),
          timeZone: valueFor(call, "timeZone", options.timeZone),
          tokenBudget: options.tokenBudget,
        });
      }
    } catch (error) {
      // The model can mend its own input. Any other cause is for the app, and not for a prompt or a browser.
      if (error instanceof MemoryError) {
        if (error.code === "invalid_input" || error.code === "too_large") throw error;
      }
      report(error);
      throw unavailable(error);
    }
    throw unavailable();
  }

  const tools = MEMORY_TOOLS.map(({ name, description, inputSchema }) => {
    const execute = (input: unknown, call: ToolCallOptions) => run(name, input, call);
    return [name, { description, inputSchema: asSdkSchema(inputSchema), execute }];
  });
  return Object.fromEntries(tools);
}

function unavailable(cause?: unknown): MemoryError {
  const code = cause instanceof MemoryError ? cause.code : "unsupported";
  return new MemoryError({ code, message: "Memory is not available.", hint: "Go on without it." }, { cause });
}

/** What the SDK's `jsonSchema` would make. It validates nothing, since the core reads the input. */
function asSdkSchema(jsonSchema: object): object {
  return {
    [Symbol.for("vercel.ai.schema")]: true,
    [Symbol.for("vercel.ai.validator")]: true,
    // Some providers edit a schema in place.
    jsonSchema: structuredClone(jsonSchema),
    validate: undefined,
  };
}
