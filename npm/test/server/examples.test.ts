import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { blocksIn, startModels } from "../support/models/index.ts";
import { emptyFolder, pointedAt, root } from "../support/programs.ts";
import { toolModules } from "../support/tools.ts";
import { clientOf, running, textsOf } from "./kit.ts";

for (const framework of ["express", "fastify"]) {
  test(`the ${framework} example remembers, and serves a user only their own memory`, async () => {
    using folder = emptyFolder();
    const modules = join(folder.path, "node_modules");
    mkdirSync(modules);
    symlinkSync(root, join(modules, "carryover"));
    symlinkSync(join(toolModules, framework), join(modules, framework));
    for (const name of ["ai", "@ai-sdk", "openai"])
      symlinkSync(join(root, "node_modules", name), join(modules, name));
    copyFileSync(join(root, "examples", framework, "main.ts"), join(folder.path, "main.mts"));

    await using models = await startModels();
    const env = { ...process.env, ...pointedAt(models), PORT: "0" };
    await using app = await running(spawn(process.execPath, ["main.mts"], { cwd: folder.path, env }));
    const apiKey = app.line.split(" ").pop();
    const chat = (message, token = apiKey) =>
      fetch(`${app.url}/chat`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
        body: JSON.stringify({ message }),
      });

    const { memory } = clientOf("", { backend: { kind: "carryover", baseUrl: `${app.url}/memory`, apiKey } });
    await assert.rejects(memory.export({ scope: { userId: "bob" } }), { code: "forbidden" });
    assert.equal((await chat("Hello", "another")).status, 401);
    assert.deepEqual(await (await chat("I'm allergic to sesame.")).json(), { text: "OK." });
    await chat("Suggest a snack.");
    assert.match(blocksIn(models.requests[1]).join(), /sesame/);
    assert.deepEqual(textsOf(await memory.export({ scope: { userId: "ada" } })), ["I'm allergic to sesame."]);
    assert.equal((await app.stop()).code, 0);
  });
}
