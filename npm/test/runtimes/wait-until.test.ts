import assert from "node:assert/strict";
import { AsyncLocalStorage } from "node:async_hooks";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { wrapLanguageModel } from "ai";
import { memoryMiddleware } from "carryover";
import { testMemory } from "../support/memory.ts";
import { startModels } from "../support/models/index.ts";

for (const host of ["@next/request-context", "@vercel/request-context"]) {
  test(`${host}: a stream that is read outside its request's context still uses that request's waitUntil`, async (t) => {
    const requests = new AsyncLocalStorage();
    globalThis[Symbol.for(host)] = { get: () => requests.getStore() };
    t.after(() => delete globalThis[Symbol.for(host)]);
    await using models = await startModels();
    const { memory, store, errors } = testMemory({ timeoutMs: 60_000 });
    store.fault = 20;
    const model = wrapLanguageModel({
      model: createOpenAI({ apiKey: "test", baseURL: `${models.url}/v1` })("gpt-5-mini"),
      middleware: memoryMiddleware(memory, { scope: { userId: "ann" } }),
    });
    const prompt = [{ role: "user", content: [{ type: "text", text: "I live in Lisbon." }] }];

    const kept = [];
    const request = { waitUntil: (work) => kept.push(work) };
    const { stream } = await requests.run(request, () => model.doStream({ prompt }));
    await Promise.all(kept);
    assert.match(store.written(), /Lisbon/);
    assert.doesNotMatch(store.written(), /finished\\":true/);

    await Array.fromAsync(stream);
    await Promise.all(kept);
    assert.match(store.written(), /finished\\":true/);
    assert.deepEqual(errors, []);
  });
}
