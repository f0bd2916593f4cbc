import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, wrapLanguageModel } from "ai";
import { memoryMiddleware, memoryTools, withDirectiveRecall } from "carryover";
import { calls, hold, lesson, loop, resultsSeen, shell } from "../directives/kit.ts";
import { startModels } from "../support/models/index.ts";
import { targets } from "../support/sdks.ts";
import { assistant, textsOf, user } from "./kit.ts";

const TEA = "I drink green tea every morning.";
const WORK = "I work at Initech as a tester.";

/** What every operation does, wherever the memory lives. */
export function apiSuite(current: () => { memory; errors }) {
  function behaviour(name: string, check) {
    test(name, async () => {
      const { memory, errors } = current();
      await check(memory, { userId: randomUUID() });
      await memory.flush();
      assert.deepEqual(errors.splice(0), []);
    });
  }

  behaviour("remember keeps text verbatim and in order, and recall finds it", async (memory, scope) => {
    const given = [
      { text: "我叫王小明", kind: "profile" },
      { text: TEA, at: "2024-03-01", subject: "Ada" },
    ];
    const { memories } = await memory.remember({ scope, memories: given });
    assert.deepEqual(textsOf({ memories }), ["我叫王小明", TEA]);
    assert.equal(memories[0].kind, "profile");
    const [found] = (await memory.recall({ scope, query: "green tea", limit: 1 })).memories;
    assert.deepEqual(
      [found.id, found.at, found.subject],
      [memories[1].id, "2024-03-01T00:00:00.000Z", "Ada"],
    );
    assert.deepEqual(await memory.recall({ scope: { ...scope, tenantId: "t" }, query: "tea" }), {
      memories: [],
    });
  });

  behaviour("an idempotency key makes a write happen once", async (memory, scope) => {
    const request = { scope, messages: [user(WORK)], idempotencyKey: "k" };
    assert.deepEqual(await memory.capture(request), await memory.capture(request));
    await assert.rejects(memory.capture({ ...request, messages: [user(TEA)] }), { code: "conflict" });
  });

  behaviour("capture says why it skipped a message", async (memory, scope) => {
    const messages = [
      { role: "system", content: "You are Bob." },
      user("thanks"),
      user(WORK),
      assistant("Good."),
    ];
    const captured = await memory.capture({ scope, messages });
    assert.deepEqual(textsOf(captured), [WORK]);
    const reasons = Object.fromEntries(captured.skipped.map(({ index, reason }) => [index, reason]));
    assert.deepEqual(reasons, { 0: "role", 1: "small_talk", 3: "assistant_text" });
  });

  behaviour("contextFor and buildContext give the same block, within the budget", async (memory, scope) => {
    await memory.remember({ scope, text: TEA });
    const messages = [user("Which green tea do I drink?")];
    const context = await memory.contextFor({ scope, messages });
    assert.match(context.content, /^<memory>.*green tea.*<\/memory>$/s);
    assert.deepEqual(
      await memory.buildContext({ recall: await memory.recall({ scope, query: "tea" }) }),
      context,
    );
    assert.equal((await memory.contextFor({ scope, messages, tokenBudget: 5 })).content, "");
  });

  behaviour("a turn recalls, captures, and replays its block in the next", async (memory, scope) => {
    await memory.remember({ scope, text: TEA });
    const history = [{ role: "system", content: "Be brief." }, user("Which green tea do I drink?")];
    const first = await memory.beginTurn({ scope, messages: history });
    assert.equal(first.messages[1].content, `${history[1].content}\n\n${first.context.content}`);
    assert.match(first.context.content, /green tea/);
    await memory.finishTurn({ scope, turnId: first.turnId, assistantText: "Sencha." });
    const second = await memory.beginTurn({
      scope,
      messages: [...history, assistant("Sencha."), user(WORK)],
    });
    assert.deepEqual(second.messages.slice(0, 2), first.messages);
    await memory.flush();
    assert.deepEqual(textsOf(await memory.export({ scope })), [TEA, WORK]);
  });

  behaviour("the middleware can put the block after the system prompt", async (memory, scope) => {
    await memory.remember({ scope, text: TEA });
    await using models = await startModels();
    const openai = createOpenAI({ baseURL: `${models.url}/v1`, apiKey: "key" });
    const middleware = memoryMiddleware(memory, { scope, placement: "system" });
    const model = wrapLanguageModel({ model: openai.chat("gpt-4o"), middleware });
    await generateText({ model, system: "Be brief.", prompt: "Which green tea do I drink?" });
    const [system, asked] = models.requests[0].body.messages;
    assert.match(system.content, /^Be brief\.\n\n<memory>.*green tea/s);
    assert.equal(asked.content, "Which green tea do I drink?");
  });

  behaviour("revise replaces the text and keeps the reason", async (memory, scope) => {
    const [{ id: memoryId }] = (await memory.remember({ scope, text: TEA })).memories;
    const request = { scope, memoryId, text: "I drink coffee.", reason: "corrected" };
    assert.equal((await memory.revise(request)).memory.history[0].reason, "corrected");
    assert.deepEqual(textsOf(await memory.export({ scope })), ["I drink coffee."]);
    await assert.rejects(memory.revise({ ...request, memoryId: "none" }), { code: "not_found" });
  });

  behaviour("list pages and filters, and a withdrawn memory can be restored", async (memory, scope) => {
    const given = [
      { text: TEA, metadata: { cups: 2, hot: true, from: "form" }, expiresAt: "2999-01-01" },
      { text: WORK },
    ];
    const [{ id: memoryId }] = (await memory.remember({ scope, memories: given })).memories;
    const first = await memory.list({ scope, limit: 1 });
    const second = await memory.list({ scope, limit: 1, cursor: first.cursor });
    assert.deepEqual([...textsOf(first), ...textsOf(second)].sort(), [TEA, WORK]);
    assert.deepEqual(textsOf(await memory.list({ scope, where: { cups: 2 } })), [TEA]);

    await memory.withdraw({ scope, memoryId });
    assert.deepEqual(textsOf(await memory.list({ scope })), [WORK]);
    assert.deepEqual(textsOf(await memory.list({ scope, withdrawn: true })), [TEA]);
    await memory.restore({ scope, memoryId });
    assert.deepEqual((await memory.get({ scope, memoryId })).memory.metadata, given[0].metadata);
    assert.equal((await memory.list({ scope })).memories.length, 2);
  });

  behaviour("explain and a turn both read a shared scope", async (memory, scope) => {
    const sharedScopes = [{ ...scope, workspaceId: "team" }];
    const [{ id }] = (await memory.remember({ scope: sharedScopes[0], text: TEA })).memories;
    const messages = [user("Which green tea do I drink?")];
    const { memories } = await memory.explain({ scope, messages, sharedScopes });
    assert.partialDeepStrictEqual(memories, [{ id, shown: true }]);
    const { context } = await memory.beginTurn({ scope, messages, options: { sharedScopes } });
    assert.deepEqual(context.memoryIds, [id]);
  });

  behaviour("forgetSession erases what only that conversation taught", async (memory, scope) => {
    await memory.capture({ scope: { ...scope, sessionId: "a" }, messages: [user(TEA)] });
    await memory.capture({ scope: { ...scope, sessionId: "b" }, messages: [user(WORK)] });
    assert.deepEqual(await memory.forgetSession({ scope: { ...scope, sessionId: "a" } }), { forgotten: 1 });
    assert.deepEqual(textsOf(await memory.export({ scope })), [WORK]);
  });

  behaviour("each kind of forgetting erases its extent and no more", async (memory, { userId }) => {
    const tenantId = randomUUID();
    const [home, work] = [
      { userId, tenantId },
      { userId, tenantId, workspaceId: "w" },
    ];
    const [colleague, outsider] = [{ userId: "other", tenantId }, { userId }];
    for (const scope of [home, work, colleague, outsider]) await memory.remember({ scope, text: TEA });
    const [{ id: memoryId }] = (await memory.remember({ scope: home, text: WORK })).memories;
    assert.deepEqual(await memory.forget({ scope: work, memoryId }), { forgotten: 0 });
    assert.deepEqual(await memory.forget({ scope: home, memoryId }), { forgotten: 1 });
    assert.deepEqual(await memory.forgetAll({ scope: home }), { forgotten: 1 });
    assert.deepEqual(await memory.forgetUser({ userId, tenantId }), { forgotten: 1 });
    assert.deepEqual(await memory.forgetTenant({ tenantId }), { forgotten: 1 });
    assert.deepEqual(textsOf(await memory.export({ scope: outsider })), [TEA]);
  });

  behaviour("an export imports, as a document or as text", async (memory, scope) => {
    await memory.remember({ scope, memories: [{ text: TEA }, { text: WORK }] });
    const [data, copy] = [await memory.export({ scope }), { ...scope, workspaceId: "copy" }];
    assert.equal((await memory.import({ scope: copy, data })).memories, 2);
    assert.equal((await memory.import({ scope: copy, data: `\ufeff${JSON.stringify(data)}` })).unchanged, 2);
    assert.deepEqual(await memory.export({ scope: copy }), data);
    assert.match(await memory.export({ scope, format: "markdown" }), /green tea/);
    await assert.rejects(memory.import({ scope, data: { ...data, version: 99 } }), {
      code: "unsupported_format",
    });
  });

  behaviour("merge joins near-duplicates only on request", async (memory, scope) => {
    await memory.remember({
      scope,
      memories: [{ text: TEA }, { text: "Actually I drink green tea every morning!" }],
    });
    assert.equal((await memory.merge({ scope })).clusters.length, 1);
    assert.equal((await memory.export({ scope })).memories.length, 2);
    await memory.merge({ scope, dryRun: false });
    assert.equal((await memory.export({ scope })).memories.length, 1);
  });

  behaviour("directives are added, listed, fired and forgotten", async (memory, scope) => {
    const team = { ...scope, workspaceId: "team" };
    const { directive } = await memory.addDirective({ scope: team, ...lesson });
    assert.deepEqual(await memory.listDirectives({ scope: team }), { directives: [directive] });
    const action = { tool: "shell", args: { command: "git push" } };
    const fired = async (sharedScopes) =>
      (await memory.recallDirectives({ scope, action, sharedScopes })).directives;
    assert.deepEqual([await fired([]), await fired([team])], [[], [directive]]);
    await memory.forget({ scope: team, memoryId: directive.id });
    assert.deepEqual(await fired([team]), []);
  });

  behaviour("the tool hook advises and holds", async (memory, scope) => {
    for (const directive of [lesson, { ...hold, triggers: ["rm -rf"] }])
      await memory.addDirective({ scope, ...directive });
    await using models = await startModels();
    const ran = [];
    const tools = withDirectiveRecall(
      shell(async ({ command }) => `Call ${ran.push(command)}.`),
      memory,
      { scope },
    );
    models.script(calls("git push"), calls("rm -rf build"));
    await loop(targets.at(-3), models, tools);
    assert.match(resultsSeen(models).join(), /Run the tests before pushing.*was held/s);
    assert.deepEqual(ran, ["git push"]);
  });

  behaviour("the memory tools save, search and forget, but not a directive", async (memory, scope) => {
    const { directive } = await memory.addDirective({ scope, ...lesson });
    const use = (name, input) =>
      memoryTools(memory, { scope })[name].execute(input, { toolCallId: "1", messages: [] });
    const { saved } = await use("saveMemory", { text: TEA });
    assert.deepEqual(textsOf(await memory.export({ scope })), [TEA]);
    await memory.remember({ scope, text: WORK });
    assert.deepEqual(textsOf(await use("searchMemory", { query: "Initech" })), [WORK]);
    assert.deepEqual(await use("forgetMemory", { id: directive.id }), { forgotten: false });
    assert.deepEqual(await use("forgetMemory", { id: saved.id }), { forgotten: true });
    assert.deepEqual(textsOf(await memory.export({ scope })), [WORK]);
  });

  behaviour("a session holds messages until it ends", async (memory, owner) => {
    const scope = { ...owner, sessionId: "s" };
    assert.equal(await memory.sessions.get({ scope }), null);
    assert.deepEqual((await memory.sessions.start({ scope })).messages, []);
    await memory.sessions.append({ scope, messages: [user(WORK)] });
    assert.equal((await memory.sessions.get({ scope })).messages[0].content, WORK);
    assert.match((await memory.sessions.end({ scope, archive: "summary" })).summary.text, /Initech/);
    assert.deepEqual(await memory.sessions.end({ scope }), { ended: false });
  });

  behaviour("a job is queued, drained and listed", async (memory, scope) => {
    const { job } = await memory.jobs.enqueueRemember({ scope, messages: [user(WORK)], idempotencyKey: "k" });
    assert.equal(job.status, "pending");
    await memory.jobs.drain();
    const [done] = (await memory.jobs.list({ scope })).jobs;
    assert.deepEqual([done.id, done.status, done.memoryIds.length], [job.id, "succeeded", 1]);
  });

  behaviour("a secret is never kept", async (memory, scope) => {
    const written = await memory.remember({ scope, text: "The db is postgres://app:hunter2hunter2@db/app" });
    assert.doesNotMatch(JSON.stringify([written, await memory.export({ scope })]), /hunter2/);
  });

  behaviour("bad input is refused by name", async (memory, scope) => {
    const refused = (call, code, message) => assert.rejects(call, { name: "MemoryError", code, message });
    await refused(memory.recall({ scope: { userId: "" }, query: "x" }), "invalid_input", /scope\.userId/);
    await refused(memory.recall({ scope: { ...scope, tenant: "t" }, query: "x" }), "invalid_input", /tenant/);
    await refused(memory.remember({ scope, text: " " }), "invalid_input", /`text`/);
    await refused(memory.remember({ scope, text: "x ".repeat(9000) }), "too_large", /16000/);
    await refused(memory.forgetAll({ scope: { ...scope, sessionId: "s" } }), "invalid_input", /sessionId/);
  });
}
