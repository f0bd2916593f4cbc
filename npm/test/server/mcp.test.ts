import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";
import { emptyFolder } from "../support/programs.ts";
import { tool, toolModules } from "../support/tools.ts";
import { COMMAND, carryover, clientOf, serve, TOKEN, textsOf } from "./kit.ts";

const { Client } = tool("@modelcontextprotocol/client");
const { StdioClientTransport } = tool("@modelcontextprotocol/client/stdio");

/** A project that has the SDK installed. */
const cwd = dirname(toolModules);
const scope = { userId: "ada", workspaceId: "shop" };
const TEA = "I drink green tea every morning.";

/** The official client, with `carryover mcp` as its server. */
async function connect(...options: string[]) {
  const args = [COMMAND, "mcp", "--user", "ada", "--workspace", "shop", ...options];
  const client = new Client({ name: "test", version: "1" });
  const env = { CARRYOVER_TOKEN: TOKEN, NODE_NO_WARNINGS: "1" };
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  async function text(name: string, input = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  }
  const json = async (name: string, input = {}) => JSON.parse(await text(name, input));
  return { client, text, json, [Symbol.asyncDispose]: () => client.close() };
}

test("a client saves, searches, lists and withdraws in one scope, and can name no other", async () => {
  using folder = emptyFolder();
  const path = join(folder.path, "memory.sqlite");
  const memory = createMemory({ store: sqliteStore({ path }) });
  const other = { userId: "ada" };
  const [foreign] = (await memory.remember({ scope: other, text: "I drink black tea." })).memories;
  await using mcp = await connect("--db", path);

  const { saved } = await mcp.json("saveMemory", { text: TEA });
  assert.deepEqual(textsOf(await memory.list({ scope })), [TEA]);
  assert.deepEqual(await mcp.json("searchMemory", { query: "tea" }), { memories: [saved] });
  assert.deepEqual(await mcp.json("listMemories"), { memories: [saved] });
  await assert.rejects(mcp.text("searchMemory", { query: "tea", scope: other }), /additional properties/);
  assert.deepEqual(await mcp.json("forgetMemory", { id: foreign.id }), { forgotten: false });

  assert.deepEqual(await mcp.json("forgetMemory", { id: saved.id }), { forgotten: true });
  assert.deepEqual(await mcp.json("searchMemory", { query: "tea" }), { memories: [] });
  assert.deepEqual(await mcp.json("listMemories"), { memories: [] });
  assert.deepEqual(textsOf(await memory.list({ scope, withdrawn: true })), [TEA]);
  await memory.close();
});

test("directives are added and recalled, and a model is told of its own mistakes", async () => {
  await using mcp = await connect("--db", ":memory:");
  const { tools } = await mcp.client.listTools();
  assert.deepEqual(
    Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])),
    {
      searchMemory: true,
      saveMemory: false,
      forgetMemory: false,
      listMemories: true,
      recallDirectives: true,
      addDirective: false,
    },
  );

  const lesson = { kind: "lesson", text: "Run the tests first.", triggers: ["git push"] };
  await mcp.text("addDirective", lesson);
  assert.match(
    await mcp.text("recallDirectives", { entities: ["git push origin main"] }),
    /Run the tests first/,
  );
  assert.equal(await mcp.text("recallDirectives", { entities: ["git status"] }), "No directive matches.");
  await assert.rejects(mcp.text("addDirective", { ...lesson, triggers: [] }), /triggers/);
  await assert.rejects(mcp.text("saveMemory", { text: " " }), /`text` is empty/);
  assert.doesNotMatch(
    await mcp.text("saveMemory", { text: "The db is postgres://app:hunter2hunter2@db/app" }),
    /hunter2/,
  );
});

test("with --url it pages through a server's memories, without their metadata", async () => {
  await using server = await serve(":memory:");
  const memories = Array.from({ length: 30 }, (_, at) => ({ text: `Note ${at}`, metadata: { ticket: at } }));
  await clientOf(server.url).memory.remember({ scope, memories });
  await using mcp = await connect("--url", server.url);

  const first = await mcp.json("listMemories");
  const second = await mcp.json("listMemories", { cursor: first.cursor });
  assert.deepEqual([...textsOf(first), ...textsOf(second)].sort(), textsOf({ memories }).sort());
  assert.deepEqual([second.cursor, Object.keys(first.memories[0])], [undefined, ["id", "text", "at"]]);
});

test("it ends with its input, and says why it cannot start", async () => {
  using folder = emptyFolder();
  const mcp = (options, cwd) => carryover(["mcp", "--db", ":memory:", ...options], { cwd });
  assert.deepEqual(await mcp(["--user", "ada"], cwd), { code: 0, stdout: "", stderr: "" });
  assert.match((await mcp([], cwd)).stderr, /--user is required/);
  assert.match((await mcp(["--user", "ada", "--tenant", ""], cwd)).stderr, /tenantId` is empty/);
  assert.match(
    (await mcp(["--user", "ada"], folder.path)).stderr,
    /npm install @modelcontextprotocol\/server/,
  );
});
