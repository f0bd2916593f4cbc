// Runs the conformance suite on the default store, in whichever runtime starts this file.
import { defaultSqliteStore } from "../../src/stores/sqlite.ts";
import { conformance } from "./conformance.ts";

for (const [name, run] of Object.entries(conformance)) {
  await run(defaultSqliteStore(), defaultSqliteStore());
  console.log(name);
}
