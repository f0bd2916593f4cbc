import { initSync } from "../generated/core.js";
import { base64 } from "../generated/inline.ts";
import { setPlatform } from "../platform.ts";
import { defaultSqliteStore } from "../stores/sqlite.ts";

// `Uint8Array.fromBase64` is not in Node 24, and `Uint8Array.from` takes many times as long as this loop.
function bytes(): Uint8Array<ArrayBuffer> {
  if (typeof Buffer === "function") return Buffer.from(base64, "base64");
  const binary = atob(base64);
  const decoded = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) decoded[at] = binary.charCodeAt(at);
  return decoded;
}

// The asynchronous `init` looks at the global `Request`, which makes Node load its whole HTTP client.
const start = async (): Promise<unknown> => initSync({ module: await WebAssembly.compile(bytes()) });

setPlatform({ start, defaultStore: defaultSqliteStore, defer: globalThis.setImmediate?.bind(globalThis) });

export * from "../index.ts";
