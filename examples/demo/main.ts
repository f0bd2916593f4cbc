// Runs two conversations, each in a process of its own, that share nothing but a folder.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { description } from "./model.ts";

const conversations = [
  ["Hi! My name is Ada, and I'm allergic to sesame.", "I have a dog called Biscuit.", "I work at Acme."],
  ["Can you suggest a snack?", "What is my dog called?"],
];

console.log(`Model: ${description}`);
const folder = mkdtempSync(join(tmpdir(), "carryover-demo-"));
for (const lines of conversations) {
  const chat = [
    ...process.execArgv,
    join(import.meta.dirname, "chat.ts"),
    join(folder, "memory.sqlite"),
    ...lines,
  ];
  process.exitCode = spawnSync(process.execPath, chat, { stdio: "inherit" }).status ?? 1;
  if (process.exitCode !== 0) break;
}
rmSync(folder, { recursive: true });
