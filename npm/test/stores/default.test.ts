import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { defaultSqliteStore } from "../../src/stores/sqlite.ts";
import { commitOf, scopeOf } from "./kit.ts";
import { temporaryFolders } from "./suite.ts";

const newFolder = temporaryFolders();

test("the default store stays where the app started, and git ignores it", () => {
  const [project, elsewhere] = [newFolder(), newFolder()];
  process.chdir(project);
  const store = defaultSqliteStore();
  assert.equal(existsSync(".carryover"), false);
  process.chdir(elsewhere);
  assert.equal(store.commit(commitOf(scopeOf(""), 0, [["key", "text"]])), true);
  assert.ok(existsSync(`${project}/.carryover/memory.sqlite`));
  execFileSync("git", ["init", "--quiet"], { cwd: project });
  assert.equal(execFileSync("git", ["status", "--porcelain"], { cwd: project, encoding: "utf8" }), "");
});

test("there is no default store on a host that discards files", (t) => {
  const env = t.mock.property(process, "env", { AWS_LAMBDA_FUNCTION_NAME: "chat" });
  assert.throws(defaultSqliteStore, { code: "no_store", message: /AWS Lambda.*backend.*postgresStore/ });
  env.mock.mockImplementation({ VERCEL: "1", VERCEL_ENV: "production" });
  assert.throws(defaultSqliteStore, { code: "no_store", message: /Vercel/ });
  env.mock.mockImplementation({ VERCEL: "1", VERCEL_ENV: "development" });
  assert.doesNotThrow(defaultSqliteStore);
});

test("there is no default store without node:sqlite", (t) => {
  t.mock.method(process, "getBuiltinModule", () => undefined);
  assert.throws(defaultSqliteStore, { code: "no_store", message: /node:sqlite.*inMemoryStore/ });
});
