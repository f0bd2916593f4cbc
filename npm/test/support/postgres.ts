import { execFileSync, type SpawnOptions, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import pg from "pg";
import { findProgram } from "./tools.ts";

/** Debian keeps the server's programs off PATH, in a folder for each version. */
const DEBIAN = "/usr/lib/postgresql";

/** Starts a throwaway Postgres server on loopback. `createDatabase` gives the URL of a new, empty database. */
export async function startPostgres() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const bin = dirname(realpathSync(findProgram(["initdb"], debian)));
  const cwd = mkdtempSync(join(tmpdir(), "carryover-postgres-"));
  const owner = unprivilegedUser();
  if (owner) chownSync(cwd, owner.uid, owner.gid);

  const password = randomUUID();
  writeFileSync(join(cwd, "password"), password);
  const init = [
    "-D",
    "data",
    "-U",
    "test",
    "--pwfile=password",
    "--auth=password",
    "-E",
    "UTF8",
    "--no-locale",
    "-N",
  ];
  execFileSync(join(bin, "initdb"), init, { cwd, ...owner, stdio: "pipe" });

  const port = await freePort();
  const settings = ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", ""];
  let stop = await serve(join(bin, "postgres"), settings, { cwd, ...owner });

  const urlOf = (database: string) => `postgres://test:${password}@127.0.0.1:${port}/${database}`;
  let databases = 0;
  return {
    async createDatabase(): Promise<string> {
      const name = `test_${++databases}`;
      const client = new pg.Client(urlOf("postgres"));
      await client.connect();
      await client.query(`CREATE DATABASE ${name}`).finally(() => client.end());
      return urlOf(name);
    },
    /** Cuts every client off, as an upgrade or a failover would. */
    async restart(): Promise<void> {
      await stop("SIGINT");
      stop = await serve(join(bin, "postgres"), settings, { cwd, ...owner });
    },
    /** Waits for the clients to disconnect, so end every pool first. */
    async stop(): Promise<void> {
      await stop("SIGTERM");
      rmSync(cwd, { recursive: true });
    },
  };
}

/** Resolves once the server is ready, with the way to stop it. */
async function serve(program: string, settings: string[], options: SpawnOptions) {
  const server = spawn(program, settings, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(server, "exit");
  const abandon = () => server.kill("SIGQUIT");
  process.once("exit", abandon);
  await new Promise<void>((resolve, reject) => {
    let log = "";
    server.stderr.on("data", (chunk) => {
      log = log.slice(-2000) + chunk;
      if (log.includes("ready to accept connections")) resolve();
    });
    exited.then(() => reject(new Error(`Postgres did not start:\n${log}`)), reject);
  });
  return async (signal: NodeJS.Signals) => {
    server.kill(signal);
    await exited;
    process.off("exit", abandon);
  };
}

/** Postgres does not run as root, so root runs it as the account that its package made. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "postgres"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
