import { initSync } from "../generated/core.js";
import { base64 } from "../generated/core-inline.ts";
import { setPlatform } from "../platform.ts";
import { defaultSqliteStore } from "../stores/sqlite.ts";
import { fromBase64 } from "./bytes.ts";

// The asynchronous `init` looks at the global `Request`, which makes Node load its whole HTTP client.
const start = async (): Promise<unknown> =>
  initSync({ module: await WebAssembly.compile(fromBase64(base64)) });

setPlatform({ start, defaultStore: defaultSqliteStore, defer: globalThis.setImmediate?.bind(globalThis) });

export * from "../lite.ts";
