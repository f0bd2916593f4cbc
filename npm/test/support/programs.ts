import { execFile } from "node:child_process";
import { mkdtempDisposableSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { blocksIn, startModels } from "./models/index.ts";

export const root = join(import.meta.dirname, "../../..");

/** An empty folder, which `using` removes. */
export const emptyFolder = () => mkdtempDisposableSync(join(tmpdir(), "carryover-"));

/** Runs a program with no model settings but those given, and gives what it printed. */
export async function run(command: string, args: string[], cwd: string, env = {}): Promise<string> {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(OPENAI|ANTHROPIC)_|^NODE_TEST/.test(name),
  );
  const options = { cwd, env: { ...Object.fromEntries(inherited), ...env }, maxBuffer: 1e8 };
  return (await promisify(execFile)(command, args, options)).stdout;
}

/** The settings that point every official client and provider at the mock. */
export const pointedAt = ({ url }) => ({
  OPENAI_API_KEY: "test",
  OPENAI_BASE_URL: `${url}/v1`,
  ANTHROPIC_API_KEY: "test",
  ANTHROPIC_BASE_URL: url,
});

/** Installs the package in `folder`, runs the README's example twice as the README does, and gives the last block. */
export async function runReadmeExample(folder: string, source: string): Promise<string | undefined> {
  writeFileSync(join(folder, "package.json"), "{}");
  await run("npm", ["install", source], folder);
  for (const name of ["ai", "@ai-sdk"])
    symlinkSync(join(root, "node_modules", name), join(folder, "node_modules", name));
  const [, example] = readFileSync(join(root, "README.md"), "utf8").match(/```js\n(.*?)```/s);
  writeFileSync(join(folder, "chat.mjs"), example);

  await using models = await startModels();
  for (const prompt of ["I'm allergic to sesame.", "Suggest a snack."]) {
    await run(process.execPath, ["chat.mjs", prompt], folder, pointedAt(models));
  }
  return blocksIn(models.requests[1]).at(-1);
}
