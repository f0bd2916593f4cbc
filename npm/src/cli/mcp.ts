import { createRequire } from "node:module";
import { finished } from "node:stream/promises";
import { type MemoryError, messageOf } from "../error.ts";
import { atMostWords, type Command, SCOPE_OPTIONS, scopeOf } from "./command.ts";
import { type McpTool, mcpTools } from "./mcp-tools.ts";
import { SOURCE_OPTIONS, withMemory } from "./open.ts";
import { optionalPackage } from "./optional.ts";
import { note } from "./output.ts";

const SDK = "@modelcontextprotocol/server";

const INSTRUCTIONS = [
  "This is the user's long-term memory.",
  "Search it when their preferences, circumstances or earlier decisions could change your answer.",
  "Recall directives before you run a command or change a file.",
].join(" ");

/** The parts of the SDK that are used, so that Carryover builds without it. */
interface Sdk {
  McpServer: new (info: { name: string; version: string }, options: { instructions: string }) => Server;
  fromJsonSchema(schema: object): object;
}

interface Server {
  registerTool(name: string, about: object, run: (input: never) => Promise<object>): unknown;
}

interface Stdio {
  serveStdio(create: () => Server, options: { onerror(error: Error): void }): { close(): Promise<void> };
}

export const mcp: Command = {
  usage: "mcp --user ID [options]",
  summary: "Serve one scope's memory to an MCP client, on standard input and output.",
  options: { ...SCOPE_OPTIONS, ...SOURCE_OPTIONS },
  async run(args) {
    atMostWords(args, 0);
    const scope = scopeOf(args);
    const sdk = optionalPackage<Sdk>(SDK, "MCP");
    const { serveStdio } = optionalPackage<Stdio>(SDK, "MCP", "/stdio");
    const onError = (error: MemoryError | Error): void => {
      const [code, message] = ["code" in error ? error.code : "failed", messageOf(error)];
      note(args, { error: { code, message } }, `carryover: ${code}: ${message}`);
    };

    await withMemory(args, { create: true, onError }, async (memory) => {
      // A bad id or a store that is out of reach fails here, where the client shows why.
      await memory.listDirectives({ scope });
      const tools = mcpTools(memory, scope);
      const connection = serveStdio(() => serverOf(sdk, tools), { onerror: onError });
      await finished(process.stdin).catch(() => {});
      await connection.close();
    });
  },
};

/** The SDK checks each input against its schema, and turns what a tool throws into a result that the model reads. */
function serverOf({ McpServer, fromJsonSchema }: Sdk, tools: Record<string, McpTool>): Server {
  const { name, version } = createRequire(import.meta.url)("../../../package.json");
  const server = new McpServer({ name, version }, { instructions: INSTRUCTIONS });
  for (const [name, { description, schema, effect, run }] of Object.entries(tools)) {
    const annotations = {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "removes",
      openWorldHint: false,
    };
    server.registerTool(
      name,
      { description, inputSchema: fromJsonSchema(schema), annotations },
      async (input) => {
        const result = await run(input);
        return {
          content: [{ type: "text", text: typeof result === "string" ? result : JSON.stringify(result) }],
        };
      },
    );
  }
  return server;
}
