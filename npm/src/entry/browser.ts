import init from "../generated/core.js";
import { setPlatform } from "../platform.ts";
import { indexedDbStore } from "../stores/indexeddb.ts";

setPlatform({
  start: () => init({ module_or_path: new URL("../generated/core.wasm", import.meta.url) }),
  defaultStore: indexedDbStore,
});

export * from "../index.ts";
