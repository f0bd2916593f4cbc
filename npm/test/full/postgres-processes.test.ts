import { test } from "node:test";
import { checkFourProcesses } from "../stores/instances.ts";
import { startPostgres } from "../support/postgres.ts";

test("four processes share one scope in Postgres", async (t) => {
  const server = await startPostgres();
  t.after(server.stop);
  await checkFourProcesses(await server.createDatabase());
});
