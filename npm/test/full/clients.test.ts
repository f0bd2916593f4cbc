// The examples in other languages, against a real `carryover serve`.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { serve, TOKEN } from "../server/kit.ts";
import { emptyFolder, root, run } from "../support/programs.ts";
import { findProgram } from "../support/tools.ts";

/** Neither toolchain reports on its use, or looks for anything to download. */
const OFFLINE = {
  CGO_ENABLED: "0",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
  DOTNET_NOLOGO: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  no_proxy: "127.0.0.1",
};

const envFor = ({ url }) => ({ ...OFFLINE, CARRYOVER_URL: url, CARRYOVER_TOKEN: TOKEN });
const linesOf = (name) => `${name}: I'm allergic to sesame.\n${name}: Suggest a snack.\n`;

/** It remembers only the caller who consents, and still answers once the server is gone. */
async function assertRemembersAda(server, example: () => Promise<string>) {
  const printed = await example();
  assert.ok(printed.startsWith(`${linesOf("bob") + linesOf("ada")}\n<memory>`), printed);
  assert.match(printed, /<memory>.*sesame/s);
  assert.deepEqual(await server.stop(), { code: 0, log: "" });
  assert.equal(await example(), linesOf("bob") + linesOf("ada"));
}

test("the Python example remembers, and still answers once the server is gone", async () => {
  await using server = await serve(":memory:");
  const example = () => run("python3", ["examples/python-client/main.py"], root, envFor(server));
  assert.match(await example(), /Suggest a snack\.\n\n<memory>.*sesame/s);
  await server.stop();
  assert.equal(await example(), "I'm allergic to sesame.\nSuggest a snack.\n");
});

test("the Go example passes the five provider tests, and remembers", async () => {
  await using server = await serve(":memory:");
  const go = (...args) => run(findProgram(["go"]), args, join(root, "examples/go-client"), envFor(server));
  assert.equal((await go("test", "-v", "-count=1")).match(/^--- PASS/gm).length, 5);
  await assertRemembersAda(server, () => go("run", "."));
});

test("the C# example passes the five provider tests, and remembers", async () => {
  using folder = emptyFolder();
  await using server = await serve(":memory:");
  // `.ci/run` installs it there.
  const program = findProgram(["dotnet"], [join(root, "target/dotnet/lib/dotnet")]);
  const env = { ...envFor(server), DOTNET_CLI_HOME: folder.path };
  const dotnet = (...args) =>
    run(program, args, join(root, "examples/csharp-client"), env).catch((failure) =>
      assert.fail(failure.stdout + failure.stderr),
    );
  const built = (name) => dotnet(join(folder.path, "bin", name, "debug", `${name}.dll`));

  await dotnet("build", "Tests", "--artifacts-path", folder.path, "--disable-build-servers");
  assert.equal((await built("Tests")).match(/^PASS/gm).length, 5);
  await assertRemembersAda(server, () => built("App"));
});
