import { base64 } from "../generated/inline.ts";
import { setPlatform } from "../platform.ts";
import { defaultSqliteStore } from "../stores/sqlite.ts";

// `Uint8Array.fromBase64` is not in Node 24.
const bytes = (): Uint8Array<ArrayBuffer> => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));

setPlatform({ wasm: bytes, defaultStore: defaultSqliteStore });

export * from "../index.ts";
