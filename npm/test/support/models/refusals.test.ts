import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertExtends, blocksIn, startModels } from "./index.ts";

const text = (text) => ({ type: "text", text });
const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const block = "<memory>\n- I like tea.\n</memory>";

const endpoints = {
  chat: ["chat/completions", {}],
  responses: ["responses", {}],
  messages: ["messages", { max_tokens: 100, thinking: { type: "adaptive" } }],
};

async function post(models, api, body, beta = "") {
  const [path, defaults] = endpoints[api];
  const response = await fetch(`${models.url}/v1/${path}`, {
    method: "POST",
    headers: { authorization: "Bearer test-key", "anthropic-version": "2023-06-01", "anthropic-beta": beta },
    body: JSON.stringify({ model: "any", ...defaults, ...body }),
  });
  return { ...(await response.json()), status: response.status };
}

describe("an invalid request gets a 400", () => {
  const call = {
    role: "assistant",
    tool_calls: [{ id: "1", type: "function", function: { name: "f", arguments: "" } }],
  };
  const result = { role: "tool", tool_call_id: "1", content: "done" };
  const toolUse = assistant([{ type: "tool_use", id: "1", name: "f", input: {} }]);
  const toolResult = { type: "tool_result", tool_use_id: "1" };

  for (const [api, why, body, message] of [
    ["chat", "an unknown field", { messages: [user("Hi")], carryover: {} }, /carryover/],
    ["chat", "no parts", { messages: [user([])] }, /messages.0.content/],
    ["chat", "a lone surrogate", { messages: [user("\ud800")] }, /surrogate/],
    ["chat", "a result apart from its call", { messages: [call, user("Hi"), result] }, /must be followed/],
    ["responses", "a chat part", { input: [user([text("Hi")])] }, /input/],
    ["responses", "an unknown response", { input: "Hi", previous_response_id: "resp_9" }, /not found/],
    [
      "responses",
      "a result with no call",
      { input: [{ type: "function_call_output", call_id: "1", output: "" }] },
      /No tool call/,
    ],
    ["messages", "a blank text block", { messages: [user([text("Hi"), text(" ")])] }, /non-whitespace/],
    ["messages", "empty content", { messages: [user("Hi"), assistant([]), user("Hi")] }, /must not be empty/],
    ["messages", "a system role", { messages: [{ role: "system", content: "Hi" }] }, /messages.0.role/],
    [
      "messages",
      "text before a result",
      { messages: [toolUse, user([text("Hi"), toolResult])] },
      /immediately after/,
    ],
    [
      "messages",
      "a thread without its beta",
      { messages: [user("Hi")], thread: { type: "create" } },
      /thread/,
    ],
  ]) {
    test(`${api}: ${why}`, async () => {
      await using models = await startModels();
      const { status, error } = await post(models, api, body);
      assert.equal(status, 400);
      assert.match(error.message, message);
      assert.equal(models.requests[0].refused, error.message);
    });
  }
});

describe("signed thinking", () => {
  const opening = user([text("Hi"), text(block)]);

  /** Two turns with a memory block on the first, and the messages of a third. */
  async function converse(models) {
    const messages = [opening];
    for (const next of ["Go on", "And then?"]) {
      const { content } = await post(models, "messages", { system: "Be brief.", messages });
      messages.push(assistant(content), user(next));
    }
    return messages;
  }
  const thoughtless = assistant("OK.");
  const marked = [{ ...text("Be brief."), cache_control: { type: "ephemeral" } }];

  for (const [change, rewrite, path] of [
    ["nothing changed", (messages) => ({ messages })],
    [
      "a cache mark and a string for a block",
      (messages) => ({ system: marked, messages: messages.with(2, user([text("Go on")])) }),
    ],
    [
      "the memory gone, with all later thinking",
      (messages) => ({ messages: messages.with(0, user("Hi")).with(1, thoughtless).with(3, thoughtless) }),
    ],
    ["the memory gone", (messages) => ({ messages: messages.with(0, user("Hi")) }), "messages.1.content.0"],
    ["a later edit", (messages) => ({ messages: messages.with(2, user("Stop")) }), "messages.3.content.0"],
    [
      "only earlier thinking gone",
      (messages) => ({ messages: messages.with(1, thoughtless) }),
      "messages.3.content.0",
    ],
    ["another system prompt", (messages) => ({ system: "Be kind.", messages }), "messages.1.content.0"],
    ["a new tool", (messages) => ({ tools: [{ name: "f" }], messages }), "messages.1.content.0"],
  ]) {
    test(`is ${path ? "refused" : "accepted"} with ${change}`, async () => {
      await using models = await startModels();
      const { status, error } = await post(models, "messages", {
        system: "Be brief.",
        ...rewrite(await converse(models)),
      });
      assert.equal(status, path ? 400 : 200);
      if (path) assert.match(error.message, new RegExp(`^${path}: .*bound to a different conversation`));
    });
  }

  test("is dropped instead under drop_block, and the helpers notice the change", async () => {
    await using models = await startModels();
    const messages = (await converse(models)).with(0, user("Hi"));
    const thinking = { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } };
    await post(
      models,
      "messages",
      { system: "Be brief.", messages, thinking },
      "thinking-binding-controls-2026-08-01",
    );

    const [first, second, third] = models.requests;
    assert.deepEqual(
      third.prompt.map(({ type }) => type),
      Array(6).fill("text"),
    );
    assert.deepEqual(models.requests.map(blocksIn), [[block], [block], []]);
    assertExtends(first, second);
    assert.throws(() => assertExtends(second, third));
  });
});
