import assert from "node:assert/strict";
import { test } from "node:test";
import { outline } from "../../src/driver/json.ts";

test("a name or a subject crosses to the core only where it is a speaker's", () => {
  const spoken = { role: "user", name: "Marta", subject: "Marta", content: "Hi" };
  const messages = [
    spoken,
    { role: "assistant", content: [{ type: "tool_use", name: "send_mail" }] },
    { role: "tool", name: "read_mail", content: { subject: "Your results" } },
  ];

  assert.deepEqual(outline(messages), [
    spoken,
    { role: "assistant", content: [{ type: "tool_use" }] },
    { role: "tool", content: {} },
  ]);
});
