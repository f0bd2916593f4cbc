import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { withDirectiveRecall } from "carryover";
import { testMemory } from "../support/memory.ts";
import { assertExtends, startModels } from "../support/models/index.ts";
import { anthropicTargets, thinking } from "../support/sdks.ts";
import { block, calls, hold, lesson, memoryWith, resultsSeen, scope, shell } from "./kit.ts";

/** Plays both ends of `useChat`. Each request meets a new `Memory` and new tools, as on a serverless host. */
function chat({ ai, model }, models, store, execute) {
  const messages = [];
  async function send(...replies) {
    models.script(...replies, "Done.");
    messages.push({ id: `u${messages.length}`, role: "user", parts: [{ type: "text", text: "Go on." }] });
    const { memory } = testMemory({ store });
    const tools = withDirectiveRecall(shell(execute), memory, { scope });
    const result = ai.streamText({
      model: model(models.url),
      messages: await ai.convertToModelMessages(JSON.parse(JSON.stringify(messages)), { tools }),
      tools,
      stopWhen: ai.stepCountIs(9),
      providerOptions: thinking,
    });
    messages.push(
      (await Array.fromAsync(ai.readUIMessageStream({ stream: result.toUIMessageStream() }))).at(-1),
    );
    await memory.flush();
    assert.deepEqual(
      models.requests.flatMap(({ refused }) => refused ?? []),
      [],
    );
    return models.requests.at(-1);
  }
  return { send, messages };
}

for (const target of anthropicTargets) {
  describe(target.name, () => {
    for (const [value, sent] of [
      ["ok", "ok"],
      [{ code: 0 }, '{"code":0}'],
    ]) {
      test(`a directive on ${sent} survives the round trip, under signed thinking`, async () => {
        await using models = await startModels();
        const { store } = await memoryWith([lesson]);
        const { send } = chat(target, models, store, () => value);
        const first = await send(calls("git push a", "git push b"));
        assertExtends(first, await send(calls("git push c")));
        assert.deepEqual(resultsSeen(models).sort(), [`${block}\n\n${sent}`, sent, sent]);
      });
    }

    test("a hold stays lifted in the next request", async () => {
      await using models = await startModels();
      const { store } = await memoryWith([hold]);
      const { send } = chat(target, models, store, () => "ok");
      const first = await send(calls("git push --force"));
      assertExtends(first, await send(calls("git push --force")));
      assert.match(resultsSeen(models).join("|"), /was held.*Never force.*\|ok$/s);
    });

    if (target.name.startsWith("ai 5")) return;

    test("the browser and the replay record get no text, so forgetting reaches the history", async () => {
      await using models = await startModels();
      const { memory, store } = await memoryWith([lesson]);
      const { send, messages } = chat(target, models, store, () => "ok");
      await send(calls("git push"));
      assert.doesNotMatch(JSON.stringify(messages), /Run the tests/);
      assert.equal(store.written().split(lesson.text).length, 2);

      const replayed = async (scope) => {
        const tools = withDirectiveRecall(
          shell(() => "ok"),
          memory,
          { scope },
        );
        return JSON.stringify(await target.ai.convertToModelMessages(messages, { tools })).includes(
          lesson.text,
        );
      };
      assert.equal(await replayed(scope), true);
      assert.equal(await replayed({ userId: "bob" }), false);
      const { directives } = await memory.listDirectives({ scope });
      await memory.forget({ scope, memoryId: directives[0].id });
      assert.equal(await replayed(scope), false);
    });

    test("a long history meets a hung store about once, and not once for each result", async () => {
      await using models = await startModels();
      const { memory, store, errors } = await memoryWith([lesson], { timeoutMs: 100 });
      const { send, messages } = chat(target, models, store, () => "ok");
      await send(calls(...Array.from({ length: 20 }, (_, n) => `ls ${n}`)));
      store.fault = "hang";
      await target.ai.convertToModelMessages(messages, {
        tools: withDirectiveRecall(
          shell(() => "ok"),
          memory,
          { scope },
        ),
      });
      assert.ok(errors.length >= 1 && errors.length < 10, `${errors.length} reads`);
    });
  });
}
