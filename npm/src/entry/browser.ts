import { setPlatform } from "../platform.ts";
import { indexedDbStore } from "../stores/indexeddb.ts";

setPlatform({ wasm: () => new URL("../generated/core.wasm", import.meta.url), defaultStore: indexedDbStore });

export * from "../index.ts";
