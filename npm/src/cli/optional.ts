import { createRequire } from "node:module";
import { resolve } from "node:path";

/** Carryover has no dependencies, so a package comes from beside it, or from the project in which it runs. */
export function optionalPackage<Exports>(name: string, neededBy: string, subpath = ""): Exports {
  for (const from of [import.meta.url, resolve("package.json")]) {
    try {
      return createRequire(from)(name + subpath);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new Error(`${neededBy} needs the \`${name}\` package. Run \`npm install ${name}\` in this folder.`);
}
