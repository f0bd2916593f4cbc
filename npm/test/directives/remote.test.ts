// The tool wrappers on the backend `carryover`, where the client has no store.
import assert from "node:assert/strict";
import { test } from "node:test";
import { directiveContextForToolCall, memoryTools, withDirectiveRecall } from "carryover";
import { linked } from "../server/kit.ts";
import { eventually } from "../support/eventually.ts";
import { storedTexts } from "../support/memory.ts";
import { block, hold, lesson, scope, shell } from "./kit.ts";

const call = { toolCallId: "1", messages: [], context: undefined };
const forced = { tool: "shell", args: { command: "git push CANARY --force" } };

test("a team's hold on the server stops a call whose arguments stay here, even in an outage", async () => {
  const { memory, server, link, errors } = linked();
  const team = { userId: "team" };
  await server.memory.addDirective({ scope: team, ...hold });
  const ask = (sharedScopes) => directiveContextForToolCall(forced, memory, { scope, sharedScopes });
  assert.equal((await ask([team])).held.code, "held");
  assert.equal((await ask([])).held, undefined);
  assert.doesNotMatch(JSON.stringify(link.sent), /CANARY/);
  assert.deepEqual(errors, []);

  link.through = () => new Response("{");
  assert.equal((await ask([team])).held.code, "held");
  assert.equal(errors[0].code, "backend_bad_reply");
});

test("a directive is replayed with its call until the server forgets it", async () => {
  const { memory, server, errors } = linked();
  const { directive } = await server.memory.addDirective({ scope, ...lesson });
  const tools = shell(() => "ok");
  const wrapped = withDirectiveRecall(tools, memory, { scope }).shell;
  await wrapped.execute({ command: "git push" }, call);
  await memory.flush();

  const result = { toolCallId: call.toolCallId, input: { command: "git push" }, output: "ok" };
  const replayed = async () => (await wrapped.toModelOutput(result)).value;
  assert.equal(await replayed(), `${block}\n\nok`);
  await server.memory.forget({ scope, memoryId: directive.id });
  await eventually(async () => assert.equal(await replayed(), "ok"));
  assert.deepEqual(errors, []);
});

test("the memory tools save, search and forget on the server, and cannot erase its directives", async () => {
  const { memory, server } = linked();
  const { directive } = await server.memory.addDirective({ scope, ...hold });
  const { saveMemory, searchMemory, forgetMemory } = memoryTools(memory, { scope, subject: "Ann" });

  const { saved } = await saveMemory.execute({ text: "I play the oboe." }, call);
  assert.deepEqual(await storedTexts(server.memory, scope), ["I play the oboe."]);
  await server.memory.remember({ scope, text: "My oboe is French." });
  const { memories } = await searchMemory.execute({ query: "oboe" }, call);
  assert.deepEqual([memories.length, memories[0], saved.subject], [2, saved, "Ann"]);

  assert.deepEqual(await forgetMemory.execute({ id: directive.id }, call), { forgotten: false });
  assert.deepEqual(await forgetMemory.execute({ id: saved.id }, call), { forgotten: true });
  assert.deepEqual(await storedTexts(server.memory, scope), ["My oboe is French."]);
  assert.deepEqual(await server.memory.listDirectives({ scope }), { directives: [directive] });
});
