// Projects that use the package as its users do: from the tarball, and never from this repository's sources.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { temporaryFolders } from "../stores/suite.ts";
import { root } from "./programs.ts";
import { toolModules } from "./tools.ts";

const newFolder = temporaryFolders();
const LEFT_BY_A_RUN = new Set(["node_modules", "dist", ".next", ".wrangler", ".carryover", ".dev.vars"]);

/** Packs what is already built into `folder`, and gives the tarball's path. */
export function pack(folder: string): string {
  const args = ["pack", "--ignore-scripts", "--json", "--pack-destination", folder];
  const printed = execFileSync("npm", args, { cwd: root, encoding: "utf8" });
  // npm 10 runs scripts regardless, whose output comes first.
  return join(folder, JSON.parse(printed.slice(printed.search(/^\[$/m)))[0].filename);
}

/**
 * A temporary copy of some folders, one over the other, with the packed tarball installed in it.
 * Their paths start at the repository's root. The other dependencies in `package.json` are linked.
 */
export function packedProject(...folders: string[]): string {
  const project = newFolder();
  const filter = (path: string) => !LEFT_BY_A_RUN.has(basename(path));
  for (const folder of folders) cpSync(join(root, folder), project, { recursive: true, filter });

  const installed = join(project, "node_modules/carryover");
  mkdirSync(installed, { recursive: true });
  execFileSync("tar", ["-xzf", pack(project), "--strip-components=1", "-C", installed]);

  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
  for (const name of Object.keys({ ...dependencies, ...devDependencies })) {
    if (name === "carryover") continue;
    const source = [join(root, "node_modules", name), join(toolModules, name)].find(existsSync);
    if (!source) throw new Error(`${name} is installed neither at the root nor in npm/test/tools.`);
    const link = join(project, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(source, link);
  }
  return project;
}

/** Type-checks a project against the package's published types. */
export function typeCheck(project: string): void {
  execFileSync(join(root, "node_modules/.bin/tsc"), ["-p", project], { stdio: "inherit" });
}
