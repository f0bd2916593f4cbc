import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { startWorkerd, toolCommand } from "../support/tools.ts";

/** The files that `wrangler deploy` would upload. */
export interface WorkerBundle {
  folder: string;
  script: string;
  wasm: string[];
}

export function dryRun(project: string, ...args: string[]): WorkerBundle {
  const folder = mkdtempSync(join(project, "upload-"));
  const env = { ...process.env, WRANGLER_LOG_PATH: join(project, "logs") };
  execFileSync(toolCommand("wrangler"), ["deploy", ...args, "--dry-run", "--outdir", folder], {
    cwd: project,
    env,
  });
  const files = (ending: string) =>
    readdirSync(folder)
      .filter((file) => file.endsWith(ending))
      .map((file) => join(folder, file));
  return { folder, script: files(".js")[0], wasm: files(".wasm") };
}

/** Runs a bundle. Its Durable Objects and databases outlast it, in the folder `state`. */
export async function deploy({ folder, script, wasm }: WorkerBundle, state: string, options: object) {
  const logs: string[] = [];
  const workerd = await startWorkerd({
    modulesRoot: folder,
    modules: [{ type: "ESModule", path: script }, ...wasm.map((path) => ({ type: "CompiledWasm", path }))],
    resourcePersistencePath: state,
    handleStructuredLogs: ({ message }) => void logs.push(message),
    ...options,
  });
  const url = await workerd.ready;
  return {
    /** What the Worker and the runtime have printed, uncaught errors included. */
    logs,
    fetch: (path: string, init?: RequestInit) => fetch(new URL(path, url), init),
    [Symbol.asyncDispose]: () => workerd.dispose(),
  };
}
