import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { MemoryError, withDirectiveRecall } from "carryover";
import { testMemory } from "../support/memory.ts";
import { assertExtends, startModels } from "../support/models/index.ts";
import { targets } from "../support/sdks.ts";
import { block, calls, hold, lesson, loop, memoryWith, partsOf, resultsSeen, scope, shell } from "./kit.ts";

class ShellError extends Error {
  #status = 1;
  get status() {
    return this.#status;
  }
}

for (const target of targets) {
  const isFive = target.name.startsWith("ai 5");

  describe(target.name, () => {
    test("a directive goes ahead of the result, once in each conversation", async () => {
      await using models = await startModels();
      const { memory, errors } = await memoryWith([lesson]);
      const tools = withDirectiveRecall(
        shell(() => "ok"),
        memory,
        { scope },
      );
      for (const _ of ["one conversation", "and the next"]) {
        models.script(calls("ls"), calls("git push"), calls("git push"), "Done.");
        const result = await loop(target, models, tools);
        assert.deepEqual(resultsSeen(models), ["ok", `${block}\n\nok`, "ok"]);
        assertExtends(models.requests.at(-2), models.requests.at(-1));
        assert.equal(partsOf(result, "tool-result")[1].output, isFive ? `${block}\n\nok` : "ok");
      }
      assert.deepEqual(errors, []);
    });

    test("a hold stops every matching call of a step, and lifts once the model has seen it", async () => {
      await using models = await startModels();
      const { memory } = await memoryWith([hold]);
      const ran = [];
      const tools = withDirectiveRecall(
        shell(({ command }) => `ran ${ran.push(command)}`),
        memory,
        { scope },
      );
      models.script(
        calls("git push --force", "git push a --force", "ls"),
        calls("git push b --force"),
        "Done.",
      );
      const result = await loop(target, models, tools);

      assert.deepEqual(ran, ["ls", "git push b --force"]);
      const [first, second, ...rest] = resultsSeen(models);
      assert.match(first, /was held.*<directives>.*Never force a push.*<\/directives>/s);
      assert.deepEqual([second, ...rest], [first, "ran 1", "ran 2"]);
      const [{ error }] = partsOf(result, "tool-error");
      assert.ok(error instanceof MemoryError);
      assert.deepEqual([error.code, error.directives[0].text], ["held", hold.text]);
    });

    if (target.api !== "messages") return;

    test("objects and arrays keep their shape, and an unmatched call is sent as it would have been", async () => {
      for (const value of [{ code: 0 }, [1, 2], "text", 7, undefined]) {
        await using models = await startModels();
        const { memory } = await memoryWith([lesson]);
        const tools = shell(async () => value);
        models.script(calls("ls"), "Done.", calls("ls", "git push"), "Done.");
        await loop(target, models, tools);
        const [bare] = resultsSeen(models);
        const result = await loop(target, models, withDirectiveRecall(tools, memory, { scope }));

        const canCarry = !isFive || (value !== 7 && value !== undefined);
        assert.deepEqual(resultsSeen(models), [bare, canCarry ? `${block}\n\n${bare}` : bare]);
        const [unmatched, matched] = partsOf(result, "tool-result").map(({ output }) => output);
        assert.equal(unmatched, value);
        if (!isFive) assert.equal(matched, value);
        else if (value?.code === 0) assert.deepEqual(matched, { carryoverDirectives: block, code: 0 });
        else if (Array.isArray(value)) assert.deepEqual(matched, value);
      }
    });

    test("a tool's own toModelOutput gets the plain result", async () => {
      await using models = await startModels();
      const { memory } = await memoryWith([lesson]);
      const toModelOutput = (given) => ({
        type: "content",
        value: [{ type: "text", text: `[${isFive ? given : given.output}]` }],
      });
      models.script(calls("git push"), "Done.");
      await loop(
        target,
        models,
        withDirectiveRecall(
          shell(() => "ok", { toModelOutput }),
          memory,
          { scope },
        ),
      );
      assert.deepEqual(resultsSeen(models), [`${block}\n\n[ok]`]);
    });

    test("a generator still streams, and a function that returns one gives its last result", async () => {
      async function* progress() {
        yield { done: false };
        yield { done: true };
      }
      for (const [execute, expected] of [
        [progress, [false, true, true]],
        [() => progress(), [true]],
      ]) {
        await using models = await startModels();
        const { memory } = await memoryWith([lesson]);
        const tools = withDirectiveRecall(shell(execute), memory, { scope });
        models.script(calls("git push"), "Done.");
        const { ai, model } = target;
        const { fullStream } = ai.streamText({
          model: model(models.url),
          prompt: "Go.",
          tools,
          stopWhen: ai.stepCountIs(2),
        });
        const results = (await Array.fromAsync(fullStream)).filter(({ type }) => type === "tool-result");
        assert.deepEqual(
          results.map(({ output }) => output.done),
          expected,
        );
        assert.deepEqual(resultsSeen(models), [`${block}\n\n{"done":true}`]);
      }
    });

    test("parallel calls show a directive once", async () => {
      await using models = await startModels();
      const { memory } = await memoryWith([lesson]);
      models.script(calls("git push a", "git push b", "git push c"), "Done.");
      await loop(
        target,
        models,
        withDirectiveRecall(
          shell(() => "ok"),
          memory,
          { scope },
        ),
      );
      assert.deepEqual(resultsSeen(models).sort(), [`${block}\n\nok`, "ok", "ok"]);
    });

    test("a tool that throws gets the directives of its call and of its error, and keeps its class", async () => {
      await using models = await startModels();
      const { memory } = await memoryWith([
        lesson,
        { ...lesson, text: "Start the VPN.", triggers: ["ECONNREFUSED"], hold: true },
      ]);
      const thrown = new ShellError("push failed", { cause: { code: "ECONNREFUSED" } });
      models.script(calls("git push"), calls("git push"), "Done.");
      const result = await loop(
        target,
        models,
        withDirectiveRecall(
          shell(() => Promise.reject(thrown)),
          memory,
          { scope },
        ),
      );

      const [first, second] = resultsSeen(models);
      assert.match(first, /Start the VPN.*Run the tests.*<\/directives>\n\npush failed$/s);
      assert.match(second, /^(Error: )?push failed$/);
      const [advised, plain] = partsOf(result, "tool-error").map(({ error }) => error);
      assert.ok(advised instanceof ShellError && advised.status === 1);
      assert.equal(plain, thrown);
      assert.equal(thrown.message, "push failed");
    });

    test("one wrapper serves many users through the call's context", async () => {
      const { memory } = await memoryWith([lesson]);
      const tools = withDirectiveRecall(
        shell(() => "ok"),
        memory,
        { scope: (call) => call.context ?? call.experimental_context },
      );
      const seen = ["ann", "bob"].map(async (userId) => {
        await using models = await startModels();
        models.script(calls("git push"), "Done.");
        await loop(target, models, tools, {
          experimental_context: { userId },
          toolsContext: { shell: { userId } },
        });
        return resultsSeen(models)[0];
      });
      assert.deepEqual(await Promise.all(seen), [`${block}\n\nok`, "ok"]);
    });

    test("whatever fails, the tool runs unless a hold is in the cache", async () => {
      const { memory, store, errors } = await memoryWith([hold], { timeoutMs: 200 });
      const cold = testMemory({ store, timeoutMs: 200, onError: (error) => errors.push(error) }).memory;
      const fail = () => assert.fail("Broken.");
      for (const [fault, source, options, codes] of [
        ["throw", cold, { scope }, ["store_failed"]],
        ["hang", cold, { scope }, ["timeout"]],
        [undefined, memory, {}, ["no_scope"]],
        [undefined, memory, { scope: fail }, ["hook_failed"]],
        [undefined, memory, { scope: { userId: "" } }, ["invalid_input"]],
        [
          undefined,
          { memoryForAccess: fail },
          { scope, onError: (error) => errors.push(error) },
          ["hook_failed"],
        ],
        [undefined, { memoryForAccess: () => null }, { scope }, []],
        [undefined, undefined, { scope }, []],
      ]) {
        await using models = await startModels();
        store.fault = fault;
        models.script(calls("git push --force"), "Done.");
        await loop(
          target,
          models,
          withDirectiveRecall(
            shell(() => "ok"),
            source,
            options,
          ),
        );
        assert.deepEqual(resultsSeen(models), ["ok"]);
        assert.deepEqual(
          errors.splice(0).map(({ code }) => code),
          codes,
        );
      }
    });
  });
}

test("a tool with no execute passes through, and the app's tools are left alone", async () => {
  const { memory } = await memoryWith([lesson]);
  const tools = Object.freeze({
    ask: Object.freeze({}),
    shell: Object.freeze(shell(() => "ok", { description: "Runs." }).shell),
  });
  const wrapped = withDirectiveRecall(tools, memory, { scope });
  assert.equal(wrapped.ask, tools.ask);
  assert.equal(wrapped.shell.description, "Runs.");
  assert.equal(wrapped.shell.inputSchema, tools.shell.inputSchema);
});

test("a provider gets the caller's access, and a team's directives apply", async () => {
  await using models = await startModels();
  const { memory } = await memoryWith([lesson]);
  const asked = [];
  const provider = { memoryForAccess: (access) => asked.push(access) && memory };
  const options = { scope: { userId: "bob" }, access: "pro", sharedScopes: [scope] };
  models.script(calls("git push"), "Done.");
  await loop(
    targets.at(-1),
    models,
    withDirectiveRecall(
      shell(() => "ok"),
      provider,
      options,
    ),
  );
  assert.deepEqual([asked, resultsSeen(models)], [["pro"], [`${block}\n\nok`]]);
});
