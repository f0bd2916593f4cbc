import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { MemoryError } from "../error.ts";
import type { ErrorCode } from "../generated/types.ts";
import { createMemory, type Memory } from "../memory.ts";
import type { MemoryOptions } from "../options.ts";
import { inMemoryStore } from "../stores/memory.ts";
import { postgresStore } from "../stores/postgres.ts";
import { defaultSqliteStore, sqliteStore } from "../stores/sqlite.ts";
import { type Arguments, Misuse, type Option } from "./command.ts";
import { readText } from "./files.ts";
import { optionalPackage } from "./optional.ts";

const DEFAULT_DB = ".carryover/memory.sqlite";
const CONNECT_MS = 10_000;
const HINTS: Partial<Record<ErrorCode, string>> = {
  backend_unauthorized: "Check CARRYOVER_TOKEN or --token-file.",
  backend_unreachable: "Check --url, and that the server is running.",
  backend_bad_reply: "Check that --url is a Carryover server.",
};

export const STORE_OPTIONS: Record<string, Option> = {
  db: {
    value: "PATH|URL",
    help: `A SQLite file or a postgres:// URL. Default: CARRYOVER_DB, or ${DEFAULT_DB}`,
  },
  "token-file": { value: "PATH", help: "A file that holds the server's token. Default: CARRYOVER_TOKEN" },
};

export const SOURCE_OPTIONS: Record<string, Option> = {
  url: { value: "URL", help: "A Carryover server to use in place of a database" },
  ...STORE_OPTIONS,
};

/** It is never an argument, which other users of the machine could read. */
export async function tokenOf(args: Arguments): Promise<string> {
  const file = args.text("token-file");
  const token = (file === undefined ? process.env.CARRYOVER_TOKEN : await readText(file))?.trim();
  if (!token) throw new Misuse("A token is required: set CARRYOVER_TOKEN, or give --token-file.");
  return token;
}

/** Whether a SQLite file that does not exist is made. With `"pretend"` it counts as empty, and is not made. */
type Create = boolean | "pretend";

/** Runs `work` on the memory that the arguments name. */
export async function withMemory<T>(
  args: Arguments,
  { create = false, ...options }: MemoryOptions & { create?: Create },
  work: (memory: Memory) => Promise<T>,
): Promise<T> {
  const source = await sourceOf(args, create);
  const memory = createMemory({ ...options, ...source });
  try {
    return await work(memory);
  } catch (error) {
    throw reworded(error);
  } finally {
    await memory.close();
  }
}

/** The library's hints name its own options, and not the command's. */
function reworded(error: unknown): unknown {
  if (!(error instanceof MemoryError)) return error;
  const hint = HINTS[error.code];
  return hint
    ? new MemoryError({ code: error.code, message: error.message.replace(` ${error.hint}`, ""), hint })
    : error;
}

async function sourceOf(args: Arguments, create: Create): Promise<MemoryOptions> {
  const baseUrl = args.text("url");
  if (baseUrl !== undefined) {
    if (args.has("db")) throw new Misuse("Give --url or --db, and not both.");
    return { backend: { kind: "carryover", baseUrl, apiKey: await tokenOf(args) } };
  }
  const db = args.text("db") ?? (process.env.CARRYOVER_DB || undefined);
  if (db === undefined || !db.includes("://")) {
    if (create !== true && !existsSync(db ?? DEFAULT_DB)) {
      if (create === "pretend") return { store: inMemoryStore() };
      // A mistyped path must not look like an empty memory.
      throw new Error(`There is no database at ${resolve(db ?? DEFAULT_DB)}. Name one with --db.`);
    }
    return { store: db === undefined ? defaultSqliteStore() : sqliteStore({ path: db }) };
  }
  if (!/^postgres(ql)?:/.test(db)) throw new Misuse("--db takes a path or a postgres:// URL.");
  const { Pool } = optionalPackage<typeof import("pg")>("pg", "Postgres");
  const pool = new Pool({ connectionString: db, connectionTimeoutMillis: CONNECT_MS });
  // An idle connection that breaks is replaced, and a query that fails is reported by its operation.
  pool.on("error", () => {});
  return { store: { ...postgresStore({ pool }), close: () => pool.end() } };
}
