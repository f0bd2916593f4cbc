// The heavy tools that `npm ci` installs in npm/test/tools. Importing this file turns their telemetry off.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

Object.assign(process.env, {
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  DENO_NO_UPDATE_CHECK: "1",
  DO_NOT_TRACK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_SEND_METRICS: "false",
});

/** The `node_modules` folder that holds the tools. */
export const toolModules = join(import.meta.dirname, "../tools/node_modules");

function installed(path: string): string {
  if (!existsSync(path)) throw new Error(`${path} is missing. Run \`npm ci\` in npm/test/tools.`);
  return path;
}

/** A tool's JavaScript API, such as `tool("esbuild")`. */
export function tool(name: string) {
  return createRequire(installed(toolModules))(name);
}

/** The path of a tool's command, such as `toolCommand("deno")`. */
export function toolCommand(name: string): string {
  return installed(join(toolModules, ".bin", name));
}

/** One ES module for a browser or a Worker. A `node:` import fails the build. */
export async function bundle(entry: string): Promise<string> {
  const options = {
    bundle: true,
    format: "esm",
    platform: "browser",
    external: ["cloudflare:*"],
    write: false,
  };
  const { outputFiles } = await tool("esbuild").build({ entryPoints: [entry], ...options });
  return outputFiles[0].text;
}

/** Starts workerd on loopback with no Node compatibility. Takes Miniflare 4's options. End it with `dispose()`. */
export async function startWorkerd(options: object) {
  const { Miniflare, convertV4MiniflareOptions } = tool("miniflare");
  // Later dates turn some Node APIs on by default.
  const defaults = { host: "127.0.0.1", cf: false, modules: true, compatibilityDate: "2025-05-01" };
  const workerd = new Miniflare(convertV4MiniflareOptions({ ...defaults, ...options }));
  await workerd.ready;
  return workerd;
}

/** The first of these system programs that is on PATH or in one of the extra folders. */
export function findProgram(names: string[], folders: string[] = []): string {
  const path = [...(process.env.PATH ?? "").split(delimiter), ...folders];
  const found = names.flatMap((name) => path.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on PATH. Install it with your system's package manager.`);
  return found;
}
