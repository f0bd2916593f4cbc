// Writes one memory to a SQLite file, and kills itself just before the given step of its work on the file.
import { DatabaseSync, StatementSync } from "node:sqlite";
import { createMemory } from "carryover";
import { sqliteStore } from "carryover/sqlite";

const [path, now, fatalStep] = process.argv.slice(2);
Date.now = () => Number(now);

let steps = 0;
let isWriting = false;
function step() {
  if (isWriting && ++steps === Number(fatalStep)) process.kill(process.pid, "SIGKILL");
}
const [{ exec }, { all }] = [DatabaseSync.prototype, StatementSync.prototype];
DatabaseSync.prototype.exec = function (sql) {
  step();
  isWriting ||= sql === "BEGIN IMMEDIATE";
  return exec.call(this, sql);
};
StatementSync.prototype.all = function (...values) {
  step();
  return all.apply(this, values);
};

const memory = createMemory({ store: sqliteStore({ path }) });
await memory.remember({ scope: { userId: "ada" }, text: "I keep a newt." });
await memory.close();
