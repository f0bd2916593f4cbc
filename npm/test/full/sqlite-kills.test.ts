import { join } from "node:path";
import { test } from "node:test";
import { checkKills } from "../stores/kills.ts";
import { temporaryFolders } from "../stores/suite.ts";

const newFolder = temporaryFolders();

test("200 SIGKILLs lose nothing that was acknowledged", () =>
  checkKills(200, () => join(newFolder(), "memory.sqlite")));
