import { after, describe } from "node:test";
import { testMemory } from "../support/memory.ts";
import { apiSuite } from "./api.ts";
import { clientOf, serve, timeoutMs } from "./kit.ts";

describe("the embedded engine", () => {
  const embedded = testMemory({ timeoutMs });
  apiSuite(() => embedded);
});

describe("carryover serve", async () => {
  const server = await serve(":memory:");
  after(() => server.stop());
  apiSuite(() => clientOf(server.url));
});
