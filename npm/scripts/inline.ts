// Prints a module that holds its input as base64, for runtimes where no way of finding a file survives bundling.
import { readFileSync } from "node:fs";

console.log(`export const base64: string = "${readFileSync(0).toString("base64")}";`);
