import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { conformance } from "./conformance.ts";

/** Makes a test of each conformance case. `run` takes the case's name, and may run it in another runtime. */
export function testConformance(store: string, run: (name: string) => Promise<unknown>): void {
  for (const name of Object.keys(conformance)) test(`${store}: ${name}`, async () => void (await run(name)));
}

/** Gives new empty folders, which are removed after the file's tests. */
export function temporaryFolders(): () => string {
  const root = mkdtempSync(join(tmpdir(), "carryover-"));
  after(() => rmSync(root, { recursive: true, force: true }));
  return () => mkdtempSync(join(root, "test-"));
}

/** Every byte of the files in a folder. Another process reads them, since closing a file drops SQLite's locks. */
export function bytesIn(folder: string): string {
  return execFileSync("cat", readdirSync(folder), { cwd: folder, encoding: "latin1", maxBuffer: 2 ** 28 });
}
